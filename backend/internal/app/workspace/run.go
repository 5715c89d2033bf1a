package workspace

import (
	"context"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result"
)

// Job names work on a database. The screen makes up the id of the run, so that it can stop the run
// before the call has returned.
type Job struct {
	Run      string `json:"run"`
	Database string `json:"database"`
}

// run is work in progress. A run with no cancel only records that Stop came before the work did.
type run struct {
	cancel   context.CancelFunc
	database *database
	// optional is set for work that gives way to a question, since a local model does one thing at a time.
	optional bool
	// stopped is set if the user asked for the run to end.
	stopped bool
	// found holds, by run, the results on screen that the agent still owns.
	found map[string]*result.Result
}

// register makes a run that Stop can end. The caller holds the lock.
func (w *Workspace) register(ctx context.Context, id string, d *database) (context.Context, *run, error) {
	earlier := w.runs[id]
	if earlier != nil && earlier.cancel != nil {
		return nil, nil, problem.New(problem.BadInput, "This is already being done.")
	}
	ctx, cancel := context.WithCancel(ctx)
	if earlier != nil {
		cancel()
	}
	w.runs[id] = &run{cancel: cancel, database: d, stopped: earlier != nil, found: map[string]*result.Result{}}
	return ctx, w.runs[id], nil
}

// start does a run's work in the background, where Stop and closing the database can end it.
// A panic in the work is logged. Work that someone waits for must also catch it, in order to tell them.
func (w *Workspace) start(job Job, work func(context.Context, *run)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	d := w.databases[job.Database]
	if d == nil {
		return errClosed
	}
	ctx, r, err := w.register(d.ctx, job.Run, d)
	if err == nil {
		d.running.Go(func() {
			defer applog.Recover(nil)
			defer w.forget(job.Run, r)
			work(ctx, r)
		})
	}
	return err
}

// await starts a run and waits for its outcome. Such a run sends no end event.
func await[T any](w *Workspace, job Job, work func(context.Context, *run) (T, error)) (value T, err error) {
	done := make(chan struct{})
	if err := w.start(job, func(ctx context.Context, r *run) {
		defer close(done)
		defer applog.Recover(&err)
		value, err = work(ctx, r)
		err = service.FitToShow(err)
	}); err != nil {
		return value, err
	}
	<-done
	return value, err
}

// Stoppable does work that concerns no database, as a run that Stop can end.
func (w *Workspace) Stoppable(ctx context.Context, id string, work func(context.Context) error) error {
	w.mu.Lock()
	ctx, r, err := w.register(ctx, id, nil)
	w.mu.Unlock()
	if err != nil {
		return err
	}
	defer w.forget(id, r)
	return service.FitToShow(work(ctx))
}

func (w *Workspace) forget(id string, r *run) {
	r.cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.runs[id] == r {
		delete(w.runs, id)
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
		r.stopped = true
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
