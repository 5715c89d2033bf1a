package explain

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Counter runs a query that gives one count. It reports false if it could not.
type Counter func(sql string) (int, bool)

// findSteps numbers the queries whose rows another reads, each after those that it reads itself.
func (e *explainer) findSteps(q *sqltree.Query) {
	if e.seen[q] {
		return
	}
	e.seen[q] = true
	for _, s := range e.tree.Selects {
		for _, r := range s.From {
			if q.Holds(s.Span) && r.Query != nil && !r.Recursive && !isDefinedIn(q, s) {
				e.findSteps(r.Query)
			}
		}
	}
	e.steps = append(e.steps, q)
}

// isDefinedIn reports whether a select is part of a query's WITH clause, which the query may never read.
func isDefinedIn(q *sqltree.Query, s *sqltree.Select) bool {
	return slices.ContainsFunc(q.With, func(cte *sqltree.CTE) bool { return cte.Holds(s.Span) })
}

// step says in one sentence what a query does, and how many rows it gives.
func (e *explainer) step(q *sqltree.Query, count Counter) {
	var sentence string
	for i, s := range q.Selects {
		if i > 0 {
			sentence += "; then " + stepCombinations[q.Operators[i-1]] + " what it gets when it "
		}
		sentence += words.List(e.actions(s), "and")
	}
	if order := e.order(q); order != "" {
		sentence += ", sorted by " + order
	}
	if q.Limit != nil {
		sentence += ", and keeps only " + e.phrase(q.Limit)
	}
	sentence = words.Clip(sentence, maxLength)
	sql := e.tree.With(q, nil) + "SELECT count(*) FROM (" +
		e.tree.Text(sqltree.Span{Start: q.Selects[0].Start, End: q.End}) + "\n) AS step"
	if len(e.tree.Uses(q.Span)) == 0 {
		if n, counted := count(sql); counted {
			sentence += " (" + words.Count(n, "row") + ")"
		}
	}
	e.lines = append(e.lines, fmt.Sprintf("Step %d %s.", slices.Index(e.steps, q)+1, sentence))
}

var stepCombinations = map[string]string{
	"UNION": "adds, without repeats,", "UNION ALL": "adds", "INTERSECT": "keeps only", "EXCEPT": "takes away",
}

func (e *explainer) actions(s *sqltree.Select) (actions []string) {
	e.several = len(s.Tables()) > 1
	var taken string
	for i, r := range s.From {
		switch {
		case i == 0:
			taken = "takes " + e.things(r)
		case r.Join == sqltree.Inner:
			taken += " matched with " + e.things(r)
		default:
			taken += " with any matching " + e.things(r)
		}
	}
	if filters := e.filters(s); filters != "" {
		taken += " where " + filters
	}
	if taken != "" {
		actions = append(actions, taken)
	}
	if work := e.work(s); work != "" {
		actions = append(actions, work)
	}
	if s.Having != nil {
		actions = append(actions, "keeps those where "+e.phrase(s.Having))
	}
	if len(actions) == 0 {
		return []string{"starts from fixed values"}
	}
	return actions
}

// isTelling reports whether a name that a query made up means something to a reader, as "revenue" does and "r" does
// not.
func isTelling(name string) bool { return len(name) > 3 && !strings.ContainsAny(name, "0123456789") }
