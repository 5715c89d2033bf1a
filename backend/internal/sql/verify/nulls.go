package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// excludedNulls finds rows that a test such as <> or NOT IN leaves out because of a NULL, either in the column
// that it tests or in its list.
func (c *checker) excludedNulls(s *sqltree.Select) {
	for e := range s.Where.All() {
		tested := excluding(e)
		if tested == nil || tested.Kind == sqltree.Row || len(s.From) == 0 || c.isCorrelated(s, e.Span) {
			continue
		}
		subject := c.text(tested)
		if e.Is("IN") && c.listsNull(s, e) {
			c.nullInList(s, e, subject)
			continue
		}
		field, stored := tested.Origin()
		if !stored || field.Column.NotNull || field.IsKey() || tested.Relation == nil ||
			tested.Relation.Join == sqltree.Left || e.Query != nil && !c.feedsTotal(s) {
			continue
		}
		fix := replace(e, "("+c.text(e)+" OR "+subject+" IS NULL)")
		if n := c.gained(s, fix); n > 0 && c.changesResult(fix...) {
			c.report(Finding{
				Kind: DroppedRows,
				Message: fmt.Sprintf("This leaves out %s with no %s, along with those that were meant to be excluded.",
					words.Count(n, thing(tested.Definition().Relation)), plainName(field)),
				Advice: fmt.Sprintf("%s also drops the rows where %s is NULL. Add OR %[2]s IS NULL if they should "+
					"count.",
					c.text(e), subject),
				Fix: fix,
			})
		}
	}
}

// excluding returns what a condition tests, if it rules some values out. It returns nil for one that rules out an
// empty value, since NULL is then meant too.
func excluding(e *sqltree.Expr) *sqltree.Expr {
	if e.Is("NOT") && e.Args[0].Is("=", "IN", "LIKE") && !e.Args[0].Not && e.Args[0].Query == nil {
		e = e.Args[0]
	} else if !e.Is("<>") && (!e.Is("IN", "LIKE", "ILIKE") || !e.Not) {
		return nil
	}
	if !e.Is("IN") && !e.Args[1].IsLiteral() && e.Args[1].Kind != sqltree.Constant ||
		slices.ContainsFunc(e.Args[1:], func(value *sqltree.Expr) bool {
			return value.IsLiteral() && slices.Contains(emptyValues, words.Fold(value.Text))
		}) {
		return nil
	}
	tested := e.Args[0]
	for tested.Is("LOWER", "UPPER", "TRIM") && len(tested.Args) == 1 {
		tested = tested.Args[0]
	}
	return tested
}

var emptyValues = []string{"", "0", "null", "n a", "na", "none", "unknown"}

func (c *checker) nullInList(s *sqltree.Select, in *sqltree.Expr, subject string) {
	fix := replace(in, subject+" NOT IN ("+c.listWithoutNulls(in)+")")
	if n := c.gained(s, fix); n > 0 {
		c.report(Finding{
			Kind: DroppedRows,
			Message: fmt.Sprintf("This misses %s: the list that they were compared with has an empty entry, "+
				"which makes every “is not in” test fail.", words.Count(n, thing(s.From[0]))),
			Advice: "NOT IN is never true when its list holds a NULL. Use NOT EXISTS, or leave NULLs out of the list.",
			Fix:    fix,
		})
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
