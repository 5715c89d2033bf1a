package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/figures"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// takeWords traces each number in the model's words. It has words with
// a number from nowhere rewritten once, and after that lets them stand with a warning.
func (r *run) takeWords(text string) (done bool) {
	traced := figures.Trace(text, r.evidence())
	var unverified []string
	for _, figure := range traced {
		if figure.Source == figures.Unverified && !slices.Contains(unverified, figure.Text) {
			unverified = append(unverified, figure.Text)
		}
	}
	if len(unverified) == 0 && r.wordsBadly() && !tellsOf(r.answer.FinalQuery(), text, traced) {
		r.answerInOwnWords()
		return true
	}
	listed := words.List(unverified, "and")
	if len(unverified) > 0 && !r.reworded && r.mayCall() {
		r.reworded = true
		r.emit(DraftDiscarded{})
		r.messages = append(r.messages, exchange(text, slices.Concat(tagged(llm.Result, "The result does not show "+listed),
			tagged(llm.Words, ". Answer again in one sentence, using only numbers that the result shows."))...)...)
		return false
	}
	r.answerWith(text)
	if r.answer.Figures = append(r.answer.Figures, traced...); len(unverified) > 0 {
		r.warn(UnverifiedNumber, fmt.Sprintf("The wording has %s, which could not be traced to the data. Rely on the table instead.", listed))
	}
	r.warnOfEarlierQueries(traced)
	return true
}

// tellsOf reports whether a text gives some cell of a result.
func tellsOf(final *query.Outcome, text string, traced []figures.Figure) bool {
	return slices.ContainsFunc(traced, func(figure figures.Figure) bool { return len(figure.Cells) > 0 }) ||
		slices.ContainsFunc(final.Rows[0], func(cell source.Value) bool {
			return cell.Kind == source.Text && strings.Contains(words.Fold(text), words.Fold(cell.Text))
		})
}

// answerInOwnWords words the final result in code.
func (r *run) answerInOwnWords() {
	r.answerWith(whatWasFound(r.answer.FinalQuery()))
	for _, figure := range figures.Trace(r.answer.Text, r.evidence()) {
		if figure.Source != figures.Unverified {
			r.answer.Figures = append(r.answer.Figures, figure)
		}
	}
}

// evidence puts the final result first, and then the others that the model has read.
func (r *run) evidence() figures.Evidence {
	evidence := figures.Evidence{Question: r.asked(), Today: r.Today}
	for _, turn := range r.Earlier {
		evidence.Given = append(evidence.Given, turn.Rows)
	}
	for _, outcome := range r.readResults() {
		table := figures.Table{Columns: outcome.Columns, Rows: outcome.Rows, Total: outcome.RowCount, Tree: outcome.Tree}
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
	return evidence
}

func (r *run) readResults() []*query.Outcome {
	read := []*query.Outcome{r.answer.FinalQuery()}
	for _, outcome := range slices.Backward(r.answer.Queries) {
		if !r.direct && outcome != read[0] && outcome.Error == "" {
			read = append(read, outcome)
		}
	}
	return read
}

// warnOfEarlierQueries keeps the warnings of a query whose figure is used, though the answer rests on a later one.
func (r *run) warnOfEarlierQueries(traced []figures.Figure) {
	read := r.readResults()
	for _, figure := range traced {
		for _, warning := range read[figure.Table].Warnings {
			if !slices.Contains(read[0].Warnings, warning) && !slices.Contains(r.answer.Warnings, warning) {
				r.warn(warning.Kind, warning.Message)
			}
		}
	}
}
