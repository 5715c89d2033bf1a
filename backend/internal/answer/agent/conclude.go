package agent

import (
	"context"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// markers are how a model says that its reply rests on no rows.
var markers = map[string]Status{"CANNOT:": CannotAnswer, "ASK:": NeedsClarification, "ABOUT:": Answered, "NONE:": ""}

func cutMarker(text string) (status Status, rest string, found bool) {
	for marker, status := range markers {
		if rest, found := strings.CutPrefix(strings.TrimLeft(text, "* \n"), marker); found {
			return status, words.Capitalize(strings.TrimSpace(strings.TrimLeft(rest, "* \n"))), true
		}
	}
	return "", text, false
}

// takeMarked ends the question with a reply that needs no query, if it is one. A number in it that the tables'
// descriptions do not hold is warned of.
func (r *run) takeMarked(ctx context.Context, reply string) (bool, error) {
	status, text, _ := cutMarker(withoutCode(reply))
	if status == Answered && r.mayTalk(text) {
		if faults, err := r.takeTalk(ctx, text); len(faults) == 0 {
			return err == nil, err
		}
	}
	if status == "" || text == "" || status == Answered && r.Answer.Final != nil {
		return false, nil
	}
	checked, err := wording.Check(ctx, text, r.evidenceOfTables())
	if err != nil {
		return false, err
	}
	r.decline(status, checked.Text, nil)
	for _, figure := range checked.Figures {
		if figure.Source == wording.Unverified {
			r.Answer.Figures = append(r.Answer.Figures, figure)
		}
	}
	if untraced := checked.Untraced(); len(untraced) > 0 {
		r.Answer.Warn(UnverifiedNumber, "This reply has "+words.List(untraced, "and")+
			", which was not looked up in the data. Ask for that figure before you rely on it.")
	}
	return true, nil
}

const maxChoices = 6

// decline ends the question with words that rest on no query.
func (r *run) decline(status Status, text string, choices []string) {
	if status == CannotAnswer && r.direct {
		text += " " + r.Runner.Schema.Contents()
	}
	r.Answer.Status, r.Answer.Text, r.Answer.Final, r.Answer.Warnings = status, text, nil, []query.Warning{}
	r.Answer.Choices = append(r.Answer.Choices, choices[:min(len(choices), maxChoices)]...)
}

// conclude takes a reply that makes no call as the answer, and reports whether the question is over. The
// model is asked again if it has not looked at the data, or if its words have a fault.
func (r *run) conclude(ctx context.Context, reply llm.Reply) (bool, error) {
	if r.direct {
		reply.Text = withoutHeader(reply.Text)
	}
	if len(r.Answer.Proposals) > 0 && r.Answer.Final == nil {
		r.decline(Answered, onlyProposed, nil)
		return true, nil
	}
	if taken, err := r.takeMarked(ctx, reply.Text); taken || err != nil {
		return taken, err
	}
	_, text, marked := cutMarker(withoutCode(reply.Text))
	if reply.Truncated {
		text = WholeSentences(text)
	}
	if r.mayTalk(text) {
		faults, err := r.takeTalk(ctx, text)
		if len(faults) == 0 {
			return err == nil, err
		} else if !r.reworded && r.mayCall() {
			r.reworded = true
			r.messages = append(r.messages, r.gate.Exchange(reply.Text, slices.Concat(
				llm.Tagged(llm.Result, strings.Join(faults, " ")),
				llm.Tagged(llm.Words, " Say only what the earlier results show, or call "+queryTool+" now."))...)...)
			return false, nil
		}
	}
	final := r.Answer.FinalQuery()
	switch {
	case final != nil && !r.mayWord():
		r.answerInOwnWords(ctx)
	case final != nil && final.Empty() && r.parts() == nil && (!marked || text == ""):
		r.answerWith(nothingMatched)
	case final != nil && text != "":
		return r.takeWords(ctx, text)
	case final != nil:
		r.answerInOwnWords(ctx)
	case r.mayGoDirect():
		r.start(true)
		return false, nil
	case !r.reminded:
		r.reminded = true
		r.messages = append(r.messages, r.gate.Exchange(
			reply.Text, llm.Tagged(llm.Words, "You have not looked at the data. Call "+queryTool+" now.")...)...)
		return false, nil
	default:
		r.giveUp(ctx, r.whyNoQuery())
	}
	return true, nil
}

func (r *run) answerWith(text string) {
	r.Answer.Status, r.Answer.Text = Answered, text
	// A model that was asked to change something may claim to have done so.
	if slices.ContainsFunc(r.Answer.Queries, func(q *query.Outcome) bool { return q.Fault == source.Refused }) {
		r.Answer.Warn(ReadOnly,
			"The model tried a step that is not allowed here. Your data can only be read, and nothing in it "+
				"was changed.")
	}
}

// finish adds to the answer what the checks made of the query that it rests on.
func (r *run) finish(ctx context.Context) {
	r.finishParts(ctx)
	final := r.Answer.FinalQuery()
	if final == nil {
		return
	}
	r.Answer.Warnings = append(slices.Clone(final.Warnings), r.Answer.Warnings...)
	if page, _ := final.Result.Page(0, 0); page.Notice != "" {
		r.Answer.Warn(verify.Truncated, page.Notice)
	}
	r.Answer.Caveats = append(r.Answer.Caveats, slices.Concat(final.Unchecked, final.Caveats, assumedIn(final.Tree))...)
	r.Answer.Explanation = append(r.explain(ctx, final), r.mends...)
	r.noteDefinitions(final)
	r.Answer.KeepGravest()
}

// stepCountTime is what counting the rows of a query's steps may add to an answer.
const stepCountTime = time.Second

// explain says what a query does. A step whose rows cannot be counted in time goes without its count.
func (r *run) explain(ctx context.Context, outcome *query.Outcome) []string {
	if outcome.Compiled != nil {
		return outcome.Compiled.Explanation
	} else if outcome.Bridge != nil {
		return outcome.Bridge.Pairing.Says()
	}
	ctx, cancel := context.WithTimeout(ctx, stepCountTime)
	defer cancel()
	return explain.Query(outcome.Tree, func(sql string) (int, bool) {
		if outcome.DryRun {
			return 0, false
		}
		rows, err := source.Collect(ctx, r.Runner.Reader(), sql, 1)
		if err != nil {
			return 0, false
		}
		n, counted := rows[0][0].Float()
		return int(n), counted
	})
}

// giveUp ends a question that has reached one of its limits. The user gets the last result if there is
// one, and otherwise the reason.
func (r *run) giveUp(ctx context.Context, why *problem.Problem) {
	switch {
	case r.Answer.Final == nil && len(r.Answer.Proposals) > 0:
		r.decline(Answered, onlyProposed, nil)
		return
	case r.Answer.Final == nil:
		r.Answer.Fail(why)
		return
	}
	r.answerInOwnWords(ctx)
	r.Answer.Warn(LowConfidence,
		"The model did not finish. This is the last result that it found, and it may not answer your question.")
}

func (r *run) whyNoQuery() *problem.Problem {
	const nextStep = "Try asking in other words, or choose a more capable model."
	if len(r.Answer.Queries) == 0 {
		return problem.New(problem.NoQuery,
			"The model did not look anything up, so there is no answer to trust. %s", nextStep)
	}
	switch r.Answer.Queries[len(r.Answer.Queries)-1].Fault {
	case source.Refused:
		return problem.New(problem.NoQuery,
			"The model tried something other than reading, which is never allowed. Your data is unchanged. "+
				"Ask a question about it instead.")
	case source.TimedOut:
		return problem.New(problem.OutOfTime,
			"Looking this up took longer than the %g seconds allowed. Ask about less data, or raise the time limit.",
			r.Runner.Timeout.Seconds())
	case source.TooLarge:
		return problem.New(problem.NoQuery, "Looking this up needs more memory than is allowed. Ask about less data.")
	}
	return problem.New(problem.NoQuery, "The model could not work out how to look this up. %s", nextStep)
}

// WholeSentences drops the sentence in which a reply was cut off: it may end in half a number.
func WholeSentences(text string) string {
	return strings.TrimSpace(text[:max(strings.LastIndex(text, ". "), strings.LastIndex(text, "\n"))+1])
}
