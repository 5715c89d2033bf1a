package planner

import (
	"context"
	"math"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/query"
)

// figure is the finding's result, if that is one row with one number.
func (f *Finding) figure() (float64, bool) {
	final := f.FinalQuery()
	if f.Status != agent.Answered || final == nil || final.Truncated || len(final.Rows) != 1 {
		return 0, false
	}
	numbers := slices.DeleteFunc(slices.Clone(final.Rows[0]), func(v source.Value) bool { return !v.Kind.IsNumber() })
	if len(numbers) != 1 {
		return 0, false
	}
	figure, isFinite := numbers[0].Float()
	return figure, isFinite && math.Abs(figure) <= 1<<53
}

// isEmpty reports whether the finding's query ran, and gave no rows or only NULL.
func (f *Finding) isEmpty() bool {
	return f.Status == agent.Answered && f.Final != nil && f.FinalQuery().Empty()
}

// total finds the rows behind the finding's figure, which it must have.
func (f *Finding) total(ctx context.Context, runner *query.Runner, today time.Time) (change.Total, error) {
	final := f.FinalQuery()
	return change.Given{IncludesAll: f.IncludesAll, Figure: change.Figure{
		SQL: final.SQL, Request: f.Metrics, Asked: today, Columns: final.Columns, Row: final.Rows[0],
		Column: slices.IndexFunc(final.Rows[0], func(value source.Value) bool { return value.Kind.IsNumber() }),
	}}.Total(ctx, runner)
}
