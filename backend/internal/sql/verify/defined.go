package verify

import (
	"fmt"
	"math"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// namedMetrics finds a query that works out something else than the metric which its question names.
func (c *checker) namedMetrics(root *sqltree.Select) {
	if root != c.Tree.Root.Selects[0] {
		return
	}
	for _, named := range c.Defined.NamedIn(c.Question) {
		if named.Err != nil {
			continue
		}
		for _, m := range named.Bases() {
			if how := c.departure(m); how != "" {
				c.report(Finding{
					Kind:    Definition,
					Message: fmt.Sprintf("This is not %s as you defined it: %s.", m.Name, how),
					Advice: fmt.Sprintf("The user has defined %s as %s, and this query departs from that: %s. "+
						"Use that definition.", m.Name, m.Declaration(), how),
				})
			}
		}
	}
}

// departure says how the query departs from a metric with a table. It is empty if some total of the query agrees
// with it, or if the query adds nothing up and so may be listing the metric's rows.
func (c *checker) departure(m *definitions.Measure) (how string) {
	wanted := m.Total.Select.Aggregates()[0]
	made := lineage.Value(m.Total.Select, wanted)
	addsUp := false
	for _, s := range c.Tree.Selects {
		for _, total := range s.Aggregates() {
			own := lineage.Value(s, total)
			if addsUp = true; !isSameTotal(own, made) {
				continue
			}
			if how = c.rowsDeparture(s, total, m); how == "" {
				return c.scaleDeparture(m)
			}
		}
	}
	isListed := c.uses(func(e *sqltree.Expr) bool {
		field, stored := e.Origin()
		return stored && field.Table == m.From
	})
	if how == "" && (addsUp || !isListed) {
		return "that is " + metrics.Meaning(m)
	}
	return how
}

// isSameTotal reports whether two aggregates take the same values. Any count that is not of distinct values may be
// a count of rows, and a sum may be on its way to an average.
func isSameTotal(own, made lineage.Column) bool {
	if made.Unit == lineage.Count && !made.Distinct {
		return own.Unit == lineage.Count && (!own.Distinct || len(own.Sources) == 1 && own.Sources[0].IsKey())
	}
	return (own.Aggregate == made.Aggregate || made.Aggregate == "AVG" && own.Aggregate == "SUM") &&
		own.Distinct == made.Distinct && !slices.ContainsFunc(made.Sources, func(field source.Field) bool {
		return !slices.Contains(own.Sources, field)
	})
}

// rowsDeparture compares the rows that go into a total with those of a metric.
func (c *checker) rowsDeparture(s *sqltree.Select, total *sqltree.Expr, m *definitions.Measure) string {
	reader := s
	for len(reader.From) == 1 && reader.From[0].Transparent() != nil {
		reader = reader.From[0].Transparent()
	}
	at := slices.IndexFunc(reader.From, func(r *sqltree.Relation) bool { return r.Table == m.From })
	if at < 0 {
		if len(reader.Tables()) < len(reader.From) {
			// The table may be read in a step that cannot be followed from here.
			c.Incomplete = true
			return ""
		}
		return "it does not read " + words.Plural(words.Plain(m.From.Name))
	}
	r, takenBy := reader.From[at], c.takenBy(total)
	if reader != s {
		takenBy = nil
	}
	if m.Only != nil && !c.isCorrelated(reader, reader.FromSpan) {
		joined := map[*source.Table]string{m.From: c.quote(r.Label())}
		for _, other := range m.Only.Others() {
			at := slices.IndexFunc(reader.From, func(r *sqltree.Relation) bool { return r.Table == other })
			if at < 0 {
				return "it takes no account of " + words.Plural(words.Plain(other.Name))
			}
			joined[other] = c.quote(reader.From[at].Label())
		}
		fails := "CASE WHEN " + m.Only.SQL(func(table *source.Table) string {
			return joined[table]
		}) + " THEN 1 ELSE 0 END = 0"
		if r.Join == sqltree.Left {
			takenBy = append(takenBy, c.rowIdentity(r).terms[0]+" IS NOT NULL")
		}
		isLater := reader != s && (s.Where != nil || len(lineage.Value(s, total).Conditions) > 0)
		if n := int(c.number("%sSELECT count(*) %s", c.Tree.With(reader.Query, nil),
			c.input(reader, nil, append(takenBy, fails)...))); n > 0 && !isLater {
			return "it takes in " + rowsOf(n, r) + " for which it is not so that " + metrics.Phrase(m.Only)
		}
	}
	cuts := c.dateCuts(reader)
	for _, cut := range cuts {
		if m.Dated.Table == m.From && cut.field.Table == m.From &&
			!slices.ContainsFunc(cuts, func(other *dateCut) bool { return other.field == m.Dated }) {
			return "it goes by the date " + words.Quoted(plainName(cut.field)) + ", and not by " +
				words.Quoted(plainName(m.Dated))
		}
	}
	if m.OverTime != "" && m.Dated.Table == m.From {
		id := identity{terms: []string{c.column(r, m.Dated.Column.Name)}}
		if reader == s && c.spread(s, id, takenBy...) > 1 && !isInRatio(s, total) {
			return "it adds up several dates, where only the " + m.OverTime + " counts"
		}
	}
	return ""
}

// scaleDeparture finds a column of the result that is a metric's total at another scale.
func (c *checker) scaleDeparture(m *definitions.Measure) string {
	made, root := lineage.Value(m.Total.Select, m.Total.Expr), c.Tree.Root.Selects[0]
	how := ""
	for _, item := range root.Items {
		own := lineage.Value(root, item.Expr)
		if own.Unit != lineage.Stored || own.Aggregate != made.Aggregate || !slices.Equal(own.Sources, made.Sources) {
			continue
		}
		if math.Abs(own.Factor/made.Factor-1) < 1e-9 {
			return ""
		}
		how = "it is " + words.Amount(own.Factor/made.Factor) + " times that"
	}
	return how
}

// isDeclared reports whether the user has listed a value among a column's spellings or codes.
func (c *checker) isDeclared(field source.Field, value string) bool {
	column := c.Defined.Column(field)
	return len(column.SpellingsOf(value)) > 1 ||
		slices.ContainsFunc(column.Labels, func(label definitions.Label) bool { return label.Code == value })
}
