package workspace

import (
	"context"
	"iter"
	"time"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/service"
)

// Request is a question or a goal. The screen makes up the ids of the run and the
// conversation, so that it can stop a run before Ask has returned.
type Request struct {
	Run          string `json:"run"`
	Database     string `json:"database"`
	Conversation string `json:"conversation"`
	Question     string `json:"question"`
}

// run is work in progress or, with no cancel, work that was stopped before it arrived.
type run struct {
	cancel   context.CancelFunc
	database *database
	// optional work gives way to a question, since a local model does one thing at a time.
	optional bool
	// found holds, by run, the results on screen that the agent still owns.
	found map[string]*result.Result
}

// Ask starts a run and returns at once.
func (w *Workspace) Ask(request Request) error { return w.begin(request, w.service.Ask) }

// Investigate starts the run of a goal and returns at once.
func (w *Workspace) Investigate(request Request) error { return w.begin(request, w.service.Plan) }

func (w *Workspace) begin(request Request, ask func(context.Context, string, *service.Conversation, string) iter.Seq[service.Event]) error {
	w.stopAll(func(r *run) bool { return r.optional })
	return w.start(request, func(ctx context.Context, d *database, r *run, conversation *service.Conversation) {
		w.relay(d, r, ask(ctx, request.Run, conversation, request.Question))
	})
}

// DoubleCheck works an answer out again, as a run that sends no events.
func (w *Workspace) DoubleCheck(request Request, given service.Given) (check *agent.DoubleCheck, err error) {
	if err := w.await(request, func(ctx context.Context, _ *database, _ *run, conversation *service.Conversation) {
		check, err = w.service.DoubleCheck(ctx, conversation, given)
	}); err != nil {
		return nil, err
	}
	return check, err
}

type work func(context.Context, *database, *run, *service.Conversation)

// await is start for work that ends before it returns.
func (w *Workspace) await(request Request, do work) error {
	done := make(chan struct{})
	err := w.start(request, func(ctx context.Context, d *database, r *run, conversation *service.Conversation) {
		defer close(done)
		defer w.forget(request.Run)
		do(ctx, d, r, conversation)
	})
	if err == nil {
		<-done
	}
	return err
}

// start does a run's work in the background, where Stop and closing the database can end it.
func (w *Workspace) start(request Request, do work) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := w.databases[request.Database]
	if d == nil {
		return errClosed
	}
	earlier := w.runs[request.Run]
	if earlier != nil && earlier.cancel != nil {
		return problem.New(problem.BadInput, "This question is already being answered.")
	}
	ctx, cancel := context.WithCancel(d.ctx)
	if earlier != nil {
		cancel()
	}
	r, conversation := &run{cancel: cancel, database: d, found: map[string]*result.Result{}}, d.conversation(request.Conversation)
	w.runs[request.Run] = r
	d.running.Go(func() {
		defer cancel()
		do(ctx, d, r, conversation)
	})
	return nil
}

func (w *Workspace) conversation(request Request) (*service.Conversation, error) {
	d, err := w.database(request.Database)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return d.conversation(request.Conversation), nil
}

// conversation needs the workspace's lock held.
func (d *database) conversation(id string) *service.Conversation {
	if d.conversations[id] == nil {
		d.conversations[id] = d.NewConversation()
	}
	return d.conversations[id]
}

func (w *Workspace) forget(run string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.runs, run)
}

func (w *Workspace) relay(d *database, r *run, events iter.Seq[service.Event]) {
	started := time.Now()
	for event := range events {
		view := RunEvent{Run: event.Run, Parent: event.Parent, Sequence: event.Sequence}
		switch what := event.What.(type) {
		case agent.Asked:
			view.Type, view.Text = "asked", what.Question
		case agent.StepChanged:
			view.Type, view.Step = "step", &what.Step
		case agent.Drafted:
			view.Type, view.Text = "text", what.Text
		case agent.DraftDiscarded:
			view.Type = "discard"
		case agent.Found:
			view.Type = "result"
			if view.Result, view.Chart = present(what.Query); view.Result == nil {
				continue // the agent has replaced it already
			}
			w.mu.Lock()
			r.found[event.Run] = what.Query.Result
			w.mu.Unlock()
		case agent.Ended:
			view.Type, view.Answer = "end", answerView(what.Answer, time.Since(started))
			if steps := what.Answer.Steps; event.Parent != "" && len(steps) > 0 {
				view.Answer.DurationMS = time.Since(steps[0].Started).Milliseconds()
			}
			w.keep(d, event, what.Answer)
		}
		w.send(view)
	}
}

// keep takes over what outlasts a run.
func (w *Workspace) keep(d *database, event service.Event, answer *agent.Answer) {
	if final := answer.FinalQuery(); final != nil {
		d.results.Keep(final.Result)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if delete(w.runs, event.Run); event.Parent == "" && answer.Teaches() {
		d.teaching[event.Run] = answer
	}
}

// Stop ends a run, even one that has yet to arrive.
func (w *Workspace) Stop(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch r := w.runs[id]; {
	case r == nil:
		w.runs[id] = &run{}
	case r.cancel != nil:
		r.cancel()
	}
}

func (w *Workspace) stopAll(matches func(*run) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.runs {
		if r.cancel != nil && matches(r) {
			r.cancel()
		}
	}
}
