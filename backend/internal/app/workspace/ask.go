package workspace

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/sql/query"
)

// Request is a question or a goal. The screen makes up the id of the conversation too.
type Request struct {
	Job
	Conversation string `json:"conversation"`
	Question     string `json:"question"`
	// SQL, if given, answers the question in place of a model.
	SQL string `json:"sql"`
	// Replaces is the run of a failed turn that this one tries again, or empty.
	Replaces string `json:"replaces"`
}

// asking is a request on its way to an answer.
type asking struct {
	*Workspace
	Request
	*run
	conversation *service.Conversation
	// kind is the chart that was asked for, if any, and doubts are those on an earlier answer that this one shows again.
	kind   chart.Kind
	doubts []query.Warning
	// unsaved is the first failure to store the turn.
	unsaved error
}

// Ask starts a run and returns at once.
func (w *Workspace) Ask(request Request) error {
	return w.begin(request, false, func(ctx context.Context, a *asking) iter.Seq[service.Event] {
		if a.SQL != "" {
			return w.service.Restate(ctx, a.Run, a.conversation, a.Question, a.SQL)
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
	// Enough is kept to have it refused, without first storing all that was pasted.
	request.Question = words.Clip(strings.TrimSpace(request.Question), service.MaxQuestionLength+1)
	request.SQL = request.SQL[:min(len(request.SQL), guard.MaxStatementSize+1)]
	return w.start(request.Job, func(ctx context.Context, r *run) {
		a := &asking{
			Workspace: w, Request: request, run: r, conversation: w.conversation(r.database, request.Conversation),
		}
		if request.Replaces != "" {
			a.unsaved = w.history.Delete(request.Replaces)
		}
		a.add(&Turn{Run: request.Run, Question: request.Question, SQL: request.SQL, IsGoal: isGoal})
		a.relay(ask(ctx, a))
	})
}

func (a *asking) add(turn *Turn) {
	turn.AskedAt = time.Now().UnixMilli()
	place := a.run.database.place(a.Conversation)
	place.Title = titleOf(a.Question)
	a.unsaved = cmp.Or(a.unsaved, a.history.Add(place, turn))
}

func (a *asking) relay(events iter.Seq[service.Event]) {
	started := time.Now()
	for event := range events {
		view := RunEvent{Run: event.Run, Parent: event.Parent, Sequence: event.Sequence}
		switch what := event.What.(type) {
		case agent.Asked:
			view.Type, view.Text = "asked", what.Question
			a.add(&Turn{Run: event.Run, Parent: event.Parent, Question: what.Question})
		case agent.StepChanged:
			view.Type, view.Step = "step", &what.Step
		case agent.Drafted:
			view.Type, view.Text = "text", what.Text
		case agent.DraftDiscarded:
			view.Type = "discard"
		case agent.Found:
			view.Type = "result"
			if view.Result, view.Chart = a.run.database.present(what.Query, a.kind); view.Result == nil {
				continue // the agent has replaced it already
			}
			a.mu.Lock()
			a.found[event.Run] = what.Query.Result
			a.mu.Unlock()
		case agent.Ended:
			if steps := what.Answer.Steps; event.Parent != "" && len(steps) > 0 {
				view.Answer = a.end(event, what.Answer, time.Since(steps[0].Started))
			} else {
				view.Answer = a.end(event, what.Answer, time.Since(started))
			}
			view.Type = "end"
		}
		a.screen.Send(view)
	}
}

// end takes over what outlasts a run, and stores it before the screen hears of it.
func (a *asking) end(event service.Event, answer *agent.Answer, took time.Duration) *Answer {
	d := a.run.database
	view := d.answerView(answer, a.kind, took)
	view.Warnings = append(slices.Clip(view.Warnings), a.doubts...)
	if a.kind != "" && view.Result != nil && !slices.Contains(view.Result.Kinds, a.kind) {
		view.Caveats = append(view.Caveats, unsuited(a.kind))
	}
	var turn Turn
	if err := cmp.Or(a.unsaved,
		a.store(event.Run, &turn, answer, view, func() { turn.Recap = a.conversation.Recap(event.Run) })); err != nil {
		view.Warnings = append(view.Warnings, query.Warning{
			Kind: "not_saved", Message: "This answer will be lost when the app closes. " + problem.From(err).Message,
		})
	}
	if final := answer.FinalQuery(); final != nil {
		d.results.Keep(final.Result)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if event.Parent == "" && answer.Usage.ModelCalls > 0 && answer.Teaches() {
		d.teaching[event.Run] = answer
	}
	return view
}

// DoubleCheck works an answer out again.
func (w *Workspace) DoubleCheck(request Request, given service.Given) (*agent.DoubleCheck, error) {
	return await(w, request.Job, func(ctx context.Context, r *run) (*agent.DoubleCheck, error) {
		check, err := w.service.DoubleCheck(ctx, w.conversation(r.database, request.Conversation), given)
		if err == nil {
			w.amend(given.Run, func(turn *Turn) {
				turn.Check, turn.LaterSteps = check, append(turn.LaterSteps, check.Steps...)
			})
		}
		return check, err
	})
}

// Warm lets the built-in model read a database's prompt ahead of a question.
func (w *Workspace) Warm(job Job) error {
	_, err := await(w, job, func(ctx context.Context, r *run) (any, error) {
		w.service.Warm(ctx, r.database.NewConversation())
		return nil, nil
	})
	return err
}
