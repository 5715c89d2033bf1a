package service

import (
	"context"
	"iter"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/applog"
)

// Restate answers a question from a given query, and returns events as Ask does. It calls no model.
func (s *Service) Restate(
	ctx context.Context, run string, conversation *Conversation, question, sql string,
) iter.Seq[Event] {
	return s.stream(run, restateRun, func(send func(Event)) {
		emit := func(what agent.Event) { send(Event{Run: run, What: what}) }
		answer, policy := conversation.database.restate(ctx, question, sql, emit)
		if answer.Status != agent.Failed {
			conversation.add(Recap{answer.Turn(question), run, policy})
		}
		emit(agent.Ended{Answer: answer})
	})
}

// Restate answers from a given query, outside any conversation. The caller closes the Answer.
func (d *Database) Restate(ctx context.Context, question, sql string) (answer *agent.Answer) {
	var panicked error
	defer func(started time.Time) {
		if panicked != nil {
			answer = agent.Failure(panicked)
		}
		logAnswer(d.service.log, restateRun, started, answer)
	}(time.Now())
	defer applog.Recover(&panicked)
	answer, _ = d.restate(ctx, question, sql, func(agent.Event) {})
	return answer
}

// restate cannot read the hidden columns, because a model may later be told of the result.
func (d *Database) restate(
	ctx context.Context, question, sql string, emit func(agent.Event),
) (*agent.Answer, privacy.Policy) {
	shared, err := d.share(ctx, d.auditLog())
	if err != nil {
		return agent.Failure(err), shared.policy
	}
	return agent.Restate(ctx, shared.runner, question, sql, emit), shared.policy
}
