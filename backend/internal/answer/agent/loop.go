package agent

import (
	"context"
	"errors"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/stats"
	"sqlqueryagent/backend/internal/sql/query"
)

// maxRepeats is how often a model may make the same call again before it is taken to be stuck.
const maxRepeats = 2

// run is the state of one question.
type run struct {
	Question
	Journal
	agent   *Agent
	gate    Gate
	reading *schema.Reading
	known   known

	direct bool
	// unaided keeps the aids of direct mode from a model that usually calls tools.
	unaided bool
	// narrowed is set while the prompt describes only the tables that the question seems to need.
	narrowed bool
	messages []llm.Message
	// made maps each call that was made to the query that it ran, if any.
	made map[string]*query.Outcome
	// found holds the results that may become parts of the answer, and cited those that its text draws on.
	found []found
	cited []*query.Outcome
	// inParts is set once a reply of direct mode has given several queries.
	inParts bool
	// mends say what code changed in the final query.
	mends []string
	// statistics are those that the model has read.
	statistics []*stats.Summary
	failures   int
	repeats    int
	// hesitated is set if the model found its own first query unlikely.
	hesitated bool
	// These record the second chances that the model has had, since it gets each only once.
	reminded, advised, reworded, refitted bool
}

func (a *Agent) goesDirect(mode Mode) bool {
	return mode == Direct || mode == Auto && a.lacksTools.Load()
}

func newRun(agent *Agent, question Question, emit func(Event)) *run {
	r := &run{
		Question: question, Journal: Journal{NewAnswer(), emit}, agent: agent,
		gate: agent.Gate(question.Share, question.Limits.Context), reading: question.Runner.Schema.Read(question.Text),
	}
	r.Answer.Intent.Standalone = question.Text
	r.start(agent.goesDirect(question.Mode))
	return r
}

// start opens the conversation with the model, in one mode or the other.
func (r *run) start(direct bool) {
	r.direct, r.made, r.repeats, r.reminded, r.inParts = direct, map[string]*query.Outcome{}, 0, false, false
	r.recall()
	r.messages = r.opening(nil)
}

// loop returns nil when the answer is filled in.
func (r *run) loop(ctx context.Context) error {
	for r.mayCall() && r.failures <= r.Limits.Retries && r.repeats <= maxRepeats {
		done, err := r.turn(ctx)
		switch {
		case r.mayGoDirect() && problem.Is(err, problem.ToolsRefused):
			r.agent.ForgoTools()
			r.start(true)
		case errors.Is(err, errPromptCut):
			r.start(r.direct)
		case err != nil || done:
			return err
		}
	}
	r.giveUp(ctx, r.whyNoQuery())
	return nil
}

// turn takes the question one step further: to a query, or from a result to words.
func (r *run) turn(ctx context.Context) (done bool, err error) {
	if r.direct && r.Answer.Final == nil && !r.inParts {
		return r.search(ctx)
	}
	reply, err := r.consult(ctx, llm.Request{Messages: r.messages})
	if err != nil {
		return false, err
	}
	if calls := r.callsIn(reply); len(calls) > 0 {
		err = r.serve(ctx, reply, calls)
		return r.Answer.Status != "", err
	}
	return r.conclude(ctx, reply)
}

func (r *run) callsLeft() int { return r.Limits.Steps - r.Answer.Usage.ModelCalls }

func (r *run) mayCall() bool {
	return r.callsLeft() > 0 && r.Answer.Usage.OutputTokens < r.Limits.OutputTokens
}

func (r *run) mayGoDirect() bool { return r.Mode == Auto && !r.direct }

// callsIn returns the calls that a reply makes, whether as tool calls or in its text.
func (r *run) callsIn(reply llm.Reply) []llm.ToolCall {
	switch {
	case len(reply.Calls) > 0:
		return reply.Calls
	case r.inParts && r.partCalls(reply.Text) != nil:
		return r.partCalls(reply.Text)
	case r.direct && r.Answer.Final != nil && !r.inParts:
		return nil
	}
	call, found := callInText(reply.Text)
	// An answer may quote the query that it rests on.
	isFinal := r.Answer.Final != nil && r.made[callKey(call)] == r.Answer.FinalQuery()
	if !found || isFinal && withoutCode(reply.Text) != "" {
		return nil
	}
	return []llm.ToolCall{call}
}

// serve carries out a reply's calls, and adds both to the conversation.
func (r *run) serve(ctx context.Context, reply llm.Reply, calls []llm.ToolCall) error {
	asText := len(reply.Calls) == 0
	said := llm.Message{Role: llm.Assistant, Parts: r.gate.Said(reply.Text), Calls: reply.Calls, Replay: reply.Replay}
	r.messages = append(r.messages, said)
	for _, call := range calls {
		parts, err := r.carryOut(ctx, call, reply.Truncated)
		if err != nil || r.Answer.Status != "" {
			return err
		}
		if r.callsLeft() == 1 && r.Answer.Final != nil {
			parts = append(parts, llm.Tagged(llm.Words, lastCallPrompt)...)
		}
		told := llm.Message{Role: llm.ToolResult, Parts: parts, Gist: gist(r.made[callKey(call)]), CallID: call.ID}
		if asText {
			told.Role, told.CallID = llm.User, ""
		}
		r.messages = append(r.messages, told)
	}
	return nil
}
