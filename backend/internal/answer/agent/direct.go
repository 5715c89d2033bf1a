package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/llm"
)

const (
	// maxCandidates is how many queries that ran are weighed against each other.
	maxCandidates = 3
	// maxSurprise is the most that a small model's first query may have, for it to be trusted alone.
	maxSurprise = 5.5
)

// search finds the query of direct mode. It takes the first attempt that nothing speaks against, or
// else the best of a few. Unless it is done, it leaves the conversation ready for the wording.
func (r *run) search(ctx context.Context) (done bool, err error) {
	ran, err := r.candidates(ctx)
	var best *attempt
	if len(ran) > 0 && r.Answer.Status == "" {
		best = r.choose(ran)
	}
	switch {
	case err != nil:
		return false, err
	case r.Answer.Status != "":
	case r.inParts:
		return false, nil
	case best == nil:
		r.giveUp(ctx, r.whyNoQuery())
	case best.Empty() || !r.mayWord() || (best.RowCount > 1 || best.Compiled != nil) && r.wordsBadly():
		r.answerInOwnWords(ctx)
	default:
		asked := wordingPrompt + r.Text
		if !r.gate.IsSmall() {
			asked = "\n" + wording.Guide + asked
		}
		if best.Compiled != nil {
			// The menu's instructions would have it reply with another choice.
			best.prompt = r.opening(nil)
		}
		r.messages = best.replayed(slices.Concat(
			llm.Tagged(llm.Result, "Result: "+r.readResult(ctx, best.Outcome)), llm.Tagged(llm.Words, asked))...)
		return false, nil
	}
	return true, nil
}

// candidates asks for queries until one is beyond doubt or a limit is reached, and returns those
// that ran. A reply that needs no query of the model's ends the question instead.
func (r *run) candidates(ctx context.Context) (ran []*attempt, err error) {
	if err := r.sort(ctx); err != nil || r.Answer.Status != "" {
		return nil, err
	}
	if ran, err = r.picks(ctx); err != nil || len(ran) > 0 && ran[0].flaws() == 0 {
		return ran, err
	}
	retries := r.Limits.Retries
	if len(ran) > 0 && ran[0].Compiled != nil && hints(ran[0]) == nil {
		// Nothing in this pick is known to be amiss, so SQL must be right at once to be preferred.
		retries = 0
	}
	var attempts []*attempt
	r.narrowed = r.mayNarrow()
	for len(attempts) <= retries && r.repeats <= maxRepeats && len(ran) < maxCandidates && r.mayCall() {
		request := r.nextRequest(attempts)
		call, reply, err := r.askForCall(ctx, request, len(attempts) == 0)
		wasNarrowed := r.narrowed
		// A try that starts afresh is shown all the tables, since the first may have lacked one.
		r.narrowed = false
		switch {
		case err != nil || r.inParts || r.Answer.Status != "":
			return ran, err
		case call.Name != queryTool && wasNarrowed && len(r.Answer.Proposals) == 0:
			continue
		case call.Name != queryTool:
			if len(r.Answer.Proposals) > 0 && len(attempts) == 0 {
				r.decline(Answered, onlyProposed, nil)
			} else if len(ran) == 0 {
				_, err = r.takeMarked(ctx, withoutHeader(reply.Text))
			}
			return ran, err
		case len(attempts) == 0:
			r.takeIntent(call)
		}
		// Free wording is always surprising, so a reply that has some says nothing about its query.
		if request.Scored && textArgument(call, "standalone") == "" {
			r.hesitated = reply.Surprise > maxSurprise
		}
		if _, repeated := r.made[callKey(call)]; repeated {
			r.repeats++
		}
		tried, err := r.try(ctx, request.Messages, call, reply.Truncated)
		if err != nil {
			return ran, err
		}
		if attempts = append(attempts, tried); tried.Error != "" {
			continue
		}
		ran, tried.retried = append(ran, tried), len(attempts) > 1
		settled := tried.flaws() == 0 && (!r.hesitated || tried.support(ran) > 1) && (len(ran) > 1 || !r.mayHeed(tried))
		if settled || r.callsLeft() <= 2 {
			break
		}
	}
	return ran, nil
}

// mayHeed reports whether an attempt has caveats that the model could avoid. A small model would only lose its way.
func (r *run) mayHeed(tried *attempt) bool {
	return len(tried.Advice) > 0 && !r.gate.IsSmall() && r.mayWord()
}

// mayWord reports whether there is a result that the model may see.
func (r *run) mayWord() bool { return !r.gate.IsBlind() && !r.Runner.DryRun }

// wordsBadly reports whether code words a result better than the model. A small model invents figures
// when it is asked to sum up a list.
func (r *run) wordsBadly() bool { return r.direct && r.gate.IsSmall() }

