package workspace

import (
	"context"
	"io"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Reconciling names a reconciliation whose rows are wanted, as they are now.
type Reconciling struct {
	Pairing    reconcile.Pairing `json:"pairing"`
	IncludeAll bool              `json:"include_all"`
}

// ProposePairing proposes how to compare two tables, from their values.
func (w *Workspace) ProposePairing(job Job, left, right string) (reconcile.Pairing, error) {
	return await(w, job, func(ctx context.Context, r *run) (reconcile.Pairing, error) {
		runner, err := r.database.Runner(ctx, true, false)
		if err != nil {
			return reconcile.Pairing{}, err
		}
		return runner.ProposePairing(ctx, reconcile.Pairing{
			Left: reconcile.Side{Table: left}, Right: reconcile.Side{Table: right}, Days: reconcile.AnyDays,
		})
	})
}

func (d *database) pair(ctx context.Context, wanted Reconciling) (*reconcile.Reconciliation, error) {
	runner, err := d.Runner(ctx, true, wanted.IncludeAll)
	if err != nil {
		return nil, err
	}
	return runner.Pair(ctx, wanted.Pairing, true)
}

// ReconciledRows makes a result of the rows behind one line of a bridge.
func (w *Workspace) ReconciledRows(job Job, wanted Reconciling, class reconcile.Class) (*Result, error) {
	return await(w, job, func(ctx context.Context, r *run) (*Result, error) {
		paired, err := r.database.pair(ctx, wanted)
		if err != nil {
			return nil, err
		}
		return w.fill(ctx, r.database, paired.Rows(class), paired.SQL)
	})
}

// ExportReconciliation saves a workbook with the bridge, and a sheet for each of its lines.
func (w *Workspace) ExportReconciliation(job Job, wanted Reconciling) (Saved, error) {
	title := wanted.Pairing.Left.Table + " against " + wanted.Pairing.Right.Table
	destination, err := w.screen.ChooseFile(fileName(title, string(export.XLSX)))
	if err != nil || destination.Path == "" {
		return Saved{}, err
	}
	return await(w, job, func(ctx context.Context, r *run) (Saved, error) {
		paired, err := r.database.pair(ctx, wanted)
		if err != nil {
			return Saved{}, err
		}
		var notice string
		saved, err := w.save(destination, func(out io.Writer) (err error) {
			notice, err = export.Workbook(ctx, out, service.SheetsOf(paired))
			return err
		})
		saved.Notice = notice
		return saved, err
	})
}

// pairingOf returns the pairing that a stored answer was made with, if it is a reconciliation.
func pairingOf(answer *history.Answer) string {
	if bridge := restoredJSON[reconcile.Bridge](answer.Bridge); bridge != nil {
		return storedJSON(&bridge.Pairing)
	}
	return ""
}
