package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// undoneLeftJoin finds a WHERE that drops the very rows that a LEFT JOIN was to keep, where they would count.
func (c *checker) undoneLeftJoin(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) {
		return
	}
	for i, r := range s.From {
		left := s.From[0]
		if r.Join != sqltree.Left || r.On == nil || s.Pins(s.From[:i]...) || !c.setsAgainst(s, left, r) {
			continue
		}
		var fix []sqltree.Edit
		var moved []string
		for _, condition := range s.Where.Conjuncts() {
			if slices.Equal(c.Tree.Uses(condition.Span), []*sqltree.Relation{r}) && !condition.Has(handlesNull) {
				fix, moved = append(fix, replace(condition, "1 = 1")...), append(moved, "("+c.text(condition)+")")
			}
		}
		id := c.rowIdentity(left)
		if len(moved) == 0 || len(id.terms) == 0 {
			continue
		}
		fix = append(fix, replace(r.On, "("+c.text(r.On)+") AND "+strings.Join(moved, " AND "))...)
		kept := func(edits []sqltree.Edit) int {
			return int(c.number("%sSELECT count(*) FROM (SELECT DISTINCT %s %s) AS kept", c.Tree.With(s.Query, nil),
				strings.Join(id.terms, ", "), c.input(s, slices.Concat(id.edits, edits))))
		}
		if lost := kept(fix) - kept(nil); lost > 0 && c.changesResult(fix...) {
			c.report(Finding{
				Kind: DroppedRows,
				Message: fmt.Sprintf("This leaves out %s with no matching %s, though it sets out to keep them.",
					words.Count(lost, thing(left)), thing(r)),
				Advice: fmt.Sprintf("WHERE %s undoes the LEFT JOIN, and drops %s of %s. Move it into ON if they "+
					"should count, or else use JOIN.", strings.Join(moved, " AND "), words.Count(lost, "row"),
					left.Name),
				Fix: fix,
			})
		}
	}
}

func handlesNull(e *sqltree.Expr) bool {
	return e.Is("IS", "COALESCE", "IFNULL", "ISNULL", "NOTNULL") || e.Kind == sqltree.Case
}

// setsAgainst reports whether a select totals the right relation for each row of the left, or beside a total of them.
func (c *checker) setsAgainst(s *sqltree.Select, left, right *sqltree.Relation) bool {
	uses := func(r *sqltree.Relation) func(*sqltree.Expr) bool {
		return func(e *sqltree.Expr) bool { return slices.Contains(c.Tree.Uses(e.Span), r) }
	}
	return slices.ContainsFunc(totals(s), uses(right)) &&
		slices.ContainsFunc(slices.Concat(s.GroupBy, totals(s)), func(e *sqltree.Expr) bool {
			return uses(left)(e) && !uses(right)(e)
		})
}

// unmatchedAmounts finds amounts that are set beside a list, such as a budget, which has no row for some of them.
func (c *checker) unmatchedAmounts(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) || s.Having != nil || s.Query.Limit != nil || c.hasFound(SuspectJoin, DroppedRows) {
		return
	}
	for _, match := range s.Matches() {
		for _, side := range match.Sides() {
			child, parent := side.A.Relation, side.B.Relation
			amount := amountFrom(s, child)
			if amount == nil || parent.Join != sqltree.Inner || child.Join > sqltree.Left ||
				!c.filtersOnly(s, child) || !c.refersTo(side.A, side.B) && !areTwoSummaries(s, child, parent) ||
				c.countUnmatched(s, []*sqltree.Relation{child}, parent) == 0 {
				continue
			}
			key := c.text(side.A)
			rows, _ := c.probe(maxProbeRows, fmt.Sprintf("%sSELECT %s, sum(%s) %s AND %[2]s IS NOT NULL GROUP BY 1",
				c.Tree.With(s.Query, nil), key, c.text(amount), c.unmatched(s, []*sqltree.Relation{child}, parent)))
			lost, keys := 0.0, []string{}
			for _, row := range rows {
				part, _ := row[1].Float()
				lost, keys = lost+part, append(keys, words.Quoted(row[0].Text))
			}
			if lost == 0 {
				continue
			}
			if len(keys) > maxNamedKeys {
				keys = append(keys[:maxNamedKeys-1], words.Count(len(keys)-maxNamedKeys+1, "other"))
			}
			c.report(Finding{
				Kind: DroppedRows,
				Message: fmt.Sprintf("This leaves out %s under the %s %s, which %s has no match for.",
					words.Amount(lost),
					words.Plain(side.A.Text), words.List(keys, "and"), words.Quoted(tableBehind(side.B))),
				Advice: fmt.Sprintf("The join on %s = %s loses %s of %s, under %s. Map them if they are other "+
					"spellings, or else keep them with an outer join.",
					key, c.text(side.B), words.Amount(lost), c.text(amount), words.List(keys, "and")),
			})
			return
		}
	}
}

const maxNamedKeys = 3

func tableBehind(e *sqltree.Expr) string {
	if field, stored := e.Origin(); stored {
		return field.Table.Name
	}
	return e.Relation.Label()
}

// amountFrom returns a column of r that the select adds up, or passes on as a total that r has added up.
func amountFrom(s *sqltree.Select, r *sqltree.Relation) *sqltree.Expr {
	for _, item := range s.Items {
		for e := range item.Expr.All() {
			isSum := e.Is("SUM", "TOTAL") && e.IsAggregate() && len(e.Args) == 1 && e.Args[0].Relation == r
			switch {
			case isSum:
				return e.Args[0]
			case e.Relation == r && isSummary(r) && lineage.Value(r.Query.Selects[0], r.Output(e.Text)).Adds:
				return e
			}
		}
	}
	return nil
}

// isSummary reports whether a relation has a row for every group of what it reads.
func isSummary(r *sqltree.Relation) bool {
	return r.Query != nil && len(r.Query.Selects) == 1 && r.Query.Limit == nil &&
		len(r.Query.Selects[0].GroupBy) > 0 && r.Query.Selects[0].Having == nil
}

// areTwoSummaries reports whether a select sets the totals of one table beside those of another.
func areTwoSummaries(s *sqltree.Select, a, b *sqltree.Relation) bool {
	return isSummary(a) && isSummary(b) && amountFrom(s, b) != nil &&
		!slices.ContainsFunc(a.Query.Selects[0].Tables(), func(table *source.Table) bool {
			return slices.Contains(b.Query.Selects[0].Tables(), table)
		})
}

// filtersOnly reports whether every condition of a select is a join's equality, or a test of r alone.
func (c *checker) filtersOnly(s *sqltree.Select, r *sqltree.Relation) bool {
	return !slices.ContainsFunc(s.Filters(), func(condition *sqltree.Expr) bool {
		return !slices.Equal(c.Tree.Uses(condition.Span), []*sqltree.Relation{r})
	})
}
