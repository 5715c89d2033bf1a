package service

import (
	"iter"
	"sync"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/planner"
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

// stream does work in the background, and returns the events that it sends. A slow reader never holds it up.
func stream(work func(send func(Event))) iter.Seq[Event] {
	events := newQueue[Event]()
	var mu sync.Mutex
	sequences := map[string]int{}
	go func() {
		defer events.close()
		work(func(event Event) {
			mu.Lock()
			defer mu.Unlock()
			event.Sequence = sequences[event.Run]
			sequences[event.Run]++
			events.push(event)
		})
	}()
	return events.all
}
