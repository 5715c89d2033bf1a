package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// input writes "FROM … WHERE …" for the rows that go into a select, and adds the conditions in also.
// Conditions that need an outer query are left out.
func (c *checker) input(s *sqltree.Select, edits []sqltree.Edit, also ...string) string {
	var conditions []string
	for _, condition := range s.Where.Conjuncts() {
		if !c.isCorrelated(s, condition.Span) {
			conditions = append(conditions, c.text(condition, edits...))
		}
	}
	return "FROM " + c.Tree.Text(s.FromSpan, edits...) + where(append(conditions, also...))
}

func (c *checker) isCorrelated(s *sqltree.Select, span sqltree.Span) bool {
	return slices.ContainsFunc(c.Tree.Uses(span), func(r *sqltree.Relation) bool { return r.Select != s })
}

func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE (" + strings.Join(conditions, ") AND (") + ")"
}

// gained counts how many more rows go into a select once it is edited.
func (c *checker) gained(s *sqltree.Select, edits []sqltree.Edit) int {
	return int(c.number("%sSELECT (SELECT count(*) %s) - (SELECT count(*) %s)", c.Tree.With(s.Query, nil),
		c.input(s, edits), c.input(s, nil)))
}

// takenBy writes the conditions under which a row makes a difference to a total.
func (c *checker) takenBy(total *sqltree.Expr) (conditions []string) {
	switch {
	case total.Is("SUM", "TOTAL"):
		conditions = append(conditions, "("+c.text(total.Args[0])+") <> 0")
	case len(total.Columns()) > 0 && total.Args[0].Kind != sqltree.Star:
		conditions = append(conditions, "("+c.text(total.Args[0])+") IS NOT NULL")
	}
	if total.Filter != nil {
		conditions = append(conditions, c.text(total.Filter))
	}
	return conditions
}

// taken writes a subquery of the rows that go into a select, with the terms as its columns t0, t1 and so on. It also
// returns the list of its columns that tell the select's groups apart.
func (c *checker) taken(s *sqltree.Select, edits []sqltree.Edit, terms []string, also ...string) (from, groups string) {
	items, names := []string{"1 AS one"}, []string{"one"}
	for i, group := range s.GroupBy {
		items, names = append(items, fmt.Sprintf("%s AS g%d", c.text(group), i)), append(names, fmt.Sprint("g", i))
	}
	for i, term := range terms {
		items = append(items, fmt.Sprintf("%s AS t%d", term, i))
	}
	return "(SELECT " + strings.Join(items, ", ") + " " + c.input(s, edits, also...) + ") AS taken",
		strings.Join(names, ", ")
}

// spread returns the most values that the first term takes among the rows of one group that agree on the other terms.
func (c *checker) spread(s *sqltree.Select, id identity, also ...string) int {
	taken, groups := c.taken(s, id.edits, id.terms, also...)
	for i := range id.terms[1:] {
		groups += fmt.Sprint(", t", i+1)
	}
	return int(c.number("%sSELECT max(n) FROM (SELECT count(DISTINCT t0) AS n FROM %s GROUP BY %s) AS each_group",
		c.Tree.With(s.Query, id.edits), taken, groups))
}

// parents lists the links by which one column of a table refers to another table.
func (c *checker) parents(table *source.Table) []joins.Link {
	return slices.DeleteFunc(slices.Clone(c.Keys.Links(table)), func(link joins.Link) bool {
		return len(link.Child) > 1 || link.Child[0].Table != table || link.Parent[0].Table == table
	})
}

// ofParent writes a subquery for an aggregate of the row that r refers to, which it calls parent_row.
func (c *checker) ofParent(r *sqltree.Relation, link joins.Link, aggregate string) string {
	return fmt.Sprintf("(SELECT %s FROM %s AS parent_row WHERE parent_row.%s = %s)", aggregate,
		c.dialect.QuoteTable(link.Parent[0].Table), c.quote(link.Parent[0].Column.Name),
		c.column(r, link.Child[0].Column.Name))
}
