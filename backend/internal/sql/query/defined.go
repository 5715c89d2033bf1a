package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/standing"
)

// BrokenDefinition is the kind of warning for a definition that no longer fits the data. Scripts depend on it.
const BrokenDefinition = "broken_definition"

// Definitions are the user's, as they hold for a Runner's statements.
type Definitions struct {
	// Visible is bound to the Runner's Schema, and is all that a model may use.
	Visible *definitions.Bound
	// Whole is bound to the database with its hidden columns, which Unhidden reads. Standing filters come from
	// there, so that they hold even if they test a hidden column.
	Whole    *definitions.Bound
	Unhidden source.Source
	// IncludesAll sets the standing filters aside.
	IncludesAll bool
}

// Defined returns the definitions that a model may use, which may be nil.
func (r *Runner) Defined() *definitions.Bound {
	if r.Definitions == nil {
		return nil
	}
	return r.Definitions.Visible
}

// Reader returns the source as the Runner's statements see it, with the standing filters applied.
func (r *Runner) Reader() source.Source {
	if d := r.Definitions; d == nil || d.IncludesAll || len(d.Whole.Tables) == 0 {
		return r.Source
	}
	return filtered{r.Source, r, false}
}

type filtered struct {
	source.Source
	runner *Runner
	isDry  bool
}

func (f filtered) Query(ctx context.Context, sql string, sink source.Sink) error {
	d, visible, whole := f.runner.Definitions, f.Source, f.runner.Definitions.Unhidden
	if f.isDry {
		visible, whole = compileOnly{visible}, compileOnly{whole}
	}
	applied, unfiltered := standing.Apply(d.Whole, sql)
	if unfiltered == nil && (applied.SQL == sql || f.runner.canSee(applied.SQL)) {
		return visible.Query(ctx, applied.SQL, sink)
	}
	// The statement as it was written must pass the guard and read nothing hidden. Its own faults come first.
	if _, err := source.Collect(ctx, compileOnly{f.Source}, sql, 1); err != nil {
		return err
	}
	if unfiltered != nil {
		return unfiltered
	}
	err := whole.Query(ctx, applied.SQL, sink)
	if failure, ok := errors.AsType[*source.QueryError](err); ok && failure.Fault == source.Failed {
		// The engine's message may quote the filter's hidden column, or its values.
		return &source.QueryError{
			Fault: source.Failed, Message: "The query failed once the standing filters were added.",
		}
	}
	return err
}

// canSee reports whether a statement with its filters names nothing that is hidden.
func (r *Runner) canSee(sql string) bool {
	if r.Definitions.Whole == r.Definitions.Visible {
		return true
	}
	tree, err := r.Schema.Parse(sql)
	return err == nil && tree.IsBound()
}

// reader is Reader for a statement that is to be tried, which in a dry run is only compiled.
func (r *Runner) reader() source.Source {
	if f, isFiltered := r.Reader().(filtered); isFiltered {
		f.isDry = r.DryRun
		return f
	}
	if r.DryRun {
		return compileOnly{r.Source}
	}
	return r.Source
}

// noteDefinitions says on the Outcome of a statement that ran what the definitions did to it.
func (r *Runner) noteDefinitions(ctx context.Context, outcome *Outcome) {
	if r.Definitions != nil {
		outcome.Units = unitsOf(r.Definitions.Visible, outcome)
	}
	if ran := r.noteFilters(ctx, outcome, outcome.SQL); ran != "" {
		// The rows behind a total, and an export, are read later from this statement.
		outcome.Ran, outcome.Result.SQL = ran, ran
	}
}

// noteFilters adds to an Outcome which tables a statement reads, and what is left out of them. It returns the statement
// with the standing filters in it, or "" if they do not change it.
func (r *Runner) noteFilters(ctx context.Context, outcome *Outcome, sql string) string {
	d := r.Definitions
	if d == nil {
		return ""
	}
	applied, err := standing.Apply(d.Whole, sql)
	for _, table := range applied.Tables {
		outcome.Uses = append(outcome.Uses, metrics.UseOfTable(d.Whole, table))
	}
	if err != nil || applied.SQL == sql {
		return ""
	}
	if outcome.IncludesAll = d.IncludesAll; d.IncludesAll {
		return ""
	}
	for _, table := range applied.Filtered {
		sentence := r.leftOut(ctx, table, !slices.Equal(applied.Tables, []*source.Table{table}))
		if sentence != "" && !slices.Contains(outcome.LeftOut, sentence) {
			outcome.LeftOut = append(outcome.LeftOut, sentence)
		}
	}
	return applied.SQL
}

const leftOutTime = 2 * time.Second

