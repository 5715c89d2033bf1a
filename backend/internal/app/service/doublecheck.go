package service

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result"
)

// Given is an answer that a conversation has given.
type Given struct {
	Run      string `json:"run"`
	Question string `json:"question"`
	SQL      string `json:"sql"`
	// Standalone is the answer's Intent.Standalone. An answer from an earlier release has none.
	Standalone string `json:"-"`
	// IsCompiled says that the app wrote SQL from metrics or a pairing, and IncludesAll that filters were set aside.
	IsCompiled  bool `json:"-"`
	IncludesAll bool `json:"-"`
}

func (g Given) standalone() string { return cmp.Or(g.Standalone, g.Question) }

// DoubleCheck works an answer out again, and compares the results with the answer's rows. The conversation must be
// as it stood when the answer was given.
func (s *Service) DoubleCheck(
	ctx context.Context, conversation *Conversation, given Given, rows *result.Result,
) (check *agent.DoubleCheck, err error) {
	defer s.logEnd(doubleCheckRun, time.Now(), &err)
	defer applog.Recover(&err)
	asking, err := s.prepare(ctx, conversation, strings.TrimSpace(given.Question))
	if err != nil {
		return nil, FitToShow(err)
	}
	if _, at, kept := conversation.find(given.Run); kept {
		asking.Earlier = asking.Earlier[:min(at, len(asking.Earlier))]
	}
	shown, err := agent.ShownIn(ctx, rows)
	if err != nil {
		return nil, FitToShow(err)
	}
	// The rows' own statement has the standing filters in it, which may name hidden columns.
	shown.SQL, asking.Runner.Definitions.IncludesAll = given.SQL, given.IncludesAll
	ctx, endTrace := asking.trace(ctx, "double_check", asking.model)
	if check, err = asking.model.agent.DoubleCheck(ctx, asking.Question, shown); err != nil {
		endTrace(agent.Failure(err))
		return nil, FitToShow(err)
	}
	endTrace(&agent.Answer{Text: check.Message, Steps: check.Steps})
	return check, nil
}

// FitToShow turns the error of work that was stopped or ran out of time into a Problem. It returns any other
// error as it is.
func FitToShow(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		failure := agent.Failure(err)
		return &problem.Problem{Kind: failure.ErrorKind, Message: failure.Error}
	}
	return err
}
