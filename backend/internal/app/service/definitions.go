package service

import (
	"bytes"
	"context"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
)

// DefinitionsFile is where the database's definitions are, or would be, kept.
func (d *Database) DefinitionsFile() definitions.Store {
	return definitions.Find(d.namedDefinitions, d.place.Database, d.place.Own)
}

// define gives a runner the definitions, of which a model may use those that the screen lets through.
// The whole catalogue is nil if nothing is hidden.
func (d *Database) define(s *shared, whole *source.Catalog) error {
	file, err := d.DefinitionsFile().Read()
	if err != nil {
		return err
	}
	visible := s.runner.Schema
	defined := &query.Definitions{Whole: definitions.Bind(file, visible), Unhidden: d.source}
	if defined.Visible = defined.Whole; whole != nil {
		defined.Whole = definitions.Bind(file, schema.New(whole, visible.Dialect, visible.Profile))
		defined.Visible, s.heldDefinitions = s.screen.Definitions(defined.Whole, visible)
	}
	s.runner.Definitions, s.runner.Schema = defined, defined.Visible.Schema
	return nil
}

// definedRunner returns a runner for what the user alone sees, with every column and every definition.
func (d *Database) definedRunner(ctx context.Context, learnt *profile.Profile) (*query.Runner, error) {
	runner, err := d.runner(ctx, d.source, learnt)
	if err != nil {
		return nil, err
	}
	runner.Record = d.auditLog().Record
	return runner, d.define(&shared{runner: runner}, nil)
}

// studied is definedRunner with what has been learnt of the data so far.
func (d *Database) studied(ctx context.Context) (*query.Runner, error) {
	var learnt *profile.Profile
	if a, err := d.assess(ctx, false); err == nil {
		if seen, err := d.visible(ctx, a); err == nil {
			learnt = seen.profiler.Current(ctx)
		}
	}
	return d.definedRunner(ctx, learnt)
}

// Definitions reads the definitions, and binds them to the tables as they are now.
func (d *Database) Definitions(ctx context.Context) (*definitions.Bound, error) {
	runner, err := d.studied(ctx)
	if err != nil {
		return nil, err
	}
	return runner.Defined(), nil
}

// Metric works out a request as Query does a statement. The Outcome warns of every broken definition.
func (d *Database) Metric(ctx context.Context, request metrics.Request, whole bool) (*query.Outcome, error) {
	runner, err := d.definedRunner(ctx, nil)
	if err != nil {
		return nil, err
	}
	runner.Definitions.IncludesAll = d.service.config.Extras().IncludeAll
	compiled, err := runner.Compile(ctx, request, time.Now())
	if err != nil {
		return nil, d.fitMistake(err)
	}
	outcome, err := runner.RunCompiled(ctx, compiled)
	if err != nil {
		return nil, d.fitMistake(err)
	}
	if outcome.Warnings = append(outcome.Warnings, runner.Broken()...); !whole && outcome.Result != nil {
		outcome.Result.Close()
	}
	return outcome, nil
}

// fitMistake turns what is wrong with a request or a definition into a problem.
func (d *Database) fitMistake(err error) error {
	failed, isFailure := errors.AsType[*source.QueryError](err)
	switch {
	case errors.As(err, &definitions.Broken{}):
		return problem.New(problem.BrokenDefinition, "%v Correct it in %s.", err, d.DefinitionsFile().Path)
	case errors.As(err, &metrics.Mistake{}):
		return problem.New(problem.BadInput, "%v", err)
	case isFailure:
		return problem.New(problem.BadInput, "%s", failed.Message)
	}
	return d.DefinitionsFile().Explain(err)
}

// Propose says what a change would do to the figures, and saves nothing.
func (d *Database) Propose(ctx context.Context, change definitions.Change) (metrics.Proposal, error) {
	runner, err := d.studied(ctx)
	if err != nil {
		return metrics.Proposal{}, err
	}
	proposal, err := runner.Propose(ctx, change, time.Now())
	return proposal, d.fitMistake(err)
}

// Today works a metric out over all its rows, as a person reads it.
func (d *Database) Today(ctx context.Context, metric string) (string, error) {
	runner, err := d.definedRunner(ctx, nil)
	if err != nil {
		return "", err
	}
	figure, err := metrics.Today(ctx, d.source, runner.Defined(), metric, time.Now())
	return figure, d.fitMistake(err)
}

// Edit is the text of the definitions before and after a change.
type Edit struct{ before, after []byte }

// Define saves a change, unless it would break a definition.
func (d *Database) Define(ctx context.Context, change definitions.Change) (edit Edit, err error) {
	tables, err := d.Schema(ctx)
	if err != nil {
		return edit, err
	}
	err = d.DefinitionsFile().Update(func(old []byte) ([]byte, error) {
		file, err := definitions.Parse(old)
		if err == nil {
			_, err = metrics.Changed(definitions.Bind(file, tables), change)
		}
		if edit.before = old; err == nil {
			edit.after, err = change.Apply(old)
		}
		return edit.after, err
	})
	return edit, d.fitMistake(err)
}

// Undo takes an edit back, unless the definitions have been changed since.
func (d *Database) Undo(edit Edit) error {
	return d.DefinitionsFile().Update(func(now []byte) ([]byte, error) {
		if !bytes.Equal(now, edit.after) {
			return nil, problem.New(problem.BadInput,
				"The definitions have been changed since, so this cannot be undone. Edit them instead.")
		}
		return edit.before, nil
	})
}

// Accept saves what an answer proposed. The Edit is zero for a note.
func (d *Database) Accept(ctx context.Context, proposal agent.Proposal) (Edit, error) {
	if proposal.Note == "" {
		return d.Define(ctx, proposal.Change)
	}
	memory, err := d.Memory()
	if err == nil {
		_, err = memory.Add(knowledge.Entry{Kind: knowledge.Note, Text: proposal.Note})
	}
	return Edit{}, err
}
