package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// droppedByJoin finds rows that an inner join leaves out of a total, because their key is NULL or has no match.
func (c *checker) droppedByJoin(s *sqltree.Select) {
	unclear := func(r *sqltree.Relation) bool { return r.Join > sqltree.Left || r.Arguments != nil }
	misjoined := slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == SuspectJoin })
	if !c.feedsTotal(s) || slices.ContainsFunc(s.From, unclear) || c.isCorrelated(s, s.Span) || misjoined {
		return
	}
	for _, match := range s.Matches() {
		for _, side := range match.Sides() {
			child, parent := side.A.Relation, side.B.Relation
			if child.Join == sqltree.Left || parent.Join == sqltree.Left {
				continue
			}
			kept := s.Reach(child, parent)
			if !c.concernsOnly(s, kept) || !c.refersTo(side.A, side.B) {
				continue
			}
			if lost := c.countUnmatched(s, kept, parent); lost > 0 {
				noun := "row"
				if s.Pins(child) {
					noun = thing(child)
				}
				c.report(Finding{
					Kind: DroppedRows,
					Message: fmt.Sprintf("This leaves out %s with no matching %s, so it does not cover all the data.",
						words.Count(lost, noun), thing(parent)),
					Advice: fmt.Sprintf("The join on %s = %s drops %s whose key is NULL or unmatched. "+
						"Use LEFT JOIN if they should count.",
						c.text(side.A), c.text(side.B), words.Count(lost, "row")),
				})
			}
		}
	}
}

// concernsOnly reports whether a select is about the kept relations, and uses the others only to label their rows.
// If the others filter, rank or supply the amounts, a row without a match was never meant to count.
func (c *checker) concernsOnly(s *sqltree.Select, kept []*sqltree.Relation) bool {
	usesOthers := func(e *sqltree.Expr) bool {
		return slices.ContainsFunc(c.Tree.Uses(e.Span), func(r *sqltree.Relation) bool {
			return !slices.Contains(kept, r)
		})
	}
	matches := s.Matches()
	filters := slices.DeleteFunc(s.Conditions(), func(condition *sqltree.Expr) bool {
		return slices.ContainsFunc(matches, func(m sqltree.Match) bool { return m.Condition == condition })
	})
	picksGroups := s.Having != nil || s.Query.Limit != nil
	ownTotals := totals(s)
	if slices.ContainsFunc(filters, usesOthers) || picksGroups && slices.ContainsFunc(s.GroupBy, usesOthers) {
		return false
	}
	addsUpKept := func(total *sqltree.Expr) bool { return !usesOthers(total) || c.weighs(total, kept) }
	return len(ownTotals) == 0 || slices.ContainsFunc(ownTotals, addsUpKept)
}

// weighs reports whether a total such as sum(quantity * price) takes part of its amount from the kept relations.
func (c *checker) weighs(total *sqltree.Expr, kept []*sqltree.Relation) bool {
	return len(total.Args) > 0 && total.Args[0].Kind == sqltree.Operator &&
		slices.ContainsFunc(valueColumns(total.Args[0]), func(e *sqltree.Expr) bool {
			return slices.Contains(kept, e.Relation)
		})
}

// refersTo reports whether every value of the child column should match one row of the parent column. That needs
// the parent to be the key of a stored table, and the query to read the whole of that table.
func (c *checker) refersTo(child, parent *sqltree.Expr) bool {
	from, hasFrom := child.Origin()
	to, hasTo := parent.Origin()
	inner := parent.Relation.Transparent()
	readsWholeTable := parent.Relation.Table != nil ||
		inner != nil && inner.Where == nil && len(inner.From) <= 1 && inner.Query.Limit == nil
	if !hasFrom || !hasTo || from == to || !readsWholeTable {
		return false
	}
	if known, ok := c.Keys.Parent(from); ok {
		return known == to
	}
	if _, isChild := c.Keys.Parent(to); isChild {
		return false
	}
	if key, ok := joins.Of(to.Table); ok {
		own, _ := joins.Of(from.Table)
		return key == to && own != from
	}
	const repeats = "SELECT count(%s) - count(DISTINCT %[1]s) FROM %s"
	return c.number(repeats, c.quote(to.Column.Name), c.head(to)) == 0 &&
		c.number(repeats, c.quote(from.Column.Name), c.head(from)) > 0
}

