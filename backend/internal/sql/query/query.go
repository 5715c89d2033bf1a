// Package query is the one way in which a statement is tried, whether a model
// or a person wrote it: run within the limits, checked, and explained if it fails.
package query

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/reconcile"
	"sqlqueryagent/backend/internal/sql/standing"
	"sqlqueryagent/backend/internal/sql/verify"
)

// Runner tries statements on one database.
type Runner struct {
	Source source.Source
	Schema schema.Schema
	// Definitions is nil if none are to hold.
	Definitions *Definitions
	// Memory, if set, is shared by the runners of one Source. It is used while the source has the Version that it had
	// before Schema was read.
	Memory  *Memory
	Version string
	// MaxRows is how many rows an Outcome holds. Its Result is not bound by that.
	MaxRows  int
	Timeout  time.Duration
	SpoolDir string
	// DryRun has Run stop once the guard has approved a statement.
	DryRun bool
	// Record, if set, is told of each statement that was tried. Its error ends the work.
	Record func(outcome *Outcome, started time.Time) error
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
	// Caveats say what a total includes or a ranking hides. They are not mistakes.
	Caveats []string `json:"caveats"`
	// Checked is false if the checks could not read the statement, did not finish, or read only some of the rows.
	// Unchecked then says which, in sentences.
	Checked   bool     `json:"checked"`
	Unchecked []string `json:"unchecked,omitempty"`
	// Engine names the engine that gave the rows. Route says more, if that was not the source's usual way.
	Engine string `json:"engine,omitempty"`
	Route  string `json:"-"`
	// Ran is the statement with the standing filters in it, if they changed it, and LeftOut says what they leave out.
	// Ran may name hidden columns.
	Ran     string   `json:"ran,omitempty"`
	LeftOut []string `json:"left_out,omitempty"`
	// Uses records the definitions that the result depends on. Compiled is set if the statement is that of some
	// metrics.
	Uses     []metrics.Use     `json:"-"`
	Compiled *metrics.Compiled `json:"-"`
	// Bridge and Sentence are set if the rows are those of a reconciliation.
	Bridge   *reconcile.Bridge `json:"-"`
	Sentence string            `json:"-"`
	// Units holds the defined unit of a column, by its index. IncludesAll says that standing filters were set aside.
	Units       map[int]string `json:"-"`
	IncludesAll bool           `json:"-"`
	// DryRun marks a statement that was approved and not run. It has no columns and no rows.
	DryRun bool `json:"dry_run,omitempty"`

	// Tree is nil for a statement that failed or could not be read. Findings are what the checks found, which
	// Warnings puts into words.
	Tree     *sqltree.Tree    `json:"-"`
	Findings []verify.Finding `json:"-"`
	// Advice tells a model how to avoid those caveats that another query could.
	Advice []string `json:"-"`

	// Fault is the kind of Error. It is empty when Error is.
	Fault source.Fault `json:"-"`
	// ErrorForUser is Error without the advice that is meant for a model.
	ErrorForUser string `json:"-"`
	// withoutData stands in for an Error that may quote a stored value.
	withoutData string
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
	return &Outcome{
		SQL: sql, Columns: []string{}, Rows: [][]source.Value{}, Error: reason, Warnings: []Warning{},
		Caveats: []string{}, Fault: fault, ErrorForUser: reason,
	}
}

// Run tries a statement that should answer the last of a conversation's questions, if any were asked. A statement
// that is refused or fails gives an Outcome too. An error means that ctx has ended, that the database cannot be read,
// or that Record failed.
func (r *Runner) Run(ctx context.Context, sql string, questions ...string) (*Outcome, error) {
	return r.recorded(ctx, sql, questions, 0)
}

// Peek is Run for a caller that wants only the Outcome's own rows. It leaves no Result to close.
func (r *Runner) Peek(ctx context.Context, sql string) (*Outcome, error) {
	outcome, err := r.recorded(ctx, sql, nil, r.MaxRows+1)
	if err == nil && outcome.Result != nil {
		outcome.Result.Close()
		outcome.Result = nil
	}
	return outcome, err
}

