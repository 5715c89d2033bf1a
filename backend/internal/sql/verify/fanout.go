package verify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// fanOut finds a sum, an average or a count that takes in a row more than once, because a join repeats the row.
func (c *checker) fanOut(s *sqltree.Select) {
	if c.isCorrelated(s, s.FromSpan) {
		return
	}
	for _, total := range totals(s) {
		if total.Distinct {
			continue
		}
		var columns []*sqltree.Expr
		if len(total.Args) > 0 {
			columns = valueColumns(total.Args[0])
		}
		if !c.repeatedValues(s, total, columns) && (len(columns) == 0 || total.Is("COUNT")) {
			c.repeatedRows(s, total)
		}
	}
}

// valueColumns lists the columns that an expression takes its amount from. It omits those that it only tests.
func valueColumns(e *sqltree.Expr) []*sqltree.Expr {
	parts := e.Args
	switch {
	case e.Kind == sqltree.Column:
		return []*sqltree.Expr{e}
	case e.Kind == sqltree.Case:
		parts = e.Outcomes()
	case e.Is("IIF", "IF") && len(parts) > 0:
		parts = parts[1:]
	case e.IsComparison(), e.Is("IN", "IS", "LIKE", "BETWEEN", "AND", "OR", "NOT"):
		return nil
	}
	var columns []*sqltree.Expr
	for _, part := range parts {
		columns = append(columns, valueColumns(part)...)
	}
	return columns
}

// repeatedValues looks for a stored row that goes into a total more than once.
func (c *checker) repeatedValues(s *sqltree.Select, total *sqltree.Expr, columns []*sqltree.Expr) bool {
	id := c.identify(s, columns, c.rowIdentity)
	if !id.mayRepeat {
		return false
	}
	matters := map[string]string{
		// An average changes only if some rows repeat more often than others.
		"AVG": "fewest < most",
		// A count within a group that has just one stored row is a usual way to count that row's matches.
		"COUNT": "most > 1 AND things > 1",
	}[total.Text]
	most := c.repeats(s, total, id, cmp.Or(matters, "most > 1"))
	if most > 1 {
		c.reportFanOut(total, id.owner, most)
	}
	return most > 1
}

// repeatedRows checks a count of rows. If it is known which relation is being counted, the count is too high
// when that relation's rows repeat. Otherwise it is reported only when the rows of every relation repeat.
func (c *checker) repeatedRows(s *sqltree.Select, total *sqltree.Expr) {
	joined := s
	if len(s.From) == 1 && s.From[0].Transparent() != nil && len(s.GroupBy) == 0 && s.Where == nil {
		joined = s.From[0].Transparent()
	}
	if len(joined.From) < 2 || c.isCorrelated(joined, joined.FromSpan) {
		return
	}
	suspects := joined.From
	if counted := c.counted(joined, total); counted != nil {
		suspects = []*sqltree.Relation{counted}
	}
	if slices.ContainsFunc(suspects, func(r *sqltree.Relation) bool { return joined.Pins(r) }) {
		return
	}
	// The relation that repeats least is the likeliest to be meant.
	var owner *sqltree.Relation
	least := 0
	for _, r := range suspects {
		most := c.repeats(joined, &sqltree.Expr{Kind: sqltree.Star}, c.rowIdentity(r), "most > 1")
		if most <= 1 {
			return
		}
		if owner == nil || most < least {
			owner, least = r, most
		}
	}
	c.reportFanOut(total, owner, least)
}

// countedThing captures the one or two words with which an English question names what it wants counted.
var countedThing = regexp.MustCompile(
	`(?i)\b(?:how many|number of|count of|most|fewest|(?:least|than) (?:\d+|one|two|three))` +
		`(?: different| distinct| unique)? (\pL+)(?: (\pL+))?`)

// isOneTotal reports whether a select has one total, however often it is written.
func isOneTotal(s *sqltree.Select) bool {
	all := totals(s)
	return len(all) > 0 &&
		!slices.ContainsFunc(all, func(total *sqltree.Expr) bool { return !sqltree.Same(total, all[0]) })
}

func aliasOf(s *sqltree.Select, total *sqltree.Expr) string {
	if at := slices.IndexFunc(s.Items, func(item *sqltree.Item) bool { return item.Expr == total }); at >= 0 {
		return s.Items[at].Alias
	}
	return ""
}