func (c *checker) countUnmatched(s *sqltree.Select, kept []*sqltree.Relation, parent *sqltree.Relation) int {
	kept = slices.DeleteFunc(slices.Clone(kept), func(r *sqltree.Relation) bool { return r.Join == sqltree.Left })
	var from, conditions, lookup []string
	for _, r := range kept {
		from = append(from, c.Tree.Text(r.Span))
	}
	for _, condition := range s.Conditions() {
		if !slices.ContainsFunc(c.Tree.Uses(condition.Span), func(r *sqltree.Relation) bool {
			return !slices.Contains(kept, r)
		}) {
			conditions = append(conditions, c.text(condition))
		}
	}
	for _, match := range s.Matches() {
		for _, side := range match.Sides() {
			switch equal := c.text(side.A) + " = " + c.text(side.B); {
			case !slices.Contains(kept, side.A.Relation):
			case side.B.Relation == parent:
				lookup = append(lookup, equal)
			case side.Condition == nil && slices.Contains(kept, side.B.Relation):
				conditions = append(conditions, equal)
			}
		}
	}
	conditions = append(conditions, "NOT EXISTS (SELECT 1 FROM "+c.Tree.Text(parent.Span)+where(lookup)+")")
	return int(c.number("%sSELECT count(*) FROM %s%s", c.Tree.With(s.Query, nil), strings.Join(from, ", "),
		where(conditions)))
}

// notInNulls finds rows that NOT IN leaves out because of a NULL, either in its list or in the column that it tests.
func (c *checker) notInNulls(s *sqltree.Select) {
	for e := range s.Where.All() {
		if !e.Is("IN") || !e.Not || e.Args[0].Kind == sqltree.Row || len(s.From) == 0 || c.isCorrelated(s, e.Span) {
			continue
		}
		subject, list := c.text(e.Args[0]), c.listWithoutNulls(e)
		lost := func(condition string) int {
			with := c.Tree.With(s.Query, nil)
			return int(c.number("%sSELECT (SELECT count(*) %s) - (SELECT count(*) %s)", with,
				c.input(s, replace(e, condition)), c.input(s, nil)))
		}
		mended := subject + " NOT IN (" + list + ")"
		if c.listsNull(s, e) {
			if n := lost(mended); n > 0 {
				c.report(Finding{
					Kind: DroppedRows,
					Message: fmt.Sprintf("This misses %s: the list that they were compared with has an empty entry, "+
						"which makes every “is not in” test fail.", words.Count(n, thing(s.From[0]))),
					Advice: "NOT IN is never true when its list holds a NULL. " +
						"Use NOT EXISTS, or leave NULLs out of the list.",
					Fix: replace(e, mended),
				})
			}
			continue
		}
		field, stored := e.Args[0].Origin()
		if !c.feedsTotal(s) || !stored || field.Column.NotNull || field.IsKey() {
			continue
		}
		if n := lost("(" + c.text(e) + " OR " + subject + " IS NULL)"); n > 0 {
			c.report(Finding{
				Kind: DroppedRows,
				Message: fmt.Sprintf("This leaves out %s with no %s, along with those that were meant to be excluded.",
					words.Count(n, thing(e.Args[0].Definition().Relation)), plainName(field)),
				Advice: fmt.Sprintf(
					"NOT IN also drops the rows where %s is NULL. Add OR %[1]s IS NULL if they should count.", subject),
			})
		}
	}
}

func isNull(e *sqltree.Expr) bool { return e.Kind == sqltree.Constant && e.Text == "NULL" }

func (c *checker) listsNull(s *sqltree.Select, in *sqltree.Expr) bool {
	if in.Query == nil {
		return slices.ContainsFunc(in.Args[1:], isNull)
	}
	return c.number("%sSELECT 1 FROM probe_list WHERE entry IS NULL LIMIT 1",
		c.Tree.With(s.Query, nil, "probe_list(entry) AS ("+c.Tree.Text(in.Query.Span)+")")) > 0
}

func (c *checker) listWithoutNulls(in *sqltree.Expr) string {
	if in.Query != nil {
		return "WITH listed(entry) AS (" + c.Tree.Text(in.Query.Span) +
			") SELECT entry FROM listed WHERE entry IS NOT NULL"
	}
	var entries []string
	for _, entry := range in.Args[1:] {
		if !isNull(entry) {
			entries = append(entries, c.text(entry))
		}
	}
	return strings.Join(entries, ", ")
}