// leftOut says what a table's own filter leaves out, or is empty if that is nothing. Of a filter that tests a hidden
// column it gives neither the rule nor the count, since a model may read the sentence.
func (r *Runner) leftOut(ctx context.Context, table *source.Table, hasOthers bool) string {
	d, thing := r.Definitions, words.Singular(words.Plain(table.Bare()))
	size, belongings := "some "+words.Plural(thing), ""
	if hasOthers {
		belongings = " and what belongs to them"
	}
	visible, err := d.Visible.Table(table.Name)
	if err != nil || d.Visible.Filter(visible) == nil {
		return "Leaves out " + size + belongings + ", by a rule of yours."
	}
	filter, name := d.Visible.Filter(visible), r.Schema.Dialect.QuoteTable(table)
	if !table.Costly && !r.DryRun {
		ctx, cancel := context.WithTimeout(ctx, leftOutTime)
		defer cancel()
		rows, err := source.Collect(ctx, r.Source, fmt.Sprintf(
			"SELECT count(*) FROM %s AS counted WHERE CASE WHEN %s THEN 1 ELSE 0 END = 0", name,
			filter.SQL(func(*source.Table) string { return "counted" })), 1)
		if err == nil {
			n, _ := rows[0][0].Float()
			if size = words.Count(int(n), thing); n == 0 {
				return ""
			}
		}
	}
	return fmt.Sprintf("Leaves out %s%s. By your rule, they count only where %s.", size, belongings,
		words.Clip(metrics.Phrase(filter), 200))
}

// Broken warns of each definition that no longer fits the data. The warnings may name hidden columns.
func (r *Runner) Broken() (warnings []Warning) {
	if r.Definitions != nil {
		for _, broken := range r.Definitions.Whole.Broken {
			warnings = append(warnings, Warning{BrokenDefinition, broken.Error()})
		}
	}
	return warnings
}

// brokenFilter is the problem of a standing filter that cannot be applied. It may reach a trace, so it gives the
// cause only if nothing is hidden.
func (r *Runner) brokenFilter(err error) error {
	if broken, _ := errors.AsType[definitions.Broken](err); r.Definitions.Whole != r.Definitions.Visible {
		err = problem.Sentence("The definition on line %d no longer fits the data.", broken.Line)
	}
	return problem.New(problem.BrokenDefinition, "%v Correct it or remove it, and try again.", err)
}

// Mistaken is the Outcome of a request that could not be compiled. The mistake may quote a definition.
func Mistaken(err error) *Outcome {
	outcome := Failure("", source.Failed, err.Error())
	if errors.As(err, &definitions.Broken{}) {
		outcome.withoutData = "A definition that this needs is broken."
	}
	return outcome
}

// Compile writes the SQL for a request. An error that is a metrics.Mistake says what is wrong with the request.
func (r *Runner) Compile(ctx context.Context, request metrics.Request, now time.Time) (*metrics.Compiled, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	compiled, err := metrics.Compile(ctx, r.Reader(), r.Defined(), request, now)
	if errors.As(err, &definitions.Broken{}) && !errors.As(err, &metrics.Mistake{}) {
		err = r.brokenFilter(err)
	}
	return compiled, err
}

// RunCompiled is Run for the SQL of a request.
func (r *Runner) RunCompiled(ctx context.Context, compiled *metrics.Compiled) (*Outcome, error) {
	outcome, err := r.Run(ctx, compiled.SQL)
	if err != nil || outcome.Error != "" {
		return outcome, err
	}
	outcome.Compiled, outcome.Advice, outcome.Units = compiled, nil, map[int]string{}
	outcome.Caveats = append(outcome.Caveats, compiled.Caveats...)
	for _, m := range compiled.Measures {
		outcome.Uses = append(outcome.Uses, metrics.UseOf(r.Defined(), m))
		for i, name := range outcome.Columns {
			if name == m.Name || name == m.Name+" before" {
				outcome.Units[i] = m.Unit
			}
		}
	}
	return outcome, nil
}

// Propose says what a change to the definitions would do to the figures. The outcome is for the user alone.
func (r *Runner) Propose(ctx context.Context, change definitions.Change, now time.Time) (metrics.Proposal, error) {
	if r.DryRun {
		after, err := metrics.Changed(r.Definitions.Whole, change)
		if err != nil {
			return metrics.Proposal{}, err
		}
		return metrics.Proposal{Change: change, Says: metrics.Says(after, change.Set), Effects: []metrics.Effect{}}, nil
	}
	return metrics.Propose(ctx, r.Definitions.Unhidden, r.Definitions.Whole, change, now)
}

// unitsOf finds the columns of a result that are in a unit which the user has defined.
func unitsOf(defined *definitions.Bound, outcome *Outcome) map[int]string {
	units := map[int]string{}
	for i, column := range lineage.Of(outcome.Tree, len(outcome.Columns)) {
		if column.Unit != lineage.Stored || len(column.Sources) != 1 {
			continue
		}
		if own := defined.Column(column.Sources[0]); math.Abs(column.Factor/cmp.Or(own.Scale, 1)-1) < 1e-9 {
			units[i] = own.Unit
		}
	}
	return units
}
