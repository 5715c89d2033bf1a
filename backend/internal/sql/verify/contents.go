package verify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

const maxStatuses = 12

var (
	// unsettled holds the prefixes of statuses that people may not expect a total to include.
	unsettled = strings.Fields("cancel refund void fail return reject declin revers draft pending delet inactive " +
		"unpaid expir abandon disput chargeback test")
	// removed holds the words by which a column's name, such as is_deleted, marks rows that no longer count.
	removed = strings.Fields("deleted removed archived voided cancelled canceled refunded")
)

// contents adds a caveat when a total includes what its reader may not expect: rows with a status such as
// cancelled, rows marked as deleted, or amounts in several currencies.
func (c *checker) contents(s *sqltree.Select) {
	if !c.feedsTotal(s) || c.isCorrelated(s, s.Span) {
		return
	}
	for _, r := range s.From {
		if r.Table == nil {
			continue
		}
		for _, field := range r.Table.Fields() {
			parts := words.Split(field.Column.Name)
			has := func(wanted ...string) bool {
				return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(wanted, part) })
			}
			matters := has("status", "state", "currency", "ccy") || has(removed...)
			if !matters || c.setsApart(s, r.Column(field.Column.Name)) {
				continue
			}
			switch {
			case has("currency", "ccy"):
				c.currencies(s, r, field)
			case has("status", "state"):
				c.statuses(s, r, field)
			case !has("by", "reason", "amount"):
				at := slices.IndexFunc(parts, func(part string) bool { return slices.Contains(removed, part) })
				c.flagged(s, r, field, parts[at])
			}
		}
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
func included(s *sqltree.Select, count source.Value, sort string, r *sqltree.Relation) string {
	if len(s.GroupBy) > 0 && (s.Having != nil || s.Query.Limit != nil) {
		return sort + " " + things(r)
	}
	n, _ := strconv.Atoi(count.Text)
	return words.Count(n, sort+" "+thing(r))
}

func (c *checker) statuses(s *sqltree.Select, r *sqltree.Relation, field source.Field) {
	isUnsettled := func(status source.Value) bool {
		return slices.ContainsFunc(unsettled, func(prefix string) bool {
			return strings.HasPrefix(words.Fold(status.Text), prefix)
		})
	}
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
	isSet := fmt.Sprintf("CASE WHEN lower(CAST(%s AS %s)) NOT IN ('', '0', 'f', 'false', 'n', 'no') THEN 1 END",
		c.column(r, field.Column.Name), c.dialect.TextType)
	if rows := c.tally(s, r, isSet); len(rows) > 0 {
		c.caveat("Includes %s.", included(s, rows[0][1], sort, r))
	}
}

// currencies adds a caveat when amounts in several currencies are added up. A total is left alone if the names
// of its columns suggest that it is converted already, or that it is only a quantity.
func (c *checker) currencies(s *sqltree.Select, r *sqltree.Relation, field source.Field) {
	if !slices.ContainsFunc(totals(s), func(total *sqltree.Expr) bool {
		return !total.Is("COUNT") && len(total.Columns()) > 0 && !total.Has(func(e *sqltree.Expr) bool {
			return e.Kind == sqltree.Column && slices.ContainsFunc(words.Split(e.Text), func(part string) bool {
				return slices.Contains([]string{"rate", "fx", "usd", "eur", "gbp", "quantity", "qty"}, part) &&
					(part[0] != 'q' || len(total.Columns()) == 1)
			})
		})
	}) {
		return
	}
	var names []string
	for _, row := range c.tally(s, r, c.column(r, field.Column.Name)) {
		names = append(names, words.Clip(row[0].Text, 20))
	}
	if len(names) > maxStatuses {
		names[maxStatuses] = "others"
	}
	if len(names) > 1 {
		c.caveat("Mixes amounts in different currencies (%s) without converting them.", words.List(names, "and"))
	}
}
