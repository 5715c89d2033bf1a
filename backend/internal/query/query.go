// Package query is the one way in which a statement is tried, whether a model
// or a person wrote it: run within the limits, and explained if it fails.
package query

import (
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/schema"
	"sqlqueryagent/backend/internal/source"
)

// Runner tries statements on one database.
type Runner struct {
	Source source.Source
	Schema schema.Schema
	// MaxRows is how many rows an Outcome holds. Its Result is not bound by that.
	MaxRows  int
	Timeout  time.Duration
	SpoolDir string
}

// Outcome is a statement that was tried. Scripts depend on its JSON.
type Outcome struct {
	SQL     string           `json:"sql"`
	Columns []string         `json:"columns"`
	Rows    [][]source.Value `json:"rows"`
	// RowCount counts Rows; Truncated says that the query has more.
	RowCount  int       `json:"row_count"`
	Truncated bool      `json:"truncated"`
	Error     string    `json:"error"`
	Warnings  []Warning `json:"warnings"`

	// Fault is set when Error is.
	Fault source.Fault `json:"-"`
	// Result holds every row of a statement that ran. The caller closes it.
	Result *result.Result `json:"-"`
}

// Warning is a doubt about a result or an answer, in plain words.
type Warning struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Failure is the Outcome of a statement that did not run.
func Failure(sql string, fault source.Fault, reason string) *Outcome {
	return &Outcome{SQL: sql, Columns: []string{}, Rows: [][]source.Value{}, Error: reason, Warnings: []Warning{}, Fault: fault}
}

// Run tries a statement. One that is refused or fails is an Outcome too: an
// error means that ctx has ended or that the database cannot be read.
func (r *Runner) Run(ctx context.Context, sql string) (*Outcome, error) { return r.run(ctx, sql, 0) }

// Peek is Run for a caller that wants only the Outcome's own rows. It leaves no Result to close.
func (r *Runner) Peek(ctx context.Context, sql string) (*Outcome, error) {
	outcome, err := r.run(ctx, sql, r.MaxRows+1)
	if err == nil && outcome.Result != nil {
		outcome.Result.Close()
		outcome.Result = nil
	}
	return outcome, err
}

func (r *Runner) run(ctx context.Context, sql string, stopAt int) (*Outcome, error) {
	rows, err := result.Run(ctx, r.Source, sql, result.Options{
		Dir: r.SpoolDir, Timeout: r.Timeout, Preview: r.MaxRows + 1, MaxRows: stopAt, MaxBytes: result.DefaultMaxBytes,
	})
	if failure, ok := errors.AsType[*source.QueryError](err); ok {
		return Failure(sql, failure.Fault, r.Schema.Explain(sql, failure)), nil
	}
	if err != nil {
		return nil, err
	}
	page, err := rows.Page(0, r.MaxRows)
	if err != nil {
		rows.Close()
		return nil, err
	}
	return &Outcome{
		SQL: sql, Columns: rows.Columns, Rows: page.Rows, RowCount: len(page.Rows),
		Truncated: page.Total > len(page.Rows) || page.Notice != "", Warnings: []Warning{}, Result: rows,
	}, nil
}

// Empty reports whether the statement ran and found nothing: no rows, or the
// one row of NULLs that a sum or a maximum over no rows gives.
func (o *Outcome) Empty() bool {
	if o.Error != "" || len(o.Rows) > 1 || o.Truncated {
		return false
	}
	for _, row := range o.Rows {
		for _, value := range row {
			if value.Kind != source.Null {
				return false
			}
		}
	}
	return true
}
