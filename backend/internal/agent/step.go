package agent

import (
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// Step is one thing that the agent did.
type Step struct {
	Index int      `json:"index"`
	Kind  StepKind `json:"kind"`
	// Label says what was done, in words for someone who knows no SQL.
	Label      string     `json:"label"`
	Status     StepStatus `json:"status"`
	SQL        string     `json:"sql"`
	Error      string     `json:"error"`
	DurationMS int64      `json:"duration_ms"`
}

// StepKind is what a step did.
type StepKind string

// The kinds of step.
const (
	ModelStep  StepKind = "model"
	QueryStep  StepKind = "query"
	SchemaStep StepKind = "schema"
)

// StepStatus is how far a step has come.
type StepStatus string

// The statuses of a step.
const (
	StepRunning StepStatus = "running"
	StepDone    StepStatus = "done"
	StepFailed  StepStatus = "failed"
)

// begin announces a step, and returns the function that ends it, with the reason if it failed.
func (r *run) begin(step Step) (end func(failure string)) {
	step.Index, step.Status = len(r.answer.Steps), StepRunning
	r.answer.Steps = append(r.answer.Steps, step)
	r.emit(StepChanged{step})
	started := time.Now()
	return func(failure string) {
		step.Status, step.Error, step.DurationMS = StepDone, failure, time.Since(started).Milliseconds()
		if failure != "" {
			step.Status = StepFailed
		}
		r.answer.Steps[step.Index] = step
		r.emit(StepChanged{step})
	}
}

func reason(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return "Stopped."
	}
	return problem.From(err).Message
}

// lookingAt words a step that reads the given tables.
func lookingAt(tables []*source.Table) string {
	const most = 3
	if len(tables) == 0 {
		return "Looking at the data"
	}
	var names []string
	for _, table := range tables[:min(len(tables), most)] {
		names = append(names, words.Plural(words.Plain(table.Name)))
	}
	if len(tables) > most {
		names = append(names, "more")
	}
	return "Looking at " + words.List(names, "and")
}
