// Package standing applies the user's standing filters to a query, whoever wrote it. A filter holds for its table,
// for the views that read it, and for the rows of other tables that belong to a row which it leaves out.
package standing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Unreadable is the error for a query, or a view in it, that may read a filtered table and cannot be parsed.
type Unreadable struct{ view *source.Table }

func (u Unreadable) Error() string {
	if u.view != nil {
		return "The standing filters cannot be applied to the view " + u.view.Name + ", because its query cannot be " +
			"read. Use its tables instead."
	}
	return "This query is in a form to which the standing filters cannot be applied. Write it as a plain SELECT."
}

// Applied is a query with the filters in it.
type Applied struct {
	SQL string
	// Tables holds each stored table that the query reads, and Filtered those whose own filter now holds in it.
	Tables, Filtered []*source.Table
}

// Apply adds the filters to a query. It fails rather than let a row through that should be left out.
func Apply(defined *definitions.Bound, sql string) (Applied, error) {
	a := &applier{Bound: defined, quote: defined.Schema.Dialect.QuoteName}
	sql, err := a.rewrite(sql, 0)
	a.Applied.SQL = sql
	return a.Applied, err
}

// Condition returns what a table's rows must meet, or "" if they all count.
func Condition(defined *definitions.Bound, table *source.Table) (string, error) {
	a := &applier{Bound: defined, quote: defined.Schema.Dialect.QuoteName}
	return a.keeps(table, defined.Schema.Dialect.QuoteName(table.Bare()), nil)
}

type applier struct {
	*definitions.Bound
	Applied Applied
	quote   func(string) string
	names   int
	// narrowing, if set, is applied in place of the standing filters.
	narrowing *narrowing
}

func (a *applier) newName() string {
	a.names++
	return fmt.Sprint("standing_", a.names)
}

func note(tables *[]*source.Table, table *source.Table) {
	if !slices.Contains(*tables, table) {
		*tables = append(*tables, table)
	}
}

func (a *applier) condition(r *sqltree.Relation, table *source.Table, alias string) (string, error) {
	if a.narrowing != nil {
		return a.narrows(r, table, alias), nil
	}
	return a.keeps(table, alias, nil)
}

// keeps writes the condition on a table's rows under an alias. within holds the tables whose rows belong to these.
func (a *applier) keeps(table *source.Table, alias string, within []*source.Table) (string, error) {
	if err := a.BrokenFilter(table); err != nil {
		return "", err
	}
	var conditions []string
	if filter := a.Filter(table); filter != nil {
		note(&a.Applied.Filtered, table)
		conditions = append(conditions, "("+filter.SQL(func(*source.Table) string { return alias })+")")
	}
	within = append(slices.Clip(within), table)
	for _, link := range a.Parents(table) {
		parent := link.Parent[0].Table
		if slices.Contains(within, parent) || !a.mayFilter(parent, map[*source.Table]bool{}) {
			continue
		}
		name := a.newName()
		kept, err := a.keeps(parent, name, within)
		if err != nil {
			return "", err
		}
		if kept != "" {
			conditions = append(conditions, a.hasNoParentLeftOut(link, alias, name, kept))
		}
	}
	return strings.Join(conditions, " AND "), nil
}

// mayFilter reports whether a table, or any that its rows belong to, has a filter.
func (a *applier) mayFilter(table *source.Table, seen map[*source.Table]bool) bool {
	if seen[table] {
		return false
	}
	seen[table] = true
	return a.Filter(table) != nil || a.BrokenFilter(table) != nil ||
		slices.ContainsFunc(a.Parents(table), func(link joins.Link) bool {
			return a.mayFilter(link.Parent[0].Table, seen)
		})
}

// hasNoParentLeftOut holds for a row whose parent counts, and for one with no parent.
func (a *applier) hasNoParentLeftOut(link joins.Link, alias, parentAlias, kept string) string {
	leftOut := fmt.Sprintf("FROM %s AS %s WHERE CASE WHEN %s THEN 1 ELSE 0 END = 0",
		a.Schema.Dialect.QuoteTable(link.Parent[0].Table), parentAlias, kept)
	child := func(i int) string { return alias + "." + a.quote(link.Child[i].Column.Name) }
	parent := func(i int) string { return parentAlias + "." + a.quote(link.Parent[i].Column.Name) }
	if len(link.Child) == 1 && !a.Schema.Dialect.Typed {
		// SQLite makes this list once, where it would run a correlated subquery for each row.
		return fmt.Sprintf("(%s IS NULL OR %[1]s NOT IN (SELECT %s %s AND %[2]s IS NOT NULL))", child(0), parent(0),
			leftOut)
	}
	for i := range link.Child {
		leftOut += " AND " + parent(i) + " = " + child(i)
	}
	return "NOT EXISTS (SELECT 1 " + leftOut + ")"
}

const maxViewDepth = 16

func (a *applier) rewrite(sql string, depth int) (string, error) {
	tree, err := a.Schema.Parse(sql)
	if err != nil || depth > maxViewDepth {
		if a.mayReadFiltered(sql, depth) {
			return "", Unreadable{}
		}
		return sql, nil
	}
	var edits []sqltree.Edit
	for _, s := range tree.Selects {
		own, err := a.filterSelect(s, depth)
		if err != nil {
			return "", err
		}
		if edits = append(edits, own...); len(own) == 0 && a.narrowing != nil && addsUpAlone(s) {
			a.narrowing.missed = true
		}
	}
	if len(edits) == 0 {
		return sql, nil
	}
	return tree.Edited(append(a.renameShadows(tree), edits...)...), nil
}

