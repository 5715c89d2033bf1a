package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/words"
)

// report tells a model that calls tools how a query went, and what the checks made of it.
func (r *run) report(outcome *query.Outcome) []llm.Part {
	if outcome.Error != "" {
		return append(tagged(llm.Result, "The query failed: "+outcome.Error), tagged(llm.Words, "\nWrite a corrected query.")...)
	}
	parts := tagged(llm.Result, "Result: "+describeResult(outcome, r.resultBudget()))
	if len(outcome.Caveats) > 0 {
		parts = append(parts, tagged(llm.Result, "The user is also told: "+strings.Join(outcome.Caveats, " ")+"\n")...)
	}
	if len(outcome.Findings) > 0 {
		parts = slices.Concat(parts, tagged(llm.Result, "A check found: "+advice(outcome)),
			tagged(llm.Words, "\nIf that is a mistake, run a corrected query. If you answer from this result, the user is warned."))
	}
	if outcome.Empty() {
		parts = append(parts, tagged(llm.Words, "\nIf it is true that nothing matches, begin your reply with NONE: and say so.")...)
	}
	return parts
}

func advice(outcome *query.Outcome) string {
	var all []string
	for _, finding := range outcome.Findings {
		all = append(all, finding.Advice)
	}
	return strings.Join(all, " ")
}

const maxCellLength = 200

// describeResult writes as many rows as fit a budget of tokens, and says when there are more.
func describeResult(outcome *query.Outcome, budget int) string {
	if len(outcome.Rows) == 0 {
		return "no rows.\n"
	}
	oneLine := strings.NewReplacer("\n", " ", "\r", " ", "|", "¦")
	line := func(cells []string) string {
		for i, cell := range cells {
			cells[i] = oneLine.Replace(words.Clip(cell, maxCellLength))
		}
		return words.Clip(strings.Join(cells, " | "), max(2*budget, 2*maxCellLength)) + "\n"
	}
	var table strings.Builder
	table.WriteString(line(slices.Clone(outcome.Columns)))
	shown := 0
	for _, row := range outcome.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = value.String()
		}
		next := line(cells)
		if shown > 0 && llm.EstimateTokens(table.String()+next) > budget {
			break
		}
		table.WriteString(next)
		shown++
	}
	if shown < len(outcome.Rows) || outcome.Truncated {
		return fmt.Sprintf("%s, of which only the first %d are shown here.\n%s", countRows(outcome), shown, &table)
	}
	if shown == 1 { // A small model would take "1 row" for the answer.
		return "\n" + table.String()
	}
	return fmt.Sprintf("%s.\n%s", countRows(outcome), &table)
}

// countRows words the size of a query's whole result.
func countRows(outcome *query.Outcome) string {
	page, err := outcome.Result.Page(0, 0)
	switch {
	case !outcome.Truncated:
		return words.Count(outcome.RowCount, "row")
	case err == nil && page.Whole():
		return words.Count(page.Total, "row")
	}
	return "at least " + words.Count(max(page.Total, outcome.RowCount), "row")
}
