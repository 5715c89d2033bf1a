package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// nothingMatched stands in for the model's words, because models invent rows for an empty result.
const nothingMatched = "Nothing in the data matched this question. If you expected a match, check how names and " +
	"dates are spelled."

const (
	maxListedRows    = 5
	maxListedColumns = 3
	maxListedLength  = 60
)

// whatWasFound words a result without the model.
func whatWasFound(final *query.Outcome) string {
	size := "The result has " + countRows(final)
	switch {
	case final.DryRun:
		return "This is a dry run: the query only reads and fits the tables, and it was not run."
	case final.Empty():
		return nothingMatched
	case final.Truncated || len(final.Columns) > maxListedColumns:
		return size + "."
	case final.RowCount == 1:
		return "The result is " + nameRow(final.Rows[0]) + "."
	case final.RowCount <= maxListedRows:
		var named []string
		for _, row := range final.Rows {
			named = append(named, nameRow(row))
		}
		return size + ": " + words.List(named, "and") + "."
	}
	if top, ok := highestRow(final); ok {
		return size + ". The highest is " + nameRow(top) + "."
	}
	return size + "."
}

// nameRow puts a row's texts first and its numbers in brackets: Ann Lee (49.62).
func nameRow(row []source.Value) string {
	var texts, numbers []string
	for _, value := range row {
		switch f, isNumber := value.Float(); {
		case !isNumber:
			texts = append(texts, words.Clip(strings.Join(strings.Fields(value.String()), " "), maxListedLength))
		case value.Kind.IsFraction() && math.Abs(f) >= 1:
			numbers = append(numbers, strings.TrimSuffix(strconv.FormatFloat(f, 'f', 2, 64), ".00"))
		default:
			numbers = append(numbers, value.String())
		}
	}
	if len(texts) == 0 && len(numbers) > 1 {
		texts, numbers = numbers[:1], numbers[1:]
	}
	if len(texts) == 0 || len(numbers) == 0 {
		return strings.Join(slices.Concat(texts, numbers), " ")
	}
	return fmt.Sprintf("%s (%s)", strings.Join(texts, " "), strings.Join(numbers, ", "))
}

// highestRow finds the row that leads alone, in a result with one figure for each group.
func highestRow(final *query.Outcome) ([]source.Value, bool) {
	if final.Tree == nil || len(final.Tree.Root.Selects[0].Items) != len(final.Columns) {
		return nil, false
	}
	var figures []int
	for column, item := range final.Tree.Root.Selects[0].Items {
		if item.Expr.HasAggregate() {
			figures = append(figures, column)
		}
	}
	if len(figures) != 1 {
		return nil, false
	}
	figure := func(row []source.Value) float64 {
		if f, isNumber := row[figures[0]].Float(); isNumber {
			return f
		}
		return math.Inf(-1)
	}
	ranked := slices.SortedFunc(slices.Values(final.Rows), func(a, b []source.Value) int {
		return cmp.Compare(figure(b), figure(a))
	})
	return ranked[0], figure(ranked[0]) > figure(ranked[1])
}