// Refuse records a statement that the caller will not run.
func (r *Runner) Refuse(sql string, fault source.Fault, reason string) (*Outcome, error) {
	outcome := Failure(sql, fault, reason)
	if r.Record == nil {
		return outcome, nil
	}
	return outcome, r.Record(outcome, time.Now())
}

func (r *Runner) recorded(ctx context.Context, sql string, questions []string, stopAt int) (*Outcome, error) {
	started := time.Now()
	outcome, err := r.run(ctx, sql, questions, stopAt)
	if r.Record == nil {
		return outcome, err
	}
	tried := outcome
	switch {
	case err != nil && ctx.Err() != nil:
		tried = Failure(sql, source.Stopped, "The query was stopped.")
	case err != nil:
		tried = Failure(sql, source.Failed, problem.From(err).Message)
	}
	if recordErr := r.Record(tried, started); recordErr != nil && err == nil {
		if outcome.Result != nil {
			outcome.Result.Close()
		}
		return nil, recordErr
	}
	return outcome, err
}

func (r *Runner) run(ctx context.Context, sql string, questions []string, stopAt int) (*Outcome, error) {
	checks := r.prepareChecks(ctx, sql, questions)
	defer checks.stop()
	watched, route := source.WatchRoute(ctx)
	rows, err := result.Run(watched, r.reader(), sql, result.Options{
		Dir: r.SpoolDir, Timeout: r.Timeout, Preview: r.MaxRows + 1, MaxRows: stopAt, MaxBytes: result.DefaultMaxBytes,
	})
	if failure, ok := errors.AsType[*source.QueryError](err); ok {
		outcome := Failure(sql, failure.Fault, r.Schema.Explain(sql, failure))
		if outcome.ErrorForUser = r.Schema.ExplainToUser(sql, failure); failure.QuotesData {
			outcome.withoutData = "A value in the data did not suit one of the query’s functions or operators."
		}
		return outcome, nil
	}
	if errors.As(err, &definitions.Broken{}) {
		// No other query would do better, so this ends the work.
		return nil, r.brokenFilter(err)
	}
	if errors.As(err, &standing.Unreadable{}) {
		return Failure(sql, source.Failed, err.Error()), nil
	}
	if err != nil {
		return nil, err
	}
	page, err := rows.Page(0, r.MaxRows)
	if err != nil {
		rows.Close()
		return nil, err
	}
	outcome := &Outcome{
		SQL: sql, Columns: rows.Columns, Rows: page.Rows, RowCount: len(page.Rows),
		Truncated: page.Total > len(page.Rows) || page.Notice != "", Warnings: []Warning{}, Caveats: []string{},
		Result: rows, DryRun: r.DryRun, Engine: cmp.Or(route().Engine, r.Schema.Dialect.Name), Route: route().Note,
	}
	checks.finish(outcome)
	r.noteDefinitions(ctx, outcome)
	if ctx.Err() != nil {
		rows.Close()
		return nil, ctx.Err()
	}
	return outcome, nil
}

// ErrorWithoutData returns Error, or a general message if Error may quote a stored value.
func (o *Outcome) ErrorWithoutData() string { return cmp.Or(o.withoutData, o.Error) }

// Empty reports whether the statement ran and found nothing: no rows, or the
// one row of NULLs that a sum or a maximum over no rows gives.
func (o *Outcome) Empty() bool {
	if o.Error != "" || o.DryRun || len(o.Rows) > 1 || o.Truncated {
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

// FoundNothing is Empty, but also holds for a single count of zero.
func (o *Outcome) FoundNothing() bool {
	return o.Empty() || len(o.Rows) == 1 && len(o.Rows[0]) == 1 && o.Rows[0][0].Text == "0"
}
