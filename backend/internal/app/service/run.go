package service

import (
	"iter"
	"slices"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/planner"
	"sqlqueryagent/backend/internal/base/applog"
)

// Event is one event of a run. Exactly one, the run's last, is an agent.Ended.
type Event struct {
	Run string
	// Parent is the goal on whose behalf this run asks a question, or empty.
	Parent   string
	Sequence int
	What     agent.Event
	// Report comes with the end of a goal.
	Report *planner.Report
}

// stream does a run's work in the background, and returns the events that the work sends. A slow reader
// never holds the work up. If the work panics, stream ends every run that the work has left open.
func (s *Service) stream(run string, kind runKind, work func(send func(Event))) iter.Seq[Event] {
	out := &outbox{log: s.log, kind: kind, events: newQueue[Event]()}
	out.progressOf(run, "")
	go func() {
		var err error
		defer func() { out.close(err) }()
		defer applog.Recover(&err)
		work(out.send)
	}()
	return out.events.all
}

// outbox numbers the events of a run, and of the runs that it starts, and lets each run end only once.
type outbox struct {
	log    *applog.Log
	kind   runKind
	events *queue[Event]

	mu sync.Mutex
	// runs is in the order in which the runs began, so a goal comes before its questions.
	runs []*progress
}

// progress is how far one run has come.
type progress struct {
	run, parent string
	started     time.Time
	sent        int
	ended       bool
}

// progressOf finds a run, or adds it. Once the work has begun, the caller must hold o.mu.
func (o *outbox) progressOf(run, parent string) *progress {
	for _, p := range o.runs {
		if p.run == run {
			return p
		}
	}
	p := &progress{run: run, parent: parent, started: time.Now()}
	o.runs = append(o.runs, p)
	return p
}

func (o *outbox) send(event Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.push(o.progressOf(event.Run, event.Parent), event)
}

// push drops an event that comes after its run's end. The caller must hold o.mu.
func (o *outbox) push(p *progress, event Event) {
	if p.ended {
		return
	}
	if end, ok := event.What.(agent.Ended); ok {
		kind := o.kind
		if p.parent != "" {
			kind = goalQuestionRun
		}
		logAnswer(o.log, kind, p.started, end.Answer)
		p.ended = true
	}
	event.Sequence = p.sent
	p.sent++
	o.events.push(event)
}

// close ends the events. If the work has panicked, the runs that are still open first fail with its error.
func (o *outbox) close(panicked error) {
	defer o.events.close()
	if panicked == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, p := range slices.Backward(o.runs) {
		failure := planner.Failure(panicked)
		end := Event{Run: p.run, Parent: p.parent, What: agent.Ended{Answer: failure.Answer}}
		if o.kind == goalRun && p.parent == "" {
			end.Report = failure
		}
		o.push(p, end)
	}
}
