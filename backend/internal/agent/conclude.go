package agent

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// nothingMatched stands in for the model's words, because models invent rows for an empty result.
const nothingMatched = "Nothing in the data matched this question. If you expected a match, check how names and dates are spelled."

// markers are how a model says that its reply rests on no query.
var markers = map[string]Status{"CANNOT:": CannotAnswer, "ASK:": NeedsClarification, "ABOUT:": Answered}

func cutMarker(text string) (status Status, rest string, found bool) {
	for marker, status := range markers {
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, "*"), marker); found {
			return status, words.Capitalize(strings.TrimLeft(rest, "* \n")), true
		}
	}
	return "", text, false
}

// conclude takes a reply that makes no call as the answer. It declines one that
// speaks of the data without having looked, and asks the model again.
func (r *run) conclude(reply llm.Reply) bool {
	status, text, marked := cutMarker(withoutCode(reply.Text))
	if reply.Truncated {
		text = wholeSentences(text)
	}
	final := r.answer.FinalQuery()
	switch {
	case marked && text != "" && (final == nil || status != Answered):
		r.answer.Close()
		r.answer.Status, r.answer.Text, r.answer.Final = status, text, nil
	case final != nil && final.Empty():
		r.answerWith(nothingMatched)
	case final != nil && text != "":
		r.answerWith(text)
	case final != nil:
		r.answerWith(whatWasFound(final))
	case r.mayGoDirect():
		r.start(true)
		return false
	case !r.reminded:
		r.reminded = true
		r.messages = append(r.messages,
			llm.Message{Role: llm.Assistant, Parts: tagged(llm.Result, reply.Text+"\n")},
			llm.Message{Role: llm.User, Parts: tagged(llm.Words, r.reminder())})
		return false
	default:
		r.giveUp(r.whyNoQuery())
	}
	return true
}

func (r *run) answerWith(text string) {
	r.answer.Status, r.answer.Text = Answered, text
	// A model that was asked to change something may claim to have done so.
	if slices.ContainsFunc(r.answer.Queries, func(q *query.Outcome) bool { return q.Fault == source.Refused }) {
		r.warn("read_only", "The model tried a step that is not allowed here. Your data can only be read, and nothing in it was changed.")
	}
}

func (r *run) warn(kind, message string) {
	r.answer.Warnings = append(r.answer.Warnings, query.Warning{Kind: kind, Message: message})
}

// giveUp ends a question at one of its limits, with what was found or else with why.
func (r *run) giveUp(why *problem.Problem) {
	final := r.answer.FinalQuery()
	if final == nil {
		r.answer.Fail(why)
		return
	}
	r.answerWith(whatWasFound(final))
	r.warn("low_confidence", "The model did not finish. This is the last result that it found, and it may not answer your question.")
}

func (r *run) whyNoQuery() *problem.Problem {
	const nextStep = "Try asking in other words, or choose a more capable model."
	if len(r.answer.Queries) == 0 {
		return problem.New(problem.NoQuery, "The model did not look anything up, so there is no answer to trust. %s", nextStep)
	}
	switch r.answer.Queries[len(r.answer.Queries)-1].Fault {
	case source.Refused:
		return problem.New(problem.NoQuery, "The model tried something other than reading, which is never allowed. Your data is unchanged. Ask a question about it instead.")
	case source.TimedOut:
		return problem.New(problem.OutOfTime, "Looking this up took longer than the %g seconds allowed. Ask about less data, or raise the time limit.", r.Runner.Timeout.Seconds())
	case source.TooLarge:
		return problem.New(problem.NoQuery, "Looking this up needs more memory than is allowed. Ask about less data.")
	}
	return problem.New(problem.NoQuery, "The model could not work out how to look this up. %s", nextStep)
}

// whatWasFound words a result without the model.
func whatWasFound(final *query.Outcome) string {
	switch {
	case final.Empty():
		return nothingMatched
	case final.RowCount == 1 && len(final.Columns) == 1 && !final.Truncated:
		return "The result is " + words.Clip(final.Rows[0][0].String(), maxCellLength) + "."
	}
	return "The result has " + countRows(final) + "."
}

// wholeSentences drops the sentence in which a reply was cut off: it may end in half a number.
func wholeSentences(text string) string {
	return strings.TrimSpace(text[:max(strings.LastIndex(text, ". "), strings.LastIndex(text, "\n"))+1])
}
