package service

import (
	"context"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Reconciler returns a runner for comparing two tables with no model. With asShared it reads what an answer does, and
// so no hidden column.
func (d *Database) Reconciler(ctx context.Context, asShared, includeAll bool) (runner *query.Runner, err error) {
	if asShared {
		var visible shared
		visible, err = d.share(ctx, d.auditLog())
		runner = visible.runner
	} else {
		runner, err = d.definedRunner(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	runner.Definitions.IncludesAll = includeAll
	return runner, nil
}

// SheetsOf lays a reconciliation out as a workbook: the bridge, how it was made, and the rows of each line.
func SheetsOf(r *reconcile.Reconciliation) []export.Sheet {
	sheets := []export.Sheet{{Name: "Bridge", Rows: r.Table()}, {Name: "Method", Rows: r.Method()}}
	for _, line := range r.Lines {
		if line.Class != "" {
			sheets = append(sheets, export.Sheet{Name: line.Title, Rows: r.Rows(line.Class)})
		}
	}
	return sheets
}
