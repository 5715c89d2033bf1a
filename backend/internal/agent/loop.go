package agent

import (
	"context"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/query"
)

// maxRepeats is how often a model may make the same call again before it is taken to be stuck.
const maxRepeats = 2

// run is the state of one question.
type run struct {
	Question
	agent  *Agent
	emit   func(Event)
	answer *Answer

	direct   bool
	messages []llm.Message
	// made maps each call that was made to the query that it ran, if any.
	made     map[string]*query.Outcome
	failures int
	repeats  int
	reminded bool
}

func newRun(agent *Agent, question Question, emit func(Event)) *run {
	r := &run{Question: question, agent: agent, emit: emit, answer: newAnswer()}
	r.start(question.Mode == Direct || question.Mode == Auto && agent.lacksTools.Load())
	return r
}

// start opens the conversation with the model, in one mode or the other.
func (r *run) start(direct bool) {
	r.direct, r.made, r.repeats, r.reminded = direct, map[string]*query.Outcome{}, 0, false
	r.messages = r.opening()
}

// loop returns nil when the answer is filled in.
func (r *run) loop(ctx context.Context) error {
	for r.callsLeft() > 0 && r.answer.Usage.OutputTokens < r.Limits.OutputTokens {
		reply, err := r.consult(ctx)
		if r.mayGoDirect() && problem.Is(err, problem.ToolsRefused) {
			r.agent.lacksTools.Store(true)
			r.start(true)
			continue
		}
		if err != nil {
			return err
		}

		calls := r.callsIn(reply)
		if len(calls) == 0 {
			if r.conclude(reply) {
				return nil
			}
			continue
		}
		if err := r.serve(ctx, reply, calls); err != nil {
			return err
		}
		if final := r.answer.FinalQuery(); r.direct && final != nil && final.Empty() {
			r.answerWith(nothingMatched)
			return nil
		}
		if r.failures > r.Limits.Retries || r.repeats > maxRepeats {
			break
		}
	}
	r.giveUp(r.whyNoQuery())
	return nil
}

func (r *run) callsLeft() int { return r.Limits.Steps - r.answer.Usage.ModelCalls }

func (r *run) mayGoDirect() bool { return r.Mode == Auto && !r.direct }

// consult makes one model call. Every prompt leaves through here.
func (r *run) consult(ctx context.Context) (llm.Reply, error) {
	request := llm.Request{Messages: r.messages, MaxTokens: r.replyTokens()}
	if !r.direct {
		request.Tools = tools
	}
	end := r.begin(Step{Kind: ModelStep, Label: r.thinkingLabel()})
	draft := draft{emit: r.emit, hidden: r.answer.Final == nil || r.answer.FinalQuery().Empty()}
	reply, err := r.agent.model.Reply(ctx, request, draft.add)
	if r.mayGoDirect() && problem.Is(err, problem.ToolsRefused) {
		end("")
		return reply, err
	}
	end(reason(err))
	if err != nil {
		return reply, err
	}
	if len(r.callsIn(reply)) > 0 {
		draft.discard()
	}
	r.answer.Usage.ModelCalls++
	r.answer.Usage.InputTokens += reply.InputTokens
	r.answer.Usage.OutputTokens += max(reply.OutputTokens, llm.EstimateTokens(reply.Text)/2)
	return reply, nil
}

func (r *run) thinkingLabel() string {
	switch {
	case r.answer.Final != nil:
		return "Reading the result"
	case r.failures > 0:
		return "Trying another way"
	case len(r.answer.Steps) > 0:
		return "Working out what to look up"
	}
	return "Reading your question"
}

// callsIn returns the calls that a reply makes, properly or as text.
func (r *run) callsIn(reply llm.Reply) []llm.ToolCall {
	switch {
	case len(reply.Calls) > 0:
		return reply.Calls
	case r.direct && r.answer.Final != nil:
		return nil
	}
	call, found := callInText(reply.Text)
	// An answer may quote the query that it rests on.
	if done := r.made[callKey(call)]; !found || done != nil && done.Error == "" && withoutCode(reply.Text) != "" {
		return nil
	}
	return []llm.ToolCall{call}
}

// serve carries out a reply's calls, and adds both to the conversation.
func (r *run) serve(ctx context.Context, reply llm.Reply, calls []llm.ToolCall) error {
	asText := len(reply.Calls) == 0
	said := llm.Message{Role: llm.Assistant, Parts: tagged(llm.Result, reply.Text), Calls: reply.Calls, Replay: reply.Replay}
	r.messages = append(r.messages, said)
	for _, call := range calls {
		parts, err := r.carryOut(ctx, call, reply.Truncated)
		if err != nil {
			return err
		}
		if r.callsLeft() == 1 && r.answer.Final != nil && !r.direct {
			parts = append(parts, tagged(llm.Words, lastCallPrompt)...)
		}
		if asText {
			r.messages = append(r.messages, llm.Message{Role: llm.User, Parts: parts})
		} else {
			r.messages = append(r.messages, llm.Message{Role: llm.ToolResult, Parts: parts, CallID: call.ID})
		}
	}
	return nil
}