// countedNames lists what a count's alias and then the question call the things counted, as words.Squash spells them.
func (c *checker) countedNames(s *sqltree.Select, total *sqltree.Expr) []string {
	said := []string{strings.Join(slices.DeleteFunc(words.Stems(aliasOf(s, total)), func(word string) bool {
		return slices.Contains([]string{"count", "cnt", "n", "num", "number", "of", "total"}, word)
	}), "")}
	phrases := countedThing.FindAllStringSubmatch(c.Question, 2)
	if len(phrases) != 1 || s.Query != c.Tree.Root || !isOneTotal(s) {
		return said
	}
	first, second := strings.ToLower(phrases[0][1]), phrases[0][2]
	said = append(said, words.Squash(first+" "+second))
	if words.Singular(first) == first {
		// In "customer orders" it is the orders that are counted.
		said = append(said, words.Squash(second))
	}
	return append(said, words.Squash(first))
}

// counted returns the relation whose rows a count is meant to count, or nil if nothing shows which it is. It goes
// by the count's names, and then by a join that the query makes no use of.
func (c *checker) counted(s *sqltree.Select, total *sqltree.Expr) *sqltree.Relation {
	for _, name := range c.countedNames(s, total) {
		for _, r := range s.From {
			if r.Table != nil && words.Squash(r.Table.Name) == name {
				return r
			}
		}
	}
	// If the query takes nothing from the right side of a LEFT JOIN, it is counting the left side. The exception
	// is a query with a group for each row on the left, which is counting that row's matches.
	for _, match := range s.Matches() {
		for _, side := range match.Sides() {
			idle, first := side.A.Relation, side.B.Relation
			perRow := slices.ContainsFunc(s.GroupBy, func(e *sqltree.Expr) bool {
				return e.Meaning().Relation == first && c.isUnique(e)
			})
			if idle.Join == sqltree.Left && idle.Start > first.Start && !c.Tree.TakesFrom(idle) && !perRow &&
				!s.Pins(first) {
				return first
			}
		}
	}
	return nil
}

func (c *checker) isUnique(e *sqltree.Expr) bool {
	field, stored := e.Origin()
	return stored && (field.IsKey() || c.number(
		"SELECT count(*) - count(DISTINCT %s) FROM %s", c.quote(field.Column.Name), c.head(field)) == 0)
}

// repeats returns the most times that one row goes into a total. It looks only at the groups that meet matters,
// an SQL condition on most and fewest (how often the group's rows repeat) and on things (how many rows it has).
func (c *checker) repeats(s *sqltree.Select, total *sqltree.Expr, id identity, matters string) int {
	if len(id.terms) == 0 {
		return 0
	}
	counts := append(c.takenBy(total), id.terms[0]+" IS NOT NULL")
	items, groups, names := "", "", []string{"one"}
	for i, group := range s.GroupBy {
		names = append(names, fmt.Sprint("g", i))
		items += ", " + c.text(group) + " AS " + names[i+1]
		groups += c.text(group) + ", "
	}
	return int(c.number(`%sSELECT max(most) FROM (SELECT max(n) AS most, min(n) AS fewest, count(*) AS things FROM
		(SELECT 1 AS one, count(*) AS n%s %s GROUP BY %s%s) AS each_row GROUP BY %s) AS each_group WHERE %s`,
		c.Tree.With(s.Query, id.edits), items, c.input(s, id.edits, counts...), groups, strings.Join(id.terms, ", "),
		strings.Join(names, ", "), matters))
}

func (c *checker) reportFanOut(total *sqltree.Expr, owner *sqltree.Relation, most int) {
	figure, effect := "total", "too high"
	repair := "Add it up before joining, or filter with EXISTS or IN instead of a join."
	switch total.Text {
	case "AVG":
		figure, effect = "average", "skewed"
	case "COUNT":
		figure, repair = "count", "Count distinct keys, or filter with EXISTS or IN instead of a join."
	}
	c.report(Finding{
		Kind: FanOut,
		Message: fmt.Sprintf("This %s takes in some %s more than once (up to %s times), "+
			"because each is matched with several other rows. It is probably %s.",
			figure, things(owner), words.Number(most), effect),
		Advice: fmt.Sprintf("A join repeats rows of %s in %s. %s", cmp.Or(owner.Name, "the subquery"),
			c.Tree.Text(total.Span), repair),
	})
}
