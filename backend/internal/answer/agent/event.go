package agent

import (
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/query"
)

// Event is something that happened on the way to an answer.
type Event interface{ event() }

// Asked is the first event of a run that a planner has started.
type Asked struct{ Question string }

// StepChanged says that a step has begun or ended.
type StepChanged struct{ Step Step }

// Drafted carries more of the answer's draft, which the Answer's text replaces.
type Drafted struct{ Text string }

// DraftDiscarded says that the draft so far was not the answer after all.
type DraftDiscarded struct{}

// Found carries the result that the answer now rests on, in place of any earlier one.
type Found struct {
	Query *query.Outcome
	Chart chart.Wish
}

// Ended is the last event of a run.
type Ended struct{ Answer *Answer }

func (Asked) event()          {}
func (StepChanged) event()    {}
func (Drafted) event()        {}
func (DraftDiscarded) event() {}
func (Found) event()          {}
func (Ended) event()          {}
