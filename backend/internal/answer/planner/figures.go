package planner

import (
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// groups reads a result that has exactly one number in each row. The row's other cells make its label.
func (f *Finding) groups() (labels []string, figures map[string]float64, ok bool) {
	final := f.FinalQuery()
	if f.Status != agent.Answered || final == nil || final.Truncated || final.DryRun || final.Empty() {
		return nil, nil, false
	}
	figures = map[string]float64{}
	for _, row := range final.Rows {
		var texts []string
		var numbers []float64
		for _, value := range row {
			if number, isNumber := value.Float(); isNumber {
				numbers = append(numbers, number)
			} else if value.Kind == source.Null {
				texts = append(texts, "(none)")
			} else {
				texts = append(texts, words.Clip(strings.Join(strings.Fields(value.String()), " "), 60))
			}
		}
		label := strings.Join(texts, " ")
		if _, repeated := figures[label]; repeated || len(numbers) != 1 || math.Abs(numbers[0]) > 1<<53 {
			return nil, nil, false
		}
		labels, figures[label] = append(labels, label), numbers[0]
	}
	return labels, figures, true
}

// figure is the finding's result, if that is one number.
func (f *Finding) figure() (float64, bool) {
	labels, figures, ok := f.groups()
	if !ok || len(labels) != 1 {
		return 0, false
	}
	return figures[labels[0]], true
}

// isGrouped reports whether the finding's result has one figure for each named group.
func (f *Finding) isGrouped() bool {
	labels, _, ok := f.groups()
	return ok && !slices.Contains(labels, "")
}

// isEmpty reports whether the finding's query ran, and gave no rows or only NULL.
func (f *Finding) isEmpty() bool {
	return f.Status == agent.Answered && f.Final != nil && f.FinalQuery().Empty()
}

// addsUp reports whether the finding's query shows its figure to be a total or a count, which groups can
// share out between them. It is false for an average or a rate, and for a query that could not be read.
// The finding must be one whose groups can be read.
func (f *Finding) addsUp() bool {
	final := f.FinalQuery()
	if final.Tree == nil {
		return false
	}
	column := slices.IndexFunc(final.Rows[0], func(value source.Value) bool { return value.Kind.IsNumber() })
	return columnAddsUp(final.Tree.Root, column, map[*sqltree.Expr]bool{})
}

func columnAddsUp(query *sqltree.Query, column int, known map[*sqltree.Expr]bool) bool {
	if len(query.Selects) != 1 {
		return false
	}
	items := query.Selects[0].Items
	return column < len(items) && isAdditive(items[column].Expr, known)
}

// isAdditive reports whether an expression is a sum or a count, or is made of those in a way that still
// adds up: by adding, subtracting, rounding or scaling. It keeps its results in known, because CTEs that
// each use the one before twice have exponentially many paths.
func isAdditive(e *sqltree.Expr, known map[*sqltree.Expr]bool) (additive bool) {
	e = e.Definition()
	if additive, seen := known[e]; seen {
		return additive
	}
	known[e] = false
	defer func() { known[e] = additive }()
	isNumber := func(i int) bool { return len(e.Args) == 2 && e.Args[i].Kind == sqltree.Number }
	switch {
	case e.Is("SUM", "TOTAL", "COUNT", "COUNT_IF"):
		return !e.Windowed
	case e.Kind == sqltree.Subquery:
		return columnAddsUp(e.Query, 0, known)
	case e.Is("+", "-"):
		return !slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool { return !isAdditive(arg, known) })
	case e.Is("*") && isNumber(0):
		return isAdditive(e.Args[1], known)
	case e.Is("*", "/") && isNumber(1), e.Is("ROUND", "COALESCE", "IFNULL"), e.Kind == sqltree.Cast:
		return len(e.Args) > 0 && isAdditive(e.Args[0], known)
	}
	return false
}
