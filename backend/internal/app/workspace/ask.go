package workspace

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Request is a question or a goal. The screen makes up the id of the conversation, as it does that of the run.
type Request struct {
	Job          `tstype:",extends"`
	Conversation string `json:"conversation"`
	Question     string `json:"question"`
	// Pairing, Metrics or else SQL, if given, answers the question in place of a model. IncludeAll then sets the
	// standing filters aside.
	SQL        string             `json:"sql,omitempty"`
	Metrics    *metrics.Request   `json:"metrics,omitempty"`
	Pairing    *reconcile.Pairing `json:"pairing,omitempty"`
	IncludeAll bool               `json:"include_all,omitempty"`
	// Replaces is the run of a failed turn that this one tries again, or empty.
	Replaces string `json:"replaces,omitempty"`
	// Corrects is the run of an answer that was marked wrong, or empty. The question then follows on from the
	// turns that came before that one, and not from the latest.
	Corrects string `json:"corrects,omitempty"`
}

// Ask starts a run and returns at once.
func (w *Workspace) Ask(request Request) error {
	return w.begin(request, false, func(ctx context.Context, a *asking) iter.Seq[service.Event] {
		if a.SQL != "" || a.Metrics != nil || a.Pairing != nil {
			return w.service.Restate(ctx, a.Run, a.conversation, service.Restatement{
				Question: a.Question, Method: agent.Method{SQL: a.SQL, Metrics: a.Metrics, Pairing: a.Pairing},
				IncludeAll: a.IncludeAll,
			})
		}
		return w.service.Ask(ctx, a.Run, a.conversation, a.Question)
	})
}

// Investigate starts the run of a goal and returns at once.
func (w *Workspace) Investigate(request Request) error {
	return w.begin(request, true, func(ctx context.Context, a *asking) iter.Seq[service.Event] {
		return w.service.Plan(ctx, a.Run, a.conversation, a.Question)
	})
}

func (w *Workspace) begin(
	request Request, isGoal bool, ask func(context.Context, *asking) iter.Seq[service.Event],
) error {
	w.stopAll(func(r *run) bool { return r.optional })
	// Text that is too long is cut to just over the limit. It is still refused, but not stored whole first.
	request.Question = words.Clip(strings.TrimSpace(request.Question), service.MaxQuestionLength+1)
	request.SQL = request.SQL[:min(len(request.SQL), guard.MaxStatementSize+1)]
	told := &Underway{Request: request, IsGoal: isGoal, AskedAt: time.Now().UnixMilli(), Events: []RunEvent{}}
	untrack := w.track(told)
	err := w.start(request.Job, func(ctx context.Context, r *run) {
		defer untrack()
		a := &asking{Workspace: w, Request: request, run: r, told: told}
		a.serve(func() iter.Seq[service.Event] {
			a.conversation = w.conversationAt(r.database, request.Conversation, request.Corrects)
			if request.Replaces != "" {
				a.unsaved = w.history.Delete(request.Replaces)
			}
			a.add(history.Turn{
				Run: request.Run, Question: request.Question, SQL: request.SQL, IsGoal: isGoal,
				Corrects: request.Corrects, Pairing: storedJSON(request.Pairing),
				Metrics:    optional(request.Metrics, storedRequest),
				IncludeAll: request.IncludeAll,
			})
			return ask(ctx, a)
		})
	})
	if err != nil {
		untrack()
	}
	return err
}

// DoubleCheck works an answer out again.
func (w *Workspace) DoubleCheck(request Request, given service.Given) (*agent.DoubleCheck, error) {
	return await(w, request.Job, func(ctx context.Context, r *run) (*agent.DoubleCheck, error) {
		turn, err := w.history.Read(given.Run)
		if err != nil || turn.Answer == nil || turn.Answer.Result == nil {
			return nil, cmp.Or(err, error(history.ErrGone))
		}
		_, rows, err := w.result(Ref{request.Database, turn.Answer.Result.ID})
		if err != nil {
			return nil, err
		}
		conversation := w.conversationAt(r.database, request.Conversation, given.Run)
		check, err := w.service.DoubleCheck(ctx, conversation, w.completed(given), rows)
		if err == nil {
			w.amend(given.Run, func(turn *history.Turn) {
				turn.Check = optional(check, storedCheck)
				turn.LaterSteps = append(turn.LaterSteps, turn.Check.Steps...)
			})
		}
		return check, err
	})
}

// Warm lets the built-in model read a database's prompt ahead of a question.
func (w *Workspace) Warm(job Job) error {
	_, err := await(w, job, func(ctx context.Context, r *run) (any, error) {
		w.mu.Lock()
		r.optional = true
		w.mu.Unlock()
		w.service.Warm(ctx, r.database.NewConversation())
		return nil, nil
	})
	return err
}
