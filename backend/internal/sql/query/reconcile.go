package query

import (
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// reconciling does some work on two tables, within the time of a query. Its error is fit to show, and is a
// problem.BadInput that reveals only names if the pairing does not fit the tables or they cannot be read.
func reconciling[T any](
	ctx context.Context, r *Runner, work func(context.Context, reconcile.Subject) (T, error),
) (T, error) {
	limited, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	done, err := work(limited, reconcile.Subject{Source: r.reader(), Schema: r.Schema, Defined: r.Defined()})
	_, isFailure := errors.AsType[*source.QueryError](err)
	switch {
	case err == nil || ctx.Err() != nil:
	case errors.As(err, &reconcile.Mistake{}):
		err = problem.New(problem.BadInput, "%v", err)
	case errors.As(err, &definitions.Broken{}):
		err = r.brokenFilter(err)
	case limited.Err() != nil:
		err = problem.New(problem.BadInput, "The two tables could not be read within the time limit of %g seconds. "+
			"Raise it, and try again.", r.Timeout.Seconds())
	case isFailure:
		err = problem.New(problem.BadInput, "One of the two tables could not be read. Browse each to see why.")
	}
	return done, err
}

// ProposePairing completes a draft from the tables' values.
func (r *Runner) ProposePairing(ctx context.Context, draft reconcile.Pairing) (reconcile.Pairing, error) {
	return reconciling(ctx, r, func(ctx context.Context, s reconcile.Subject) (reconcile.Pairing, error) {
		return reconcile.Propose(ctx, s, draft)
	})
}

// Pair reads and pairs two tables. With describes, their rows can be shown with all their columns.
func (r *Runner) Pair(ctx context.Context, p reconcile.Pairing, describes bool) (*reconcile.Reconciliation, error) {
	return reconciling(ctx, r, func(ctx context.Context, s reconcile.Subject) (*reconcile.Reconciliation, error) {
		return reconcile.Run(ctx, s, p, describes)
	})
}

// Reconcile is Run for a pairing. The Outcome's rows are the lines of its bridge.
func (r *Runner) Reconcile(ctx context.Context, p reconcile.Pairing) (*Outcome, error) {
	started := time.Now()
	paired, err := r.Pair(ctx, p, false)
	if err != nil {
		return nil, err
	}
	rows, err := result.Fill(ctx, paired.Table(), paired.SQL, result.Options{
		Dir: r.SpoolDir, Timeout: r.Timeout, Preview: len(paired.Lines) + 1, MaxBytes: result.DefaultMaxBytes,
	})
	if err != nil {
		return nil, err
	}
	page, err := rows.Page(0, len(paired.Lines))
	outcome := &Outcome{
		SQL: paired.SQL, Columns: rows.Columns, Rows: page.Rows, RowCount: len(page.Rows), Warnings: []Warning{},
		Caveats: paired.Caveats, Checked: true, Result: rows, Bridge: new(paired.Bridge), Sentence: paired.Sentence(),
	}
	if outcome.DryRun = r.DryRun; r.DryRun {
		outcome.Rows, outcome.RowCount = [][]source.Value{}, 0
	}
	for _, side := range []reconcile.Side{paired.Pairing.Left, paired.Pairing.Right} {
		r.noteFilters(ctx, outcome, "SELECT 1 FROM "+r.Schema.Dialect.QuoteTable(r.Schema.Table(side.Table)))
	}
	if err == nil && r.Record != nil {
		err = r.Record(outcome, started)
	}
	if err != nil {
		rows.Close()
		return nil, err
	}
	return outcome, nil
}
