package agent

import (
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// nothingMatched stands in for the model's words, because models invent rows for an empty result.
const nothingMatched = "Nothing in the data matched this question. If you expected a match, check how names and " +
	"dates are spelled."

// wordedByCode is the caveat on a text that stands in for one of the model's.
const wordedByCode = "The model’s own wording did not agree with the data, so the app worded this itself."

// takeWords fills in the model's words and checks them. If they have a fault, the model may rewrite them once.
// After that, code words the answer.
func (r *run) takeWords(ctx context.Context, text string) (done bool, err error) {
	checked, err := wording.Check(ctx, text, r.evidence())
	switch {
	case err != nil:
		return false, err
	case len(checked.Faults) > 0 && !r.reworded && r.mayCall():
		r.reworded = true
		r.Emit(DraftDiscarded{})
		r.messages = append(r.messages, r.gate.Exchange(text, slices.Concat(
			llm.Tagged(llm.Result, strings.Join(checked.Faults, " ")),
			llm.Tagged(llm.Words, " Answer again, and say only what the result shows."))...)...)
		return false, nil
	case len(checked.Faults) > 0:
		r.answerInOwnWords(ctx)
		r.Answer.Caveats = append(r.Answer.Caveats, wordedByCode)
	case r.wordsBadly() && !tellsOf(r.Answer.FinalQuery(), checked):
		r.answerInOwnWords(ctx)
	default:
		r.answerWith(checked.Text)
		r.Answer.Figures = checked.Figures
		r.noteCited(checked.Figures)
	}
	return true, nil
}

// tellsOf reports whether a text gives some cell of a result.
func tellsOf(final *query.Outcome, checked wording.Checked) bool {
	return slices.ContainsFunc(checked.Figures, func(figure wording.Figure) bool { return len(figure.Cells) > 0 }) ||
		slices.ContainsFunc(final.Rows[0], func(cell source.Value) bool {
			return cell.Kind == source.Text && strings.Contains(words.Fold(checked.Text), words.Fold(cell.Text))
		})
}

// answerInOwnWords words the final result in code.
func (r *run) answerInOwnWords(ctx context.Context) {
	switch final := r.Answer.FinalQuery(); {
	case r.parts() != nil && !final.DryRun:
		r.answerWith(r.describeParts(ctx))
	case final.DryRun:
		r.answerWith("This is a dry run: the query only reads and fits the tables, and it was not run.")
	case final.Empty():
		r.answerWith(nothingMatched)
	default:
		described := wording.Describe(ctx, TableOf(final))
		r.answerWith(described.Text)
		r.Answer.Figures = described.Figures
	}
}
