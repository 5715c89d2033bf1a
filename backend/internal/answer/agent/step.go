package agent

import (
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Step is one thing that the agent did. Scripts depend on its JSON.
type Step struct {
	Index int      `json:"index"`
	Kind  StepKind `json:"kind"`
	// Label says what was done and Reason why, in words for someone who knows no SQL.
	Label  string     `json:"label"`
	Reason string     `json:"reason"`
	Status StepStatus `json:"status"`
	// Input is, for a model step, exactly what was sent to Recipient.
	Input        string `json:"input"`
	Recipient    string `json:"recipient"`
	Output       string `json:"output"`
	SQL          string `json:"sql"`
	Error        string `json:"error"`
	DurationMS   int64  `json:"duration_ms"`
	InputTokens  int    `json:"input_tokens"`
	OutputTokens int    `json:"output_tokens"`
	// Engine names the engine that ran a query.
	Engine  string    `json:"engine,omitempty"`
	Started time.Time `json:"-"`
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

// Journal keeps an answer's steps, and announces each as it begins and ends.
type Journal struct {
	Answer *Answer
	Emit   func(Event)
}

// begin returns the step as announced, to be filled in and handed to end.
func (j Journal) begin(step Step) (begun Step, end func(Step)) {
	step.Index, step.Status, step.Started = len(j.Answer.Steps), StepRunning, time.Now()
	j.Answer.Steps = append(j.Answer.Steps, step)
	j.Emit(StepChanged{step})
	return step, func(step Step) {
		if step.Status, step.DurationMS = StepDone, time.Since(step.Started).Milliseconds(); step.Error != "" {
			step.Status = StepFailed
		}
		j.Answer.Steps[step.Index] = step
		j.Emit(StepChanged{step})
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
