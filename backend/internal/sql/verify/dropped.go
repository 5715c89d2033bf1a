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
	if !c.feedsTotal(s) || slices.ContainsFunc(s.From, unclear) || c.isCorrelated(s, s.Span) ||
		c.hasFound(SuspectJoin) {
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
			kept = slices.DeleteFunc(kept, func(r *sqltree.Relation) bool { return r.Join == sqltree.Left })
			lost := c.countUnmatched(s, kept, parent)
			if lost > 0 {
				c.report(Finding{
					Kind: DroppedRows,
					Message: fmt.Sprintf("This leaves out %s with no matching %s, so it does not cover all the data.",
						rowsOf(lost, child), thing(parent)),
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
	picksGroups := s.Having != nil || s.Query.Limit != nil
	ownTotals := totals(s)
	if slices.ContainsFunc(s.Filters(), usesOthers) || picksGroups && slices.ContainsFunc(s.GroupBy, usesOthers) {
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
	return int(c.number("%sSELECT count(*) %s", c.Tree.With(s.Query, nil), c.unmatched(s, kept, parent)))
}

// unmatched writes "FROM … WHERE …" for the rows of the kept relations that find no row of parent.
func (c *checker) unmatched(s *sqltree.Select, kept []*sqltree.Relation, parent *sqltree.Relation) string {
	var from, conditions, lookup []string
	for _, r := range kept {
		from = append(from, c.Tree.Text(r.Span))
	}
	place := func(condition string, used ...*sqltree.Relation) {
		others := slices.DeleteFunc(used, func(r *sqltree.Relation) bool { return slices.Contains(kept, r) })
		if len(others) == 0 {
			conditions = append(conditions, condition)
		} else if len(others) == 1 && others[0] == parent {
			lookup = append(lookup, condition)
		}
	}
	for _, condition := range s.Conditions() {
		place(c.text(condition), c.Tree.Uses(condition.Span)...)
	}
	for _, match := range s.Matches() {
		if match.Condition == nil {
			place(c.text(match.A)+" = "+c.text(match.B), match.A.Relation, match.B.Relation)
		}
	}
	conditions = append(conditions, "NOT EXISTS (SELECT 1 FROM "+c.Tree.Text(parent.Span)+where(lookup)+")")
	return "FROM " + strings.Join(from, ", ") + where(conditions)
}
