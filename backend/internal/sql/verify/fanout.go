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

// identity says how to tell apart the stored rows behind a value.
type identity struct {
	// terms are SQL expressions that together identify one row. They only work once edits are made to the query.
	terms []string
	edits []sqltree.Edit
	// owner is the relation that the rows belong to.
	owner *sqltree.Relation
	// mayRepeat is false where keys rule out that a join repeats those rows.
	mayRepeat bool
}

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
	id := c.identify(s, columns)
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

// counted returns the relation whose rows a count is meant to count, or nil if nothing shows which it is. It goes
// by the count's alias, then by the question, and then by a join that the query makes no use of.
func (c *checker) counted(s *sqltree.Select, total *sqltree.Expr) *sqltree.Relation {
	var said []string
	for _, item := range s.Items {
		if item.Expr == total && item.Alias != "" {
			said = append(said, strings.Join(slices.DeleteFunc(words.Stems(item.Alias), func(word string) bool {
				return slices.Contains([]string{"count", "cnt", "n", "num", "number", "of", "total"}, word)
			}), ""))
		}
	}
	phrases := countedThing.FindAllStringSubmatch(c.Question, 2)
	if len(phrases) == 1 && s.Query == c.Tree.Root && isOneTotal(s) {
		said = append(said, words.Squash(phrases[0][1]+" "+phrases[0][2]), words.Squash(phrases[0][1]))
	}
	for _, name := range said {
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
	onlyJoins := len(s.Conditions()) <= len(s.Matches()) && len(s.GroupBy) == 0
	if onlyJoins && total.Is("COUNT") && len(total.Columns()) == 0 && len(s.Items) == 1 && c.Question == "" {
		return s.From[0]
	}
	return nil
}

func (c *checker) isUnique(e *sqltree.Expr) bool {
	field, stored := e.Origin()
	return stored && (field.IsKey() || c.number(
		"SELECT count(*) - count(DISTINCT %s) FROM %s", c.quote(field.Column.Name), c.head(field)) == 0)
}

// identify finds the rows that the columns come from, through subqueries that only pass rows on.
func (c *checker) identify(s *sqltree.Select, columns []*sqltree.Expr) (id identity) {
	var owners []*sqltree.Relation
	for _, r := range s.From {
		var behind []*sqltree.Expr
		inner, owns := r.Transparent(), false
		for _, column := range columns {
			if column.Relation == r {
				if owns = true; inner != nil {
					behind = append(behind, valueColumns(r.Output(column.Text))...)
				}
			}
		}
		if !owns {
			continue
		}
		part := c.rowIdentity(r)
		if len(behind) > 0 && c.aliases < maxAliases {
			part = c.identify(inner, behind)
			for i, term := range part.terms {
				alias := c.newAlias()
				part.edits = append(part.edits,
					sqltree.Insert(inner.Items[len(inner.Items)-1].End, ", "+term+" AS "+alias))
				part.terms[i] = c.column(r, alias)
			}
		}
		owners = append(owners, r)
		id = identity{
			append(id.terms, part.terms...), append(id.edits, part.edits...), cmp.Or(id.owner, part.owner),
			id.mayRepeat || part.mayRepeat,
		}
	}
	id.mayRepeat = id.owner != nil && (id.mayRepeat || !s.Pins(owners...))
	return id
}

// maxAliases bounds the search in identify, which would double at each step through a chain of CTEs that each
// read the one before twice.
const maxAliases = 200

// rowIdentity identifies a relation's rows by its primary key, by the engine's row id, or else by numbering them.
func (c *checker) rowIdentity(r *sqltree.Relation) identity {
	id := identity{owner: r}
	var names []string
	if r.Table != nil && !r.Table.View {
		if names = r.Table.PrimaryKey(); len(names) == 0 && c.dialect.RowID != "" {
			names = []string{c.dialect.RowID}
		}
	}
	if r.Arguments != nil {
		return identity{}
	}
	if len(names) == 0 {
		names = []string{c.newAlias()}
		numbered := fmt.Sprintf("(SELECT %s, row_number() OVER () AS %s FROM %s AS numbered) AS %s",
			c.allColumns(r), names[0], c.Tree.Text(r.NameSpan), c.quote(cmp.Or(r.Label(), names[0])))
		id.edits = []sqltree.Edit{{Span: r.Span, Text: numbered}}
	}
	for _, name := range names {
		id.terms = append(id.terms, c.column(r, name))
	}
	return id
}

// allColumns names a stored table's columns, since * would take in those that are hidden.
func (c *checker) allColumns(r *sqltree.Relation) string {
	if r.Table == nil {
		return "*"
	}
	var names []string
	for _, column := range r.Table.Columns {
		names = append(names, c.quote(column.Name))
	}
	return strings.Join(names, ", ")
}

// repeats returns the most times that one row goes into a total. It looks only at the groups that meet matters,
// an SQL condition on most and fewest (how often the group's rows repeat) and on things (how many rows it has).
func (c *checker) repeats(s *sqltree.Select, total *sqltree.Expr, id identity, matters string) int {
	if len(id.terms) == 0 {
		return 0
	}
	counts := []string{id.terms[0] + " IS NOT NULL"}
	switch {
	case total.Is("SUM", "TOTAL"):
		counts = append(counts, "("+c.text(total.Args[0])+") <> 0")
	case len(total.Columns()) > 0 && total.Args[0].Kind != sqltree.Star:
		counts = append(counts, "("+c.text(total.Args[0])+") IS NOT NULL")
	}
	if total.Filter != nil {
		counts = append(counts, c.text(total.Filter))
	}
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
