package source

import "context"

// Planner is a SQLite source, which can say how it would run a statement.
type Planner interface {
	Source
	// Plan compiles a statement, and fails as Query would if it is wrong or not allowed. If trialSteps is above
	// zero, it also runs the statement for up to that many steps of the engine, and drops the rows.
	Plan(ctx context.Context, sql string, trialSteps int) (*Plan, error)
}

// Plan is how SQLite would run a statement.
type Plan struct {
	Columns []string
	Steps   []PlanStep
	// Quick is set if the trial reached the last row, or gave rows in a steady stream.
	Quick bool
	// Stamp is the same for two plans only if the data is. It is empty just after a change, when the file's
	// time could not yet show a further one.
	Stamp string
}

// PlanStep is a line of EXPLAIN QUERY PLAN. Nested is set for a line that belongs to another.
type PlanStep struct {
	Detail string
	Nested bool
}
