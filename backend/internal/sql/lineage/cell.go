package lineage

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Cell is how one figure of a result is worked out, in pieces from which other queries can be made.
type Cell struct {
	Tree *sqltree.Tree
	// Select is the one that adds the rows up.
	Select *sqltree.Select
	// With is empty or ends in a space. From lacks its keyword.
	With, From string
	// Filters are the terms of the select's WHERE, and Keys pick the figure's group.
	Filters, Keys []Condition
	// Groups, if the result does not show all of the keys, is a query that counts the groups with the row's labels.
	// Keys are then right only if that count is one.
	Groups string

	total  *total
	output output
	edits  []sqltree.Edit
}

// Condition is a test that a cell's rows pass. For a key, Expr is what the rows are grouped by.
type Condition struct {
	Expr *sqltree.Expr
	SQL  string
}

// CellOf returns nil if the rows behind a figure cannot be identified.
func CellOf(tree *sqltree.Tree, row []source.Value, column int) *Cell {
	if tree == nil || len(tree.Root.Selects) > 1 {
		return nil
	}
	all := outputs(tree.Root.Selects[0], len(row))
	if column < 0 || column >= len(all) || totalOf(all[column]) == nil {
		return nil
	}
	t := totalOf(all[column])
	c := &Cell{Tree: tree, Select: t.s, With: tree.With(t.s.Query, nil), total: t, output: all[column]}
	// Aliases are replaced by their expressions, because a new query does not have the original select list.
	for e := range t.s.All() {
		if e.Item != nil {
			c.edits = append(c.edits, sqltree.Edit{Span: e.Span, Text: "(" + tree.Text(e.Item.Expr.Span) + ")"})
		}
	}
	c.From = tree.Text(t.s.FromSpan, c.edits...)
	for _, e := range t.s.Where.Conjuncts() {
		c.Filters = append(c.Filters, Condition{e, c.text(e)})
	}
	if !c.findKeys(all, row) {
		return nil
	}
	return c
}

func (c *Cell) text(e *sqltree.Expr) string { return "(" + c.Tree.Text(e.Span, c.edits...) + ")" }

func (c *Cell) findKeys(all []output, row []source.Value) bool {
	var byLabel []Condition
	groups := c.Select.GroupBy
	hidden := slices.Clone(groups)
	for i, o := range all {
		e := c.total.label(o)
		if e == nil || e.Span == (sqltree.Span{}) {
			continue
		}
		condition := Condition{e, equals(c.Tree.Dialect, c.text(e), row[i])}
		isIt := func(key *sqltree.Expr) bool { return sqltree.Same(e, key) }
		if byLabel = append(byLabel, condition); slices.ContainsFunc(groups, isIt) {
			c.Keys, hidden = append(c.Keys, condition), slices.DeleteFunc(hidden, isIt)
		}
	}
	hasNoLiteral := func(condition Condition) bool { return condition.SQL == "" }
	if len(hidden) == 0 || slices.ContainsFunc(byLabel, hasNoLiteral) {
		return len(hidden) == 0 && !slices.ContainsFunc(c.Keys, hasNoLiteral)
	}
	// A label that is not grouped by may differ within the group. So the labels only find one row of the group, and
	// the other rows are matched by that row's keys.
	matching := " FROM " + c.From + Where(slices.Concat(c.Filters, byLabel))
	var keys []string
	c.Keys = nil
	for _, key := range groups {
		keys = append(keys, c.text(key))
		c.Keys = append(c.Keys, Condition{
			key, c.text(key) + " " + c.Tree.Dialect.Same + " (SELECT " + c.text(key) + matching + " LIMIT 1)",
		})
	}
	c.Groups = c.With + "SELECT count(*) FROM (SELECT 1 AS one" + matching + " GROUP BY " + strings.Join(keys, ", ") +
		") AS found"
	return true
}

// Where joins conditions into a clause that begins with a space, or returns "" for none.
func Where(conditions []Condition) string {
	var terms []string
	for _, condition := range conditions {
		terms = append(terms, condition.SQL)
	}
	if len(terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(terms, " AND ")
}

// Value is the figure as one expression of the Select, without its rounding.
func (c *Cell) Value() string { return c.inlined(c.output.expr) }

// inner returns what an expression of an outer select stands for, one step nearer to the total, or nil.
func (c *Cell) inner(e *sqltree.Expr) *sqltree.Expr {
	switch {
	case e.Kind == sqltree.Column && slices.Contains(c.total.via, e.Relation):
		return e.Relation.Output(e.Text)
	case e.Kind == sqltree.Subquery && e.Query.Selects[0] == c.Select:
		return c.Select.Items[0].Expr
	case e.Is("ROUND"):
		return e.Args[0]
	}
	return nil
}

func (c *Cell) inlined(e *sqltree.Expr) string {
	if e.IsAggregate() {
		return c.text(e)
	} else if inner := c.inner(e); inner != nil {
		return "(" + c.inlined(inner) + ")"
	}
	var edits []sqltree.Edit
	for _, arg := range e.Args {
		if !arg.IsLiteral() && arg.Kind != sqltree.Constant {
			edits = append(edits, sqltree.Edit{Span: arg.Span, Text: c.inlined(arg)})
		}
	}
	return c.Tree.Text(e.Span, edits...)
}

// Weight is what an average or a rate is divided by, as an expression of the Select. It is empty for any other figure.
func (c *Cell) Weight() string {
	for e := c.output.expr; ; {
		switch inner := c.inner(e); {
		case inner != nil:
			e = inner
		case e.Is("AVG") && e.Filter == nil && !e.Distinct:
			return "count(" + c.text(e.Args[0]) + ")"
		case e.Is("/") && !e.Args[1].IsLiteral():
			return c.inlined(e.Args[1])
		case e.Is("*") && e.Args[0].IsLiteral():
			e = e.Args[1]
		case e.Is("*", "/") && e.Args[1].IsLiteral(), e.Is("COALESCE", "IFNULL"), e.Kind == sqltree.Cast:
			e = e.Args[0]
		default:
			return ""
		}
	}
}

// Aggregates lists the calls by which the Select adds the figure's rows up.
func (c *Cell) Aggregates() []*sqltree.Expr { return c.total.aggregates }
