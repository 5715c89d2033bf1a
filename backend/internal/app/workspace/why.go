package workspace

import (
	"cmp"
	"context"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/query"
)

// Point names a figure whose change is to be explained.
type Point struct {
	// Answered is the result of an answer or a tile. Shown is the same, or that result as it was sorted and filtered.
	Answered string `json:"answered"`
	Shown    string `json:"shown"`
	Row      int    `json:"row"`
	Column   int    `json:"column"`
	// YearBefore compares with the same days a year before, and not with the period before.
	YearBefore bool `json:"year_before"`
}

// Why splits the change in a figure, with no model.
func (w *Workspace) Why(job Job, point Point) (*change.Change, error) {
	return await(w, job, func(ctx context.Context, _ *run) (*change.Change, error) {
		d, rows, row, err := w.row(Ref{job.Database, point.Shown}, point.Row)
		if err != nil {
			return nil, err
		}
		owner, _ := w.history.Owner(point.Answered) // Without an owner there is no turn to read.
		turn, err := w.history.Read(owner)
		if err != nil || turn.Answer == nil || point.Column < 0 || point.Column >= len(row) {
			return nil, problem.New(problem.BadInput, "Only a figure of a finished answer can be explained.")
		}
		runner, err := d.studied(ctx, turn.Answer.IncludesAll)
		if err != nil {
			return nil, err
		}
		asked := turn.AskedAt
		if turn.Pin != nil {
			asked = cmp.Or(turn.Pin.RanAt, asked)
		}
		return change.Why(ctx, runner, change.Figure{
			SQL: turn.Answer.SQL, Request: optional(turn.Answer.Metrics, restoredRequest), Asked: time.UnixMilli(asked),
			Columns: rows.Columns, Row: row, Column: point.Column,
		}, point.YearBefore, time.Now())
	})
}

// studied returns a runner that sees what an answer does, once the profile has found the groups and dates.
func (d *database) studied(ctx context.Context, includeAll bool) (*query.Runner, error) {
	d.Study(ctx)()
	return d.Runner(ctx, true, includeAll)
}
