package workspace

import (
	"context"
	"io"
	"path/filepath"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/review"
)

// Definitions is what the user has said that a database means.
type Definitions struct {
	File    string           `json:"file"`
	Content definitions.File `json:"content"`
	Lines   []metrics.Line   `json:"lines"`
	// Uses records them as they are now, to be set against what an answer used.
	Uses []metrics.Use `json:"uses"`
	// Held has the path of each line that is kept from a model.
	Held [][]string `json:"held"`
	// Problem says why the file cannot be read, or is empty.
	Problem string `json:"problem"`
	CanUndo bool   `json:"can_undo"`
}

// Definitions reads a database's definitions.
func (w *Workspace) Definitions(id string) (*Definitions, error) {
	return w.changeDefinitions(id, func(*database) error { return nil })
}

// Define saves a change, which Undo can take back.
func (w *Workspace) Define(id string, change definitions.Change) (*Definitions, error) {
	return w.Accept(id, agent.Proposal{Proposal: metrics.Proposal{Change: change}})
}

// Accept saves what an answer proposed.
func (w *Workspace) Accept(id string, proposal agent.Proposal) (*Definitions, error) {
	return w.changeDefinitions(id, func(d *database) error {
		edit, err := d.Accept(d.ctx, proposal)
		if err == nil && proposal.Note == "" {
			d.edits = append(d.edits, edit)
		}
		return err
	})
}

// ImportDefinitions adds those of a file that someone has exported.
func (w *Workspace) ImportDefinitions(id, text string) (*Definitions, error) {
	if len(text) > definitions.MaxFileSize {
		return nil, problem.New(problem.BadInput,
			"This file is too large to hold definitions. Choose one that was exported.")
	}
	file, err := definitions.Parse([]byte(text))
	switch {
	case err != nil:
		return nil, problem.New(problem.BadInput, "This file cannot be read, at %v", err)
	case file.IsEmpty():
		return nil, problem.New(problem.BadInput, "This file has no definitions. Choose one that was exported.")
	}
	return w.Define(id, definitions.Change{Set: file, Adds: true})
}

// ExportDefinitions saves a copy of their file, under the name by which it is found beside the database.
func (w *Workspace) ExportDefinitions(id string) (Saved, error) {
	d, err := w.database(id)
	if err != nil {
		return Saved{}, err
	}
	text, err := d.DefinitionsFile().Text()
	if err != nil {
		return Saved{}, err
	}
	destination, err := w.screen.ChooseFile(filepath.Base(d.DefinitionsFile().Beside))
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return w.save(destination, func(out io.Writer) error {
		_, err := out.Write(text)
		return err
	})
}

// UndoDefinition takes back the latest change that was made since the database was opened.
func (w *Workspace) UndoDefinition(id string) (*Definitions, error) {
	return w.changeDefinitions(id, func(d *database) error {
		last := len(d.edits) - 1
		if last < 0 {
			return problem.New(problem.BadInput, "There is nothing to undo.")
		}
		err := d.Undo(d.edits[last])
		if err == nil {
			d.edits = d.edits[:last]
		}
		return err
	})
}

func (w *Workspace) changeDefinitions(id string, change func(*database) error) (*Definitions, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	d.editing.Lock()
	defer d.editing.Unlock()
	if err := change(d); err != nil {
		return nil, err
	}
	view := &Definitions{
		File: d.DefinitionsFile().Path, Lines: []metrics.Line{}, Uses: []metrics.Use{}, Held: [][]string{},
		CanUndo: len(d.edits) > 0,
	}
	defined, err := d.Definitions(d.ctx)
	if err != nil {
		view.Problem = problem.From(err).Message
		return view, nil
	}
	view.Content, view.Lines, view.Uses = defined.File, metrics.Lines(defined, defined.File), metrics.Uses(defined)
	if !defined.IsEmpty() {
		view.Held = append(view.Held, d.HeldDefinitions(d.ctx)...)
	}
	return view, nil
}

// Propose says what a change would do to the figures, and saves nothing.
func (w *Workspace) Propose(job Job, change definitions.Change) (metrics.Proposal, error) {
	return await(w, job, func(ctx context.Context, r *run) (metrics.Proposal, error) {
		return r.database.Propose(ctx, change)
	})
}

// MetricToday works a metric out over all its rows.
func (w *Workspace) MetricToday(job Job, metric string) (string, error) {
	return await(w, job, func(ctx context.Context, r *run) (string, error) { return r.database.Today(ctx, metric) })
}

// Review looks a database over. It sends each finding as an event, and returns them all, ranked.
func (w *Workspace) Review(job Job) ([]review.Finding, error) {
	return await(w, job, func(ctx context.Context, r *run) ([]review.Finding, error) {
		findings := []review.Finding{}
		err := r.database.Review(ctx, func(f review.Finding) {
			w.screen.Send(RunEvent{Run: job.Run, Sequence: len(findings), Type: FindingEvent, Finding: &f})
			findings = append(findings, f)
		})
		review.Rank(findings)
		return findings, err
	})
}

// SuggestMetrics has the model propose metrics.
func (w *Workspace) SuggestMetrics(job Job) (service.Suggested, error) {
	return await(w, job, func(ctx context.Context, r *run) (service.Suggested, error) {
		return w.service.SuggestMetrics(ctx, r.database.Database)
	})
}

// withDefinitions does some work that needs a database's definitions, and whose error is fit to show.
func withDefinitions[T any](w *Workspace, id string, work func(*definitions.Bound) (T, error)) (value T, err error) {
	d, err := w.database(id)
	if err != nil {
		return value, err
	}
	defined, err := d.Definitions(d.ctx)
	if err != nil {
		return value, err
	}
	if value, err = work(defined); err != nil {
		return value, problem.New(problem.BadInput, "%v", err)
	}
	return value, nil
}

// DraftMetric makes a metric of a column of an answer's query, for the user to name and save.
func (w *Workspace) DraftMetric(id, sql string, column int, name string) (definitions.Metric, error) {
	return withDefinitions(w, id, func(defined *definitions.Bound) (definitions.Metric, error) {
		// A query that cannot be read has no tree, which Draft explains.
		tree, _ := defined.Schema.Parse(sql)
		return metrics.Draft(defined, tree, column, name)
	})
}

// Compose writes the SQL for what a form's menus say.
func (w *Workspace) Compose(id string, pick metrics.Pick) (string, error) {
	return withDefinitions(w, id, func(defined *definitions.Bound) (string, error) {
		return metrics.Compose(defined, pick)
	})
}

const maxOfferedValues = 200

// ColumnValues lists the commonest values that are known of table.column, for a form to offer.
func (w *Workspace) ColumnValues(id, column string) ([]string, error) {
	return withDefinitions(w, id, func(defined *definitions.Bound) ([]string, error) {
		field, err := defined.Field(column, nil)
		if err != nil {
			return nil, err
		}
		values := defined.Schema.Profile.Column(field).Values
		return append([]string{}, values[:min(len(values), maxOfferedValues)]...), nil
	})
}
