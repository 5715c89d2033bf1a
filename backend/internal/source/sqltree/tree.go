// Package sqltree parses a SELECT into a tree: its parts, where each stands in the text, and the table that
// each column comes from. Other packages use the tree to check, explain and edit queries. Parsing a query does
// not prove that it is safe to run, which is for each engine's guard to decide.
package sqltree

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// Span is a range of bytes in a Tree's SQL.
type Span struct{ Start, End int }

// Holds reports whether other lies within s.
func (s Span) Holds(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Tree is a parsed statement.
type Tree struct {
	SQL     string
	Dialect source.Dialect
	Root    *Query
	// Selects lists every SELECT in the statement, at any depth.
	Selects []*Select
}

// Query is one SELECT, or several joined by UNION and its like.
type Query struct {
	Span
	With    []*CTE
	Selects []*Select
	// Operators stand between the Selects: UNION, UNION ALL, INTERSECT or EXCEPT.
	Operators []string
	OrderBy   []Order
	// LimitSpan covers LIMIT and OFFSET with their values.
	LimitSpan     Span
	Limit, Offset *Expr

	// visible holds the CTEs that the query can use, its own last.
	visible []*CTE
}

// CTE is a named query in a WITH clause.
type CTE struct {
	Span
	Name      string
	Columns   []string
	Query     *Query
	Recursive bool
}

// Order is one term of ORDER BY.
type Order struct {
	Span
	Expr       *Expr
	Descending bool
	// NullsFirst and NullsLast are set only where the query says so.
	NullsFirst, NullsLast bool
}

// Select is one SELECT, or a VALUES list with the items of its first row.
type Select struct {
	Span
	Query    *Query
	Distinct bool
	Items    []*Item
	From     []*Relation
	// FromSpan covers what follows the word FROM.
	FromSpan Span
	Where    *Expr
	GroupBy  []*Expr
	Having   *Expr
	// Outer is the select whose columns this one can see too, or nil.
	Outer *Select
	// Values marks a VALUES list. Bracketed is set if FROM has joins in parentheses, which From does not show.
	Values, Bracketed bool

	// others holds the terms of DISTINCT ON and QUALIFY.
	others []*Expr
}

// DropsGroups reports whether a group may be missing from the select's rows, as it may under HAVING.
func (s *Select) DropsGroups() bool { return s.Having != nil || s.Distinct || len(s.others) > 0 }

// Item is one entry of a select list.
type Item struct {
	Span
	Expr  *Expr
	Alias string
}

// Name is the name by which an outer query refers to the item. It is empty if the item has none.
func (i *Item) Name() string {
	if i.Alias == "" && i.Expr.Kind == Column {
		return i.Expr.Text
	}
	return i.Alias
}

// JoinKind is how a relation is joined to those before it.
type JoinKind uint8

// The kinds of join. The first relation, and one after a comma, is Inner.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
)

// Relation is one entry of FROM. At most one of Table and Query is set: a table
// function and an unknown name have neither.
type Relation struct {
	// Span covers the table and its alias. Clause also covers the JOIN before it and the ON after it.
	Span
	Clause Span
	// Catalog and Schema are the qualifiers before Name, if it has any.
	Catalog, Schema string
	Name            string
	NameSpan        Span
	Alias           string
	label           string
	Select          *Select

	Table *source.Table
	Query *Query
	// CTE is set when Query is that of a WITH clause.
	CTE *CTE
	// Arguments is not nil for a table function.
	Arguments []*Expr
	// Renamed holds the names in "AS alias(a, b)", which replace those of the columns.
	Renamed []string
	Lateral bool
	// Recursive marks a recursive CTE's use of itself.
	Recursive bool

	Join    JoinKind
	On      *Expr
	Using   []string
	Natural bool
}

// Label is the name by which the query's columns refer to the relation.
func (r *Relation) Label() string { return cmp.Or(r.label, r.Name) }

// Edit replaces a span. An empty span inserts.
type Edit struct {
	Span
	Text string
}

// Insert is the edit that adds text at an offset.
func Insert(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// Text returns a span's SQL, with the edits that lie within it. Of edits that overlap, the first wins.
func (t *Tree) Text(span Span, edits ...Edit) string {
	var text strings.Builder
	copied := span.Start
	byStart := func(a, b Edit) int { return a.Start - b.Start }
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byStart) {
		if edit.Start >= copied && edit.End <= span.End {
			text.WriteString(t.SQL[copied:edit.Start] + edit.Text)
			copied = edit.End
		}
	}
	return text.String() + t.SQL[copied:span.End]
}

// Edited returns the whole statement with the edits made, and without its semicolon.
func (t *Tree) Edited(edits ...Edit) string { return t.Text(t.Root.Span, edits...) }

// With returns the WITH clause that a part of the query needs to run by itself, with
// a trailing space, or "". Each of extra is a further "name AS (…)".
func (t *Tree) With(query *Query, edits []Edit, extra ...string) string {
	var parts []string
	keyword := "WITH "
	for _, cte := range query.visible {
		parts = append(parts, t.Text(cte.Span, edits...))
		if cte.Recursive {
			keyword = "WITH RECURSIVE "
		}
	}
	if parts = append(parts, extra...); len(parts) == 0 {
		return ""
	}
	return keyword + strings.Join(parts, ", ") + " "
}
