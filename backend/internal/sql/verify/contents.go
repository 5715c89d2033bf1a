package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

const maxStatuses = 12

// contents adds a caveat when a total includes what its reader may not expect: rows with a status such as
// cancelled, or rows that are marked as deleted or as tests.
func (c *checker) contents(s *sqltree.Select) {
	if !c.feedsTotal(s) || c.isCorrelated(s, s.Span) {
		return
	}
	for _, r := range s.From {
		if r.Table == nil {
			continue
		}
		for _, field := range r.Table.Fields() {
			switch mark, isStatus := roles.Mark(field), roles.IsStatus(field); {
			case !isStatus && mark == "", c.setsApart(s, r.Column(field.Column.Name)):
			case isStatus:
				c.statuses(s, r, field)
			default:
				c.flagged(s, r, field, mark)
			}
		}
		c.flaggedParents(s, r)
	}
}

// setsApart reports whether the query groups by a column, asks for one of its values, or tests it inside a total.
func (c *checker) setsApart(s *sqltree.Select, column *sqltree.Expr) bool {
	origin, _ := column.Origin()
	isIt := func(e *sqltree.Expr) bool { field, ok := e.Origin(); return ok && field == origin }
	for _, reader := range c.Tree.Selects {
		if reader != s && (len(reader.From) != 1 || reader.From[0].Transparent() != s) {
			continue
		}
		chosen := slices.DeleteFunc(reader.Conditions(), func(e *sqltree.Expr) bool {
			return !e.Is("=", "IN", "LIKE") || e.Not
		})
		if slices.ContainsFunc(slices.Concat(reader.GroupBy, totals(reader), chosen), func(e *sqltree.Expr) bool {
			return e.Meaning().Has(isIt)
		}) {
			return true
		}
	}
	return false
}

// tally counts a relation's rows that go into a select, for each value of an expression.
func (c *checker) tally(s *sqltree.Select, r *sqltree.Relation, value string) [][]source.Value {
	id := c.rowIdentity(r)
	items := []string{value + " AS v"}
	for i, term := range id.terms {
		items = append(items, fmt.Sprintf("%s AS k%d", term, i))
	}
	sql := fmt.Sprintf(
		"%sSELECT v, count(*) FROM (SELECT DISTINCT %s %s) AS counted "+
			"WHERE v IS NOT NULL GROUP BY v ORDER BY 2 DESC, 1",
		c.Tree.With(s.Query, id.edits), strings.Join(items, ", "), c.input(s, id.edits))
	rows, _ := c.probe(maxStatuses+1, sql)
	return rows
}

// included gives a phrase such as "3 cancelled orders". It leaves the number out when the query shows only some
// of its groups, because the count covers them all.
func included(s *sqltree.Select, rows source.Value, sort string, r *sqltree.Relation) string {
	if len(s.GroupBy) > 0 && (s.Having != nil || s.Query.Limit != nil) {
		return sort + " " + things(r)
	}
	return words.Count(count(rows), strings.TrimSpace(sort+" "+thing(r)))
}

func (c *checker) statuses(s *sqltree.Select, r *sqltree.Relation, field source.Field) {
	isUnsettled := func(status source.Value) bool { return roles.IsUnsettled(status.Text) }
	// A column called state often holds places, so a cheap sample is looked at before any rows are counted.
	if strings.HasSuffix(words.Squash(field.Column.Name), "state") &&
		!slices.ContainsFunc(c.sample(field), isUnsettled) {
		return
	}
	var parts []string
	for _, row := range c.tally(s, r, c.column(r, field.Column.Name)) {
		if isUnsettled(row[0]) {
			parts = append(parts, included(s, row[1], words.Clip(words.Fold(row[0].Text), 40), r))
		}
	}
	if len(parts) > 0 {
		c.caveat("Includes %s.", words.List(parts, "and"))
	}
}

func (c *checker) flagged(s *sqltree.Select, r *sqltree.Relation, field source.Field, sort string) {
	if rows := c.tally(s, r, "CASE WHEN "+c.isSet(c.column(r, field.Column.Name))+" THEN 1 END"); len(rows) > 0 {
		c.remark(Finding{
			Message: "Includes " + included(s, rows[0][1], sort, r) + ".",
			Advice: "Rows marked by " + c.qualified(field) +
				" are included. Leave them out unless they were asked for.",
		})
	}
}

// isSet writes the condition that a flag is on, or that a date such as deleted_at is there.
func (c *checker) isSet(column string) string {
	return fmt.Sprintf("lower(CAST(%s AS %s)) NOT IN ('', '0', 'f', 'false', 'n', 'no')", column, c.dialect.TextType)
}

// flaggedParents adds a caveat when a sum of money takes in rows that belong to a test account or its like.
func (c *checker) flaggedParents(s *sqltree.Select, r *sqltree.Relation) {
	if !slices.ContainsFunc(totals(s), func(total *sqltree.Expr) bool {
		return total.Is("SUM", "TOTAL") && slices.ContainsFunc(lineage.Value(s, total).Sources,
			func(f source.Field) bool {
				return f.Table == r.Table && roles.IsMoney(f)
			})
	}) {
		return
	}
	for _, link := range c.parents(r.Table) {
		parent := link.Parent[0].Table
		at := slices.IndexFunc(parent.Fields(), func(field source.Field) bool { return roles.TestWord(field) != "" })
		if at < 0 || slices.Contains(s.Tables(), parent) {
			continue
		}
		flag := parent.Fields()[at]
		belongs := fmt.Sprintf("CASE WHEN %s IN (SELECT %s FROM %s WHERE %s) THEN 1 END",
			c.column(r, link.Child[0].Column.Name), c.quote(link.Parent[0].Column.Name), c.dialect.QuoteTable(parent),
			c.isSet(c.quote(flag.Column.Name)))
		if rows := c.tally(s, r, belongs); len(rows) > 0 {
			c.remark(Finding{
				Message: fmt.Sprintf("Includes %s of %s %s.", strings.TrimSpace(included(s, rows[0][1], "", r)),
					roles.TestWord(flag), words.Plural(words.Plain(parent.Name))),
				Advice: "Rows marked by " + c.qualified(flag) +
					" are included. Leave them out unless they were asked for.",
			})
		}
	}
}
