// Package explain says in plain words what a query does, from the query itself.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Query lists the tables, filters, figures and order of a query, a sentence for each. The
// tree is nil for a query that could not be read; checked says whether every check finished.
func Query(tree *sqltree.Tree, checked bool) []string {
	if tree == nil {
		return []string{
			"This query is in a form that could not be read here, so it was not checked for common mistakes.",
		}
	}
	e := &explainer{tree: tree, seen: map[*sqltree.Query]bool{}}
	e.tables(tree)
	e.query(tree.Root)
	if !checked {
		e.say("Not every check for common mistakes could be finished on this query.")
	}
	return e.lines
}

type explainer struct {
	tree  *sqltree.Tree
	lines []string
	seen  map[*sqltree.Query]bool
	// several is set if the query reads more than one table, so that a column needs its table's name.
	several bool
	// depth is how deeply the expression that is being worded is nested.
	depth int
}

func (e *explainer) say(format string, args ...any) {
	const maxLength = 400
	e.lines = append(e.lines, words.Clip(fmt.Sprintf(format, args...), maxLength))
}

func things(r *sqltree.Relation) string {
	if r.Table != nil {
		return words.Plural(words.Plain(r.Table.Name))
	}
	if inner := r.Transparent(); inner != nil && len(inner.From) == 1 && inner.From[0].Table != nil {
		return things(inner.From[0])
	}
	return "rows"
}

func (e *explainer) tables(tree *sqltree.Tree) {
	var names []string
	for _, s := range tree.Selects {
		for _, r := range s.From {
			if r.Table != nil && !slices.Contains(names, things(r)) {
				names = append(names, things(r))
			}
		}
	}
	e.several = len(names) > 1
	if len(names) == 0 {
		e.say("Uses none of your tables.")
	} else {
		e.say("Uses %s.", words.List(names, "and"))
	}
}

var combinations = map[string]string{
	"UNION":     "Adds to that, without repeats, what the following gives.",
	"UNION ALL": "Adds to that what the following gives.",
	"INTERSECT": "Keeps of that only what the following gives too.",
	"EXCEPT":    "Takes away from that what the following gives.",
}

func (e *explainer) query(q *sqltree.Query) {
	if e.seen[q] {
		return
	}
	e.seen[q] = true
	for i, s := range q.Selects {
		if i > 0 {
			e.say("%s", combinations[q.Operators[i-1]])
		}
		for _, r := range s.From {
			if r.Query != nil {
				e.query(r.Query)
			}
		}
		e.selection(s)
	}
	if order := e.order(q); order != "" {
		e.say("Sorts by %s.", order)
	}
	if q.Limit != nil && q.Offset != nil {
		e.say("Skips %s and keeps the next %s.", e.phrase(q.Offset), e.phrase(q.Limit))
	} else if q.Limit != nil {
		e.say("Keeps only the first %s.", e.phrase(q.Limit))
	}
}

func (e *explainer) order(q *sqltree.Query) string {
	var terms []string
	for _, order := range q.OrderBy {
		direction := ", lowest first"
		if order.Descending {
			direction = ", highest first"
		}
		terms = append(terms, e.phrase(order.Expr)+direction)
	}
	return strings.Join(terms, ", then by ")
}

func (e *explainer) selection(s *sqltree.Select) {
	for _, match := range s.Matches() {
		a, b := match.A, match.B
		if a.Relation.Start > b.Relation.Start {
			a, b = b, a
		}
		by, kept := words.Plain(a.Text), "only those that match"
		if !strings.EqualFold(a.Text, b.Text) {
			by += " and " + words.Plain(b.Text)
		}
		if b.Relation.Join != sqltree.Inner {
			kept = "those with no match too"
		}
		e.say("Matches %s with %s by %s, keeping %s.", things(a.Relation), things(b.Relation), by, kept)
	}
	if filters := e.filters(s); filters != "" {
		e.say("Takes only rows where %s.", filters)
	} else if len(s.From) > 0 && len(e.seen) == 1 &&
		!slices.ContainsFunc(s.From, func(r *sqltree.Relation) bool { return r.Table == nil }) {
		e.say("Applies no filter.")
	}
	var figures []string
	for _, item := range s.Items {
		if item.Expr.HasAggregate() || item.Expr.Kind == sqltree.Operator || item.Expr.Kind == sqltree.Subquery ||
			item.Expr.Windowed {
			figures = append(figures, e.phrase(item.Expr))
		}
	}
	switch groups := words.List(e.phrases(s.GroupBy), "and"); {
	case len(figures) > 0 && groups != "":
		e.say("Works out %s, for each %s.", words.List(figures, "and"), groups)
	case len(figures) > 0:
		e.say("Works out %s.", words.List(figures, "and"))
	case groups != "":
		e.say("Gives one row for each %s.", groups)
	case s.Distinct:
		e.say("Leaves out repeats.")
	}
	if s.Having != nil {
		e.say("Keeps only those where %s.", e.phrase(s.Having))
	}
}

// filters words the conditions that are not joins.
func (e *explainer) filters(s *sqltree.Select) string {
	matches := s.Matches()
	return strings.Join(e.phrases(slices.DeleteFunc(s.Conditions(), func(condition *sqltree.Expr) bool {
		return slices.ContainsFunc(matches, func(m sqltree.Match) bool { return m.Condition == condition })
	})), " and ")
}
