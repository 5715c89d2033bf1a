package planner

import (
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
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
	column := slices.IndexFunc(final.Rows[0], func(value source.Value) bool { return value.Kind.IsNumber() })
	return lineage.Of(final.Tree, len(final.Columns))[column].SplitsByGroup()
}
