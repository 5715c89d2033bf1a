// Package explain says in plain words what a query does, from the query itself.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

const maxLength = 400

// Query lists the tables, filters, figures and order of a query, a sentence for each. A query of several steps gets
// a sentence for each step instead, with its count of rows. The tree is nil for a query that could not be read.
func Query(tree *sqltree.Tree, count Counter) []string {
	if tree == nil {
		return []string{"This query is in a form that could not be put into words."}
	}
	e := &explainer{tree: tree, seen: map[*sqltree.Query]bool{}}
	e.tables(tree)
	if e.findSteps(tree.Root); len(e.steps) == 1 {
		e.query(tree.Root)
		return e.lines
	}
	for _, q := range e.steps {
		e.step(q, count)
	}
	return e.lines
}

// Scope words the filters of a query that is a single select, or returns "".
func Scope(tree *sqltree.Tree) string {
	if tree == nil || len(tree.Selects) != 1 {
		return ""
	}
	return (&explainer{tree: tree}).filters(tree.Selects[0])
}

// Phrase words one expression of a query.
func Phrase(tree *sqltree.Tree, x *sqltree.Expr) string { return (&explainer{tree: tree}).phrase(x) }

type explainer struct {
	tree  *sqltree.Tree
	lines []string
	steps []*sqltree.Query
	seen  map[*sqltree.Query]bool
	// several is set if more than one table is read, so that a column needs its table's name.
	several bool
	// depth is how deeply the expression that is being worded is nested.
	depth int
}

func (e *explainer) say(format string, args ...any) {
	e.lines = append(e.lines, words.Clip(fmt.Sprintf(format, args...), maxLength))
}

func (e *explainer) things(r *sqltree.Relation) string {
	if r.Table != nil {
		return words.Plural(words.Plain(r.Table.Name))
	}
	if at := slices.Index(e.steps, r.Query); at >= 0 {
		return fmt.Sprint("rows of step ", at+1)
	}
	return "rows"
}

func (e *explainer) tables(tree *sqltree.Tree) {
	var names []string
	for _, s := range tree.Selects {
		for _, r := range s.From {
			if r.Table != nil && !slices.Contains(names, e.things(r)) {
				names = append(names, e.things(r))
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
	for i, s := range q.Selects {
		if i > 0 {
			e.say("%s", combinations[q.Operators[i-1]])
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
		e.say("Matches %s with %s by %s, keeping %s.", e.things(a.Relation), e.things(b.Relation), by, kept)
	}
	if filters := e.filters(s); filters != "" {
		e.say("Takes only rows where %s.", filters)
	} else if len(s.Tables()) > 0 {
		e.say("Applies no filter.")
	}
	if work := e.work(s); work != "" {
		e.say("%s.", words.Capitalize(work))
	}
	if s.Having != nil {
		e.say("Keeps only those where %s.", e.phrase(s.Having))
	}
}

// work words what a select works out, and for which groups. It is empty for one that only passes rows on.
func (e *explainer) work(s *sqltree.Select) string {
	var figures []string
	for _, item := range s.Items {
		if item.Expr.HasAggregate() || item.Expr.Kind == sqltree.Operator || item.Expr.Kind == sqltree.Subquery ||
			item.Expr.Has(func(part *sqltree.Expr) bool { return part.Windowed || part.Is("/") }) {
			figure := e.phrase(item.Expr)
			if len(e.steps) > 1 && isTelling(item.Alias) {
				figure = words.Plain(item.Alias) + " as " + figure
			}
			figures = append(figures, figure)
		}
	}
	switch groups := words.List(e.phrases(s.GroupBy), "and"); {
	case len(figures) > 0 && groups != "":
		return "works out " + words.List(figures, "and") + ", for each " + groups
	case len(figures) > 0:
		return "works out " + words.List(figures, "and")
	case groups != "":
		return "gives one row for each " + groups
	case s.Distinct:
		return "leaves out repeats"
	}
	return ""
}

// filters words the conditions that are not joins.
func (e *explainer) filters(s *sqltree.Select) string {
	return strings.Join(e.phrases(s.Filters()), " and ")
}
