package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// takeWords traces each number in the model's words. If one cannot be traced, the model may rewrite them
// once. After that they stand, with a warning.
func (r *run) takeWords(text string) (done bool) {
	traced := wording.Trace(text, r.evidence())
	unverified := wording.Untraced(traced)
	if len(unverified) == 0 && r.wordsBadly() && !tellsOf(r.Answer.FinalQuery(), text, traced) {
		r.answerInOwnWords()
		return true
	}
	listed := words.List(unverified, "and")
	if len(unverified) > 0 && !r.reworded && r.mayCall() {
		r.reworded = true
		r.Emit(DraftDiscarded{})
		r.messages = append(r.messages,
			r.gate.Exchange(text, slices.Concat(llm.Tagged(llm.Result, "The result does not show "+listed),
				llm.Tagged(llm.Words,
					". Answer again in one sentence, using only numbers that the result shows."))...)...)
		return false
	}
	r.answerWith(text)
	if r.Answer.Figures = append(r.Answer.Figures, traced...); len(unverified) > 0 {
		r.Answer.Warn(UnverifiedNumber, fmt.Sprintf(
			"The wording has %s, which could not be traced to the data. Rely on the table instead.", listed))
	}
	r.warnOfEarlierQueries(traced)
	return true
}

// tellsOf reports whether a text gives some cell of a result.
func tellsOf(final *query.Outcome, text string, traced []wording.Figure) bool {
	return slices.ContainsFunc(traced, func(figure wording.Figure) bool { return len(figure.Cells) > 0 }) ||
		slices.ContainsFunc(final.Rows[0], func(cell source.Value) bool {
			return cell.Kind == source.Text && strings.Contains(words.Fold(text), words.Fold(cell.Text))
		})
}

// answerInOwnWords words the final result in code.
func (r *run) answerInOwnWords() {
	r.answerWith(whatWasFound(r.Answer.FinalQuery()))
	for _, figure := range wording.Trace(r.Answer.Text, r.evidence()) {
		if figure.Source != wording.Unverified {
			r.Answer.Figures = append(r.Answer.Figures, figure)
		}
	}
}

// evidence puts the final result first, and then the others that the model has read.
func (r *run) evidence() wording.Evidence {
	evidence := wording.Evidence{Question: r.asked(), Today: r.Today}
	for _, turn := range r.Earlier {
		evidence.Given = append(evidence.Given, turn.Rows)
	}
	for _, outcome := range r.readResults() {
		AddEvidence(&evidence, outcome)
	}
	for _, summary := range r.statistics {
		for _, column := range summary.Columns {
			evidence.Statistics = append(evidence.Statistics, column.Numbers()...)
			evidence.Given = append(evidence.Given, column.String())
		}
	}
	return evidence
}

// AddEvidence lets a text draw on a query's result, and on what the user is told of it.
func AddEvidence(evidence *wording.Evidence, outcome *query.Outcome) {
	table := wording.Table{Columns: outcome.Columns, Rows: outcome.Rows, Total: outcome.RowCount, Tree: outcome.Tree}
	if page, err := outcome.Result.Page(0, 0); outcome.Truncated {
		if table.Partial, table.Total = true, 0; err == nil && page.Whole() {
			table.Total = page.Total
		}
	}
	evidence.Tables = append(evidence.Tables, table)
	evidence.Given = append(evidence.Given, outcome.Caveats...)
	for _, warning := range outcome.Warnings {
		evidence.Given = append(evidence.Given, warning.Message)
	}
}

func (r *run) readResults() []*query.Outcome {
	read := []*query.Outcome{r.Answer.FinalQuery()}
	for _, outcome := range slices.Backward(r.Answer.Queries) {
		if !r.direct && outcome != read[0] && outcome.Error == "" {
			read = append(read, outcome)
		}
	}
	return read
}

// warnOfEarlierQueries keeps the warnings of a query whose figure is used, though the answer rests on a later one.
func (r *run) warnOfEarlierQueries(traced []wording.Figure) {
	read := r.readResults()
	for _, figure := range traced {
		for _, warning := range read[figure.Table].Warnings {
			if !slices.Contains(read[0].Warnings, warning) && !slices.Contains(r.Answer.Warnings, warning) {
				r.Answer.Warn(warning.Kind, warning.Message)
			}
		}
	}
}
