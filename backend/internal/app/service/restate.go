package service

import (
	"context"
	"iter"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/sql/query"
)

// Restatement is a question with the method by which it is to be answered.
type Restatement struct {
	Question string
	agent.Method
	// IncludeAll sets the standing filters aside.
	IncludeAll bool
}

// Restate answers a question by a given method, and returns events as Ask does. It calls no model.
func (s *Service) Restate(ctx context.Context, run string, conversation *Conversation, r Restatement) iter.Seq[Event] {
	return s.stream(run, restateRun, func(send func(Event)) {
		emit := func(what agent.Event) { send(Event{Run: run, What: what}) }
		answer, policy := conversation.database.restate(ctx, r, emit)
		if answer.Status != agent.Failed {
			conversation.add(Recap{answer.Turn(r.Question), run, policy})
		}
		emit(agent.Ended{Answer: answer})
	})
}

// Restate answers by a given method on one of the database's runners, outside any conversation. The caller closes the
// Answer.
func (d *Database) Restate(
	ctx context.Context, runner *query.Runner, question string, by agent.Method,
) (answer *agent.Answer) {
	var panicked error
	defer func(started time.Time) {
		if panicked != nil {
			answer = agent.Failure(panicked)
		}
		logAnswer(d.service.log, restateRun, started, answer)
	}(time.Now())
	defer applog.Recover(&panicked)
	answer = agent.Restate(ctx, runner, question, by, func(agent.Event) {})
	tellOfBroken(answer, runner)
	return answer
}

// restate cannot read the hidden columns, because a model may later be told of the result.
func (d *Database) restate(ctx context.Context, r Restatement, emit func(agent.Event)) (*agent.Answer, privacy.Policy) {
	shared, err := d.share(ctx, d.auditLog())
	if err != nil {
		return agent.Failure(err), shared.policy
	}
	shared.runner.Definitions.IncludesAll = r.IncludeAll
	answer := agent.Restate(ctx, shared.runner, r.Question, r.Method, emit)
	tellOfBroken(answer, shared.runner)
	return answer, shared.policy
}

// Runner returns a runner for work that needs no model. With asShared it reads what an answer does, and so no hidden
// column.
func (d *Database) Runner(ctx context.Context, asShared, includeAll bool) (runner *query.Runner, err error) {
	if asShared {
		var visible shared
		visible, err = d.share(ctx, d.auditLog())
		runner = visible.runner
	} else {
		runner, err = d.definedRunner(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	runner.Definitions.IncludesAll = includeAll
	return runner, nil
}
