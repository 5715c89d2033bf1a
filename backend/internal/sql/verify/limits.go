package verify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// cutOff finds a LIMIT that hides rows, where nobody asked for just the first few.
func (c *checker) cutOff(s *sqltree.Select) {
	q := s.Query
	if q.Limit == nil || q.Selects[0] != s {
		return
	}
	limit, err := strconv.Atoi(q.Limit.Text)
	isRoot, sorted, asked := q == c.Tree.Root, len(q.OrderBy) > 0, c.Earlier+" "+c.Question
	if err != nil || limit < 1 || len(c.Tree.Uses(q.Span)) > 0 || len(s.From) == 0 {
		return
	}
	switch {
	case !isRoot && (sorted || !c.feedsTotal(s) || len(totals(s)) > 0):
		return
	case sorted && (c.Question == "" || limit == 1 || words.Ranks(asked)), words.Mentions(asked, limit):
		c.ties(s, limit)
		return
	case slices.ContainsFunc(q.Selects, func(s *sqltree.Select) bool { return slices.ContainsFunc(s.From, isEndless) }):
		return
	}
	whole := c.Tree.Text(q.Span, sqltree.Edit{Span: q.LimitSpan})
	with := c.Tree.With(q, nil)
	if len(q.With) > 0 {
		whole = c.Tree.Text(sqltree.Span{Start: s.Start, End: q.LimitSpan.Start})
	}
	total := int(c.number("%sSELECT count(*) FROM (%s) AS whole", with, whole))
	if total <= limit {
		return
	}
	message := "This shows only %s of the %s that match."
	if !isRoot {
		message = "This is worked out from only %s of the %s that match."
	}
	c.report(Finding{
		Kind:    Truncated,
		Message: fmt.Sprintf(message, words.Number(limit), words.Count(total, "row")),
		Advice: fmt.Sprintf("LIMIT %d cuts off a result of %d rows. "+
			"Leave it out, unless only the first few were asked for.", limit, total),
		Fix: []sqltree.Edit{{Span: q.LimitSpan}},
	})
}

func isEndless(r *sqltree.Relation) bool {
	return r.Arguments != nil || r.CTE != nil && len(r.Query.Selects) > 1
}

// ties adds a caveat when the LIMIT of a ranking hides rows that tie with the last one shown.
func (c *checker) ties(s *sqltree.Select, limit int) {
	q := s.Query
	if len(s.Ordering()) == 0 || s.Distinct || q.Offset != nil || limit > comparedRows {
		return
	}
	var terms []string
	for _, order := range q.OrderBy {
		terms = append(terms, c.text(order.Expr))
	}
	rows, _ := c.probe(limit+comparedRows, c.Tree.Edited(
		sqltree.Insert(s.Items[len(s.Items)-1].End, ", "+strings.Join(terms, ", ")),
		sqltree.Edit{Span: q.LimitSpan, Text: fmt.Sprint("LIMIT ", limit+comparedRows)}))
	tied := 0
	for i := limit; i < len(rows); i++ {
		last, shown := rows[limit-1], len(rows[i])-len(terms)
		if slices.Equal(rows[i][shown:], last[shown:]) && !slices.Equal(rows[i], last) {
			tied++
		}
	}
	switch place := map[bool]string{true: "this one", false: "the last one shown"}[limit == 1]; {
	case tied == 1:
		c.caveat("One more row ties with %s.", place)
	case tied == comparedRows:
		c.caveat("Many more rows tie with %s.", place)
	case tied > 1:
		c.caveat("%s more rows tie with %s.", words.Number(tied), place)
	}
}
