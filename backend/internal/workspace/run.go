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

const maxPageRows = 500

// Request is a question. The screen makes up the ids of the run and the
// conversation, so that it can stop a run before Ask has returned.
type Request struct {
	Run          string `json:"run"`
	Database     string `json:"database"`
	Conversation string `json:"conversation"`
	Question     string `json:"question"`
}

// run is a question in progress or, with no cancel, one that was stopped before it arrived.
type run struct {
	cancel context.CancelFunc
	// found is the result on screen while the agent still owns it.
	found *result.Result
}

// Ask starts a run and returns at once.
func (w *Workspace) Ask(request Request) error {
	return w.start(request, func(ctx context.Context, d *database, r *run, conversation *service.Conversation) {
		w.relay(d, r, w.service.Ask(ctx, request.Run, conversation, request.Question))
	})
}

// DoubleCheck works out again a question that sql has answered, as a run that sends no events.
func (w *Workspace) DoubleCheck(request Request, sql string) (check *agent.DoubleCheck, err error) {
	done := make(chan struct{})
	if err := w.start(request, func(ctx context.Context, _ *database, _ *run, conversation *service.Conversation) {
		defer close(done)
		check, err = w.service.DoubleCheck(ctx, conversation, request.Question, sql)
		w.forget(request.Run)
	}); err != nil {
		return nil, err
	}
	<-done
	return check, err
}

// start does a run's work in the background, where Stop and closing the database can end it.
func (w *Workspace) start(request Request, work func(context.Context, *database, *run, *service.Conversation)) error {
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
	if d.conversations[request.Conversation] == nil {
		d.conversations[request.Conversation] = d.NewConversation()
	}

	ctx, cancel := context.WithCancel(d.ctx)
	if earlier != nil {
		cancel()
	}
	r, conversation := &run{cancel: cancel}, d.conversations[request.Conversation]
	w.runs[request.Run] = r
	d.running.Go(func() {
		defer cancel()
		work(ctx, d, r, conversation)
	})
	return nil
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
		case agent.StepChanged:
			view.Type, view.Step = "step", &what.Step
		case agent.Drafted:
			view.Type, view.Text = "text", what.Text
		case agent.DraftDiscarded:
			view.Type = "discard"
		case agent.Found:
			view.Type = "result"
			if view.Result, view.Chart = present(what.Query.Result); view.Result == nil {
				continue // the agent has replaced it already
			}
			w.mu.Lock()
			r.found = what.Query.Result
			w.mu.Unlock()
		case agent.Ended:
			view.Type, view.Answer = "end", answerView(what.Answer, time.Since(started))
			if final := what.Answer.FinalQuery(); final != nil {
				d.results.Keep(final.Result)
			}
			w.forget(event.Run)
		}
		w.send(view)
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

// Page reads rows of a result that a run has shown.
func (w *Workspace) Page(id string, offset, limit int) (Page, error) {
	rows := w.findResult(id)
	if rows == nil {
		return Page{}, result.ErrGone
	}
	page, err := rows.Page(offset, min(limit, maxPageRows))
	return pageView(page), err
}

func (w *Workspace) findResult(id string) *result.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.runs {
		if r.found != nil && r.found.ID == id {
			return r.found
		}
	}
	for _, d := range w.databases {
		if found := d.results.Find(id); found != nil {
			return found
		}
	}
	return nil
}