// mayReadFiltered goes by the names in a text that cannot be parsed.
func (a *applier) mayReadFiltered(sql string, depth int) bool {
	return depth > maxViewDepth || slices.ContainsFunc(a.Schema.Mentioned(sql), func(table *source.Table) bool {
		return a.mayFilter(table, map[*source.Table]bool{}) || table.View && a.mayViewFiltered(table, depth+1)
	})
}

func (a *applier) mayViewFiltered(view *source.Table, depth int) bool {
	if names := cmp.Or(view.Query(), view.Basis); names != "" {
		return a.mayReadFiltered(names, depth)
	}
	return slices.ContainsFunc(a.Schema.Readable(), func(table *source.Table) bool { return a.Filter(table) != nil })
}

// storedTable also finds the tables that the parser leaves unbound: one with renamed columns, and one that is read
// within a CTE of the same name.
func (a *applier) storedTable(r *sqltree.Relation) *source.Table {
	if r.Query != nil || r.Recursive || len(r.Arguments) > 0 {
		return nil
	}
	return a.Schema.In(r.Schema, r.Name)
}

// filterSelect adds each condition to the WHERE or the ON where it means the same as filtering the table first. That
// keeps the table's keys and indexes. Elsewhere it puts a subquery in the table's place.
func (a *applier) filterSelect(s *sqltree.Select, depth int) (edits []sqltree.Edit, err error) {
	isPlain := !slices.ContainsFunc(s.From, func(r *sqltree.Relation) bool {
		return r.Join > sqltree.Left || r.Renamed != nil ||
			slices.ContainsFunc(s.From, func(other *sqltree.Relation) bool {
				return other != r && r.Clause.Holds(other.Span)
			})
	})
	var conditions []string
	for _, r := range s.From {
		table := a.storedTable(r)
		if table == nil {
			continue
		}
		note(&a.Applied.Tables, table)
		alias, name := a.quote(r.Label()), a.Schema.Dialect.QuoteTable(table)
		kept, err := a.condition(r, table, alias)
		from := name
		if err == nil && table.View {
			from, err = a.filteredView(table, depth)
		}
		switch {
		case err != nil:
			return nil, err
		case kept == "":
		case isPlain && r.Join == sqltree.Inner:
			conditions = append(conditions, kept)
		case isPlain && r.On != nil:
			edits = append(edits, sqltree.Insert(r.On.Start, "("), sqltree.Insert(r.On.End, ") AND "+kept))
		default:
			from = fmt.Sprintf("(SELECT * FROM %s AS %s WHERE %s)", from, alias, kept)
		}
		if from != name {
			if r.Alias == "" {
				from += " AS " + alias
			}
			edits = append(edits, sqltree.Edit{Span: r.NameSpan, Text: from})
		}
	}
	switch kept := strings.Join(conditions, " AND "); {
	case kept == "":
	case s.Where == nil:
		edits = append(edits, sqltree.Insert(s.FromSpan.End, " WHERE "+kept))
	default:
		edits = append(edits, sqltree.Insert(s.Where.Start, " ("), sqltree.Insert(s.Where.End, ") AND "+kept))
	}
	return edits, nil
}

// filteredView returns a view's name or, if it reads a filtered table, a subquery to stand in its place.
func (a *applier) filteredView(view *source.Table, depth int) (string, error) {
	query := strings.TrimRight(view.Query(), "; \n")
	filtered, err := a.rewrite(query, depth+1)
	switch {
	case errors.As(err, &Unreadable{}), query == "" && a.mayViewFiltered(view, depth+1):
		return "", Unreadable{view}
	case err != nil || filtered == query:
		return a.Schema.Dialect.QuoteTable(view), err
	}
	var columns []string
	for _, column := range view.Columns {
		columns = append(columns, a.quote(column.Name))
	}
	return fmt.Sprintf("(WITH %s(%s) AS (%s\n) SELECT * FROM %[1]s)", a.newName(), strings.Join(columns, ", "),
		filtered), nil
}

// renameShadows renames each CTE that has a table's name, since the added conditions mean the table.
func (a *applier) renameShadows(tree *sqltree.Tree) (edits []sqltree.Edit) {
	for _, s := range tree.Selects {
		for _, cte := range s.Query.With {
			if s != s.Query.Selects[0] || a.Schema.Table(cte.Name) == nil {
				continue
			}
			name := a.newName()
			for token := range tree.Dialect.Syntax.All(tree.Text(cte.Span)) {
				edits = append(edits, sqltree.Edit{
					Span: sqltree.Span{Start: cte.Start, End: cte.Start + len(token.Text)}, Text: name,
				})
				break
			}
			for _, reader := range tree.Selects {
				for _, r := range reader.From {
					if r.CTE != cte && (!r.Recursive || !cte.Holds(r.Span) || !strings.EqualFold(r.Name, cte.Name)) {
						continue
					}
					renamed := sqltree.Edit{Span: r.NameSpan, Text: name}
					if r.Alias == "" {
						renamed.Text += " AS " + a.quote(r.Label())
					}
					edits = append(edits, renamed)
				}
			}
		}
	}
	return edits
}
