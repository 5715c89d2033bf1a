package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/problem"
)

// DoubleCheck works out again a question of the conversation that sql has answered, and compares the results.
func (s *Service) DoubleCheck(ctx context.Context, conversation *Conversation, question, sql string) (check *agent.DoubleCheck, err error) {
	defer Recover(&err)
	question, turns := strings.TrimSpace(question), conversation.turns()
	at := slices.IndexFunc(turns, func(turn agent.Turn) bool { return turn.Question == question && turn.SQL == sql })
	model, asked, err := s.prepare(ctx, conversation.database, question, turns[:max(at, 0)])
	if err == nil {
		check, err = model.agent.DoubleCheck(ctx, asked, sql)
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		failure := agent.Failure(err)
		return nil, &problem.Problem{Kind: failure.ErrorKind, Message: failure.Error}
	}
	return check, err
}
