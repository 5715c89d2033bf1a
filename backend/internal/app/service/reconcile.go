package service

import (
	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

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
