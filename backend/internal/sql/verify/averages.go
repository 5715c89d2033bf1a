package verify

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var asksForBoth = regexp.MustCompile(`(?is)\b(?:average|mean|avg).*\b(?:average|mean|avg)|unweighted|simple average`)

// averageOfAverages finds an average of groups' averages or rates, in which a small group weighs as much as a large.
func (c *checker) averageOfAverages(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) || asksForBoth.MatchString(c.Question) {
		return
	}
	for _, total := range totals(s) {
		if !total.Is("AVG") || total.Distinct || len(total.Columns()) != 1 {
			continue
		}
		column := total.Columns()[0]
		r := column.Relation
		if r == nil || r.Query == nil || len(r.Query.Selects) > 1 || r.CTE != nil && r.CTE.Columns != nil {
			continue
		}
		inner := r.Query.Selects[0]
		weight := c.weightOf(r.Output(column.Text))
		if weight == "" || len(inner.GroupBy) == 0 || inner.Distinct || c.asksAboutGroups(inner) {
			continue
		}
		alias := c.newAlias()
		edits := []sqltree.Edit{sqltree.Insert(inner.Items[len(inner.Items)-1].End, ", "+weight+" AS "+alias)}
		taken, groups := c.taken(s, edits, []string{c.text(total.Args[0]), c.column(r, alias)}, c.takenBy(total)...)
		rows, _ := c.probe(comparedRows, fmt.Sprintf(
			"%sSELECT avg(1e0 * t0), sum(1e0 * t0 * t1) / nullif(sum(t1), 0) FROM %s GROUP BY %s",
			c.Tree.With(s.Query, edits), taken, groups))
		for _, row := range rows {
			plain, _ := row[0].Float()
			if weighted, ok := row[1].Float(); ok && math.Abs(plain-weighted) > 0.005*math.Abs(weighted) {
				c.report(Finding{
					Kind: AverageOfAverages,
					Message: fmt.Sprintf("This is an average of averages, in which a small group weighs as much as a "+
						"large one. It gives %s where the average over all rows is %s.",
						words.Amount(plain), words.Amount(weighted)),
					Advice: fmt.Sprintf("%s averages the averages of groups of different sizes. Average the rows "+
						"themselves, unless each group should weigh the same.", c.text(total)),
				})
				return
			}
		}
	}
}

// weightOf returns the SQL for the size of the group behind an average or a rate, or "" if e is neither.
func (c *checker) weightOf(e *sqltree.Expr) string {
	for part := range e.All() {
		switch {
		case part.Is("AVG") && part.IsAggregate() && len(part.Args) == 1 && part.Filter == nil:
			return "count(" + c.text(part.Args[0]) + ")"
		case part.Is("/") && part.Args[0].HasAggregate() && part.Args[1].HasAggregate():
			return "(" + c.text(part.Args[1]) + ")"
		}
	}
	return ""
}

// asksAboutGroups reports whether the question names what a select groups by, as "the average rating of shops" does.
// Each group is then meant to weigh the same.
func (c *checker) asksAboutGroups(s *sqltree.Select) bool {
	asked := words.Stems(c.Question)
	return slices.ContainsFunc(s.GroupBy, func(key *sqltree.Expr) bool {
		field, stored := key.Origin()
		return stored && slices.Contains(asked, strings.TrimSuffix(c.referent(field), " name")) ||
			stored && field.IsKey() && slices.Contains(asked, words.Squash(field.Table.Name))
	})
}
