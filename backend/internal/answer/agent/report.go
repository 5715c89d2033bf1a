package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/stats"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// report tells a model that calls tools how a query went, and what the checks made of it.
func (r *run) report(ctx context.Context, outcome *query.Outcome) []llm.Part {
	if outcome.Error != "" {
		return append(failure(outcome), llm.Part{Text: "\nWrite a corrected query."})
	}
	parts := llm.Tagged(llm.Result, "Result: "+r.readResult(ctx, outcome))
	if told := slices.Concat(outcome.LeftOut, outcome.Caveats); len(told) > 0 {
		parts = append(parts, llm.Tagged(llm.Result, "The user is also told: "+strings.Join(told, " ")+"\n")...)
	}
	if len(outcome.Advice) > 0 {
		parts = append(parts, llm.Tagged(llm.Result,
			"If that is not what was asked, run a corrected query: "+strings.Join(outcome.Advice, " ")+"\n")...)
	}
	if len(outcome.Findings) > 0 {
		parts = slices.Concat(parts, llm.Tagged(llm.Words, "A check found: "), advice(outcome),
			llm.Tagged(llm.Words,
				"\nIf that is a mistake, run a corrected query. If you answer from this result, the user is warned."))
	}
	if outcome.Empty() {
		parts = append(parts,
			llm.Tagged(llm.Result, "\nIf it is true that nothing matches, begin your reply with NONE: and say so.")...)
	}
	return parts
}

func failure(outcome *query.Outcome) []llm.Part {
	const failed = "The query failed: "
	return []llm.Part{{Tag: llm.Result, Text: failed + outcome.Error, Instead: failed + outcome.ErrorWithoutData()}}
}

func advice(outcome *query.Outcome) (parts []llm.Part) {
	for i, finding := range outcome.Findings {
		part := llm.Part{
			Tag: llm.Result, Text: finding.Advice, Instead: "A likely mistake of the kind " + finding.Kind + ".",
		}
		if finding.Kind == verify.UnknownValue {
			part.Tag = llm.Sample
		}
		if i > 0 {
			parts = append(parts, llm.Part{Text: " "})
		}
		parts = append(parts, part)
	}
	return parts
}

// gist sums up a tool's result, for when the context is nearly full. The outcome is nil unless the tool ran a query.
func gist(outcome *query.Outcome) []llm.Part {
	const shortened = "(Shortened to save room.) "
	switch {
	case outcome == nil:
		return llm.Tagged(llm.Words, shortened+"This was looked up.")
	case outcome.Error != "":
		return llm.Tagged(llm.Words, shortened+"This query failed.")
	}
	return []llm.Part{
		{
			Tag: llm.Result, Text: shortened + "Result: " + DescribeResult(outcome, 40),
			Instead: shortened + "This query ran.",
		},
	}
}

const statisticsTime = 2 * time.Second

// readResult is a result as the model reads it: its first rows and, if there are more, statistics of them all.
func (r *run) readResult(ctx context.Context, outcome *query.Outcome) string {
	text, whole := describeRows(outcome, r.resultBudget())
	if whole || !r.mayWord() {
		return text
	}
	ctx, cancel := context.WithTimeout(ctx, statisticsTime)
	defer cancel()
	summary, err := stats.Of(ctx, outcome.Result)
	if err != nil || !summary.Whole {
		return text
	}
	var lines string
	for _, column := range summary.Columns {
		if line := column.String() + "\n"; words.ModelTokens(lines+line) <= max(r.resultBudget()/2, 200) {
			lines += line
		}
	}
	r.statistics = append(r.statistics, summary)
	return text + "Statistics of all rows:\n" + lines
}

const maxCellLength = 200

// DescribeResult writes as many rows as fit a budget of tokens, and says when there are more.
func DescribeResult(outcome *query.Outcome, budget int) string {
	text, _ := describeRows(outcome, budget)
	return text
}

func describeRows(outcome *query.Outcome, budget int) (text string, whole bool) {
	switch {
	case outcome.DryRun:
		return "not run.\n", true
	case len(outcome.Rows) == 0:
		return "no rows.\n", true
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
		if shown > 0 && words.ModelTokens(table.String()+next) > budget {
			break
		}
		table.WriteString(next)
		shown++
	}
	if shown < len(outcome.Rows) || outcome.Truncated {
		return fmt.Sprintf("%s, of which only the first %d are shown here.\n%s", countRows(outcome), shown, &table),
			false
	}
	// A single row is not counted, because a small model would take "1 row" for the answer.
	if shown == 1 {
		return "\n" + table.String(), true
	}
	return fmt.Sprintf("%s.\n%s", countRows(outcome), &table), true
}

// countRows words the size of a query's whole result.
func countRows(outcome *query.Outcome) string {
	if !outcome.Truncated || outcome.Result == nil && outcome.RowCount > len(outcome.Rows) {
		return words.Count(outcome.RowCount, "row")
	} else if outcome.Result == nil {
		return "at least " + words.Count(outcome.RowCount, "row")
	}
	page, err := outcome.Result.Page(0, 0)
	if err == nil && page.Whole() {
		return words.Count(page.Total, "row")
	}
	return "at least " + words.Count(max(page.Total, outcome.RowCount), "row")
}