// askForCall returns the call in the model's reply, or one with no name. For the question's first
// reply, it serves whatever else that asks for, and asks once more if the reply is of no use.
func (r *run) askForCall(ctx context.Context, request llm.Request, first bool) (llm.ToolCall, llm.Reply, error) {
	for mayInsist := first; ; mayInsist = false {
		reply, err := r.consult(ctx, request)
		if err != nil {
			return llm.ToolCall{}, reply, err
		}
		call, found := callInText(reply.Text)
		if first {
			if err := r.rememberHeader(ctx, reply.Text, found); err != nil || !found && len(r.Answer.Proposals) > 0 {
				return llm.ToolCall{}, reply, err
			}
		}
		complaint := llm.Tagged(llm.Words, "Reply with the SQL query alone.")
		_, text, marked := cutMarker(withoutHeader(reply.Text))
		switch parts := r.partCalls(reply.Text); {
		case first && parts != nil:
			r.inParts = true
			return llm.ToolCall{}, reply, r.serveParts(ctx, request.Messages, reply, parts)
		case found && call.Name == queryTool:
			return call, reply, nil
		case found && call.Name == reconcileTool && first && r.mayReconcile():
			complaint, err = r.reconcile(ctx, call)
		case found && call.Name == aboutTool && first:
			complaint, err = r.about(ctx, call)
		case found && call.Name == draftTool && first && r.mayDraft():
			r.offerReview()
		case !found && !marked && first && r.mayTalk(text):
			_, err = r.takeTalk(ctx, text)
		}
		if err != nil || r.Answer.Status != "" {
			return llm.ToolCall{}, llm.Reply{}, err
		}
		if marked || !mayInsist || !r.mayCall() {
			return llm.ToolCall{}, reply, nil
		}
		request.Messages = append(request.Messages, r.gate.Exchange(reply.Text, complaint...)...)
	}
}

// nextRequest has the model look at its last attempt again. A small model that is shown its own query
// often just repeats it, so after one such try it is asked afresh.
func (r *run) nextRequest(attempts []*attempt) llm.Request {
	if len(attempts) == 0 {
		return llm.Request{Messages: r.opening(r.examples()), Scored: r.gate.IsSmall()}
	}
	last := attempts[len(attempts)-1]
	if complaint := r.complaint(last); len(complaint) > 0 && (len(attempts) == 1 || !r.gate.IsSmall()) {
		return llm.Request{Messages: last.replayed(complaint...)}
	}
	return llm.Request{Messages: r.opening(r.examples(), hints(last)...), Varied: len(attempts)}
}

// complaint says what speaks against an attempt. It is empty if nothing does.
func (r *run) complaint(tried *attempt) []llm.Part {
	again := llm.Tagged(llm.Words, "\nWrite a corrected query for: "+r.Text)
	switch {
	case tried.Error != "":
		return slices.Concat(failure(tried.Outcome), again)
	case len(tried.Findings) > 0:
		parts := advice(tried.Outcome)
		if suggested := r.aids().Suggest(tried.Outcome); suggested != "" {
			parts = append(parts, llm.Part{Tag: llm.Result, Text: "\nThis would avoid that: " + suggested})
		}
		return slices.Concat(parts, again)
	case len(tried.doubts) > 0:
		// A doubt may rest on the result, so a model that may not see results hears only that there is one.
		doubted := llm.Part{
			Tag: llm.Result, Text: "That may not fit the question:", Instead: "That may not fit the question.",
		}
		for _, doubt := range tried.doubts {
			doubted.Text += strings.TrimRight(" "+doubt.Message+". "+doubt.Advice, " ")
		}
		if !r.gate.IsSmall() {
			again = llm.Tagged(llm.Words, "\nWrite the query again, unchanged if it is right, for: "+r.Text)
		}
		return append([]llm.Part{doubted}, again...)
	case r.mayHeed(tried):
		return slices.Concat(llm.Tagged(llm.Result, strings.Join(tried.Advice, " ")),
			llm.Tagged(llm.Words, "\nWrite the query again, unchanged if it is right, for: "+r.Text))
	}
	return nil
}

// hints puts the doubts about an attempt beside a question that is asked afresh.
func hints(tried *attempt) []llm.Part {
	var advice []string
	for _, doubt := range tried.doubts {
		if doubt.Advice != "" {
			advice = append(advice, doubt.Advice)
		}
	}
	if len(advice) == 0 {
		return nil
	}
	return llm.Tagged(llm.Result, "\n("+strings.Join(advice, " ")+")")
}

// choose rests the answer on the attempt with the fewest flaws, and warns the user if it is unsure.
func (r *run) choose(ran []*attempt) *attempt {
	best := slices.MinFunc(ran, func(a, b *attempt) int {
		return cmp.Or(a.flaws()-b.flaws(), len(a.Advice)-len(b.Advice), b.support(ran)-a.support(ran))
	})
	r.restOn(best)
	unsure := func(why string) { r.Answer.Warn(LowConfidence, "This answer is unsure: "+why+".") }
	switch {
	case len(best.doubts) > 0:
		r.Answer.Warn(LowConfidence, "This may not answer your question: "+best.doubts[0].Message+".")
	case best.support(ran) > 1:
	case ran[0].Compiled != nil && best != ran[0] && len(r.Runner.Defined().NamedIn(r.Text)) > 0:
		unsure("the model wrote its own query, though the question names a metric of yours")
	case best.guesses() > 0:
		unsure("the model used a name that is not in the data, and what it meant had to be guessed")
	case r.gate.IsSmall() && best.retried:
		unsure("the model needed several tries, and no other confirmed this one")
	case r.hesitated:
		unsure("the model hesitated over it, and no second try confirmed it")
	}
	return best
}
