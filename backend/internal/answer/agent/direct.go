package agent

import (
	"cmp"
	"context"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

const (
	exampleCount = 3
	// maxCandidates is how many queries that ran are weighed against each other.
	maxCandidates = 3
	// maxSurprise is the most that a small model's first query may have, for it to be trusted alone.
	maxSurprise = 5.5
)

// search finds the query of direct mode. It takes the first attempt that nothing speaks against,
// or else the best of a few. Unless it is done, it leaves the conversation ready for the wording.
func (r *run) search(ctx context.Context) (done bool, err error) {
	var attempts, ran []*attempt
	for len(attempts) <= r.Limits.Retries && r.repeats <= maxRepeats && len(ran) < maxCandidates && r.mayCall() {
		request := r.nextRequest(attempts)
		sql, reply, err := r.askForSQL(ctx, request, len(attempts) == 0)
		if err != nil {
			if len(ran) > 0 {
				r.choose(ran)
			}
			return false, err
		}
		if sql == "" {
			if len(ran) == 0 && r.takeMarked(reply.Text) {
				return true, nil
			}
			break
		}
		r.hesitated = r.hesitated || request.Scored && reply.Surprise > maxSurprise
		if _, repeated := r.made[sqlKey(sql)]; repeated {
			r.repeats++
		}
		tried, err := r.try(ctx, request.Messages, sql, reply.Truncated)
		if err != nil {
			return false, err
		}
		if attempts = append(attempts, tried); tried.Error == "" {
			ran = append(ran, tried)
			if settled := tried.flaws() == 0 && (!r.hesitated || len(ran) > 1); settled || r.callsLeft() <= 2 {
				break
			}
		}
	}
	if len(ran) == 0 {
		r.giveUp(r.whyNoQuery())
		return true, nil
	}
	best := r.choose(ran)
	if best.Empty() || !r.mayWord() || best.RowCount > 1 && r.wordsBadly() {
		r.answerInOwnWords()
		return true, nil
	}
	r.messages = best.replayed(slices.Concat(
		llm.Tagged(llm.Result, "Result: "+r.readResult(ctx, best.Outcome)),
		llm.Tagged(llm.Words,
			"\nUsing only this result, answer in one short, plain sentence in the language of the question, "+
				"with no SQL: "+r.Text))...)
	return false, nil
}

// mayWord reports whether there is a result that the model may see.
func (r *run) mayWord() bool { return !r.gate.IsBlind() && !r.Runner.DryRun }

// wordsBadly reports whether code words a result better than the model: a small one invents figures for a list.
func (r *run) wordsBadly() bool { return r.direct && r.gate.IsSmall() && words.IsEnglish(r.Text) }

// askForSQL returns the query in the model's reply, if any. With insist, a reply that has none is asked for again.
func (r *run) askForSQL(
	ctx context.Context, request llm.Request, insist bool,
) (sql string, reply llm.Reply, err error) {
	if reply, err = r.consult(ctx, request); err != nil {
		return "", reply, err
	}
	if call, found := callInText(reply.Text); found && call.Name == queryTool {
		return sqlArgument(call), reply, nil
	}
	if _, _, marked := cutMarker(reply.Text); marked || !insist || !r.mayCall() {
		return "", reply, nil
	}
	request.Messages = append(request.Messages,
		r.gate.Exchange(reply.Text, llm.Tagged(llm.Words, "Reply with the SQL query alone.")...)...)
	return r.askForSQL(ctx, request, false)
}

// nextRequest alternates between having the last attempt repaired and asking afresh,
// because a small model that is shown its own query often just repeats it.
func (r *run) nextRequest(attempts []*attempt) llm.Request {
	if len(attempts) == 0 {
		return llm.Request{Messages: r.opening(r.examples()), Scored: r.gate.IsSmall()}
	}
	last := attempts[len(attempts)-1]
	complaint := advice(last.Outcome)
	if last.Error != "" {
		complaint = failure(last.Outcome)
	}
	if len(complaint) > 0 && (len(attempts) == 1 || !r.gate.IsSmall()) {
		return llm.Request{
			Messages: last.replayed(append(complaint, llm.Part{Text: "\nWrite a corrected query for: " + r.Text})...),
		}
	}
	return llm.Request{Messages: r.opening(r.examples()), Varied: len(attempts)}
}

// choose rests the answer on the attempt with the fewest flaws, and says so if it is unsure.
func (r *run) choose(ran []*attempt) *attempt {
	support := func(a *attempt) (count int) {
		for _, other := range ran {
			if (other == a || other.Outcome != a.Outcome) && sameRows(a.Rows, other.Rows) {
				count++
			}
		}
		return count
	}
	best := slices.MinFunc(ran, func(a, b *attempt) int { return cmp.Or(a.flaws()-b.flaws(), support(b)-support(a)) })
	r.restOn(best)
	switch {
	case len(best.doubts) > 0:
		r.Answer.Warn(LowConfidence, "This may not answer your question: "+best.doubts[0].Message+".")
	case best.mended.Guesses() > 0 && support(best) < 2:
		r.Answer.Warn(LowConfidence, "This answer is unsure: the model’s query needed much repair.")
	case r.gate.IsSmall() && best != ran[0] && support(best) < 2:
		r.Answer.Warn(LowConfidence, "This answer is unsure: the model’s tries gave different results.")
	case r.hesitated && support(best) < 2:
		r.Answer.Warn(LowConfidence,
			"This answer is unsure: the model hesitated over it, and no second try confirmed it.")
	}
	return best
}
