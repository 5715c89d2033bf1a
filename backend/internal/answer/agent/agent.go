// Package agent answers one question about a database: a single loop in which a
// model writes queries, reads their results and words the answer.
package agent

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/sql/query"
)

// Mode is how the model hands over its SQL.
type Mode string

// The modes.
const (
	// Auto uses tools until the model proves unable to call them.
	Auto Mode = "auto"
	// Tools uses nothing but tools.
	Tools Mode = "agent"
	// Direct has the model write its SQL as text.
	Direct Mode = "direct"
)

// Limits bound one question.
type Limits struct {
	// Steps caps the model calls, and OutputTokens what they write in all.
	Steps        int
	OutputTokens int
	// Retries is how many failed queries go back to the model.
	Retries int
	Time    time.Duration
	// Context is how many tokens the model can read.
	Context int
}

// DefaultLimits are generous enough for a model that runs on a laptop's processor.
func DefaultLimits() Limits {
	return Limits{Steps: 10, OutputTokens: 32_000, Retries: 5, Time: 10 * time.Minute, Context: 128_000}
}

// Agent asks one model. It is safe for concurrent use.
type Agent struct {
	model     llm.Model
	recipient string
	// lacksTools is set once the model is known to call no tools, so that later questions do not try them.
	lacksTools atomic.Bool
	// context is how many tokens the server was seen to read of a longer prompt, or zero.
	context atomic.Int64
}

// New returns an agent for a model. The recipient says in plain words who runs it.
func New(model llm.Model, recipient string) *Agent { return &Agent{model: model, recipient: recipient} }

// ForgoTools tells the agent that its model calls no tools, which saves it from finding that out.
func (a *Agent) ForgoTools() { a.lacksTools.Store(true) }

// Warm sends the opening of a question's conversation and ignores the reply, so that the server caches it.
func (a *Agent) Warm(ctx context.Context, question Question) {
	r := newRun(a, question, func(Event) {})
	r.narrowed = r.mayNarrow()
	request := llm.Request{Messages: r.opening(nil), MaxTokens: 1}
	if !r.direct {
		request.Tools = r.tools()
	}
	_, _, _ = r.gate.Send(ctx, r.Journal, Step{}, request, func(string) {})
}

// Gate returns the way to the agent's model. If the server has cut a prompt short before, the gate's
// context is no larger than what the server read then.
func (a *Agent) Gate(share llm.Tag, context int) Gate {
	if known := int(a.context.Load()); known > 0 {
		context = min(context, known)
	}
	return Gate{a.model, a.recipient, share, context}
}

// Question is what to answer, and with what.
type Question struct {
	Text string
	// Earlier holds the conversation so far, oldest first.
	Earlier []Turn
	Today   time.Time
	Runner  *query.Runner
	Mode    Mode
	Limits  Limits
	// Share is the most revealing tag that the model may see.
	Share     llm.Tag
	Knowledge Knowledge
	// Corrects is the query of an answer that the user has marked wrong, if this question is asked in its place.
	Corrects string
	// IsFinding is set for a question of an investigation, which must be answered by one new result.
	IsFinding bool
}

// Ask answers a question, reporting progress to emit on the calling goroutine.
// A failure is an Answer too. The caller closes the Answer.
func (a *Agent) Ask(ctx context.Context, question Question, emit func(Event)) *Answer {
	limited, cancel := context.WithTimeout(ctx, question.Limits.Time)
	defer cancel()

	r := newRun(a, question, emit)
	err := r.loop(limited)
	if final := r.Answer.FinalQuery(); err == nil && final != nil {
		for _, outcome := range append(r.partResults(), final) {
			outcome.Result.Wait(limited)
		}
		err = ctx.Err()
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		r.Answer.Fail(ctx.Err())
	case errors.Is(err, context.DeadlineExceeded):
		r.giveUp(ctx, r.whyOutOfTime())
	default:
		r.Answer.Fail(err)
	}
	if r.Corrects != "" && r.Answer.Status == Answered {
		r.proposeCorrection(ctx)
	}
	r.finish(ctx)
	return r.Answer
}
