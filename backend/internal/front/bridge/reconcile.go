package bridge

import (
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

func (b *Bridge) ProposePairing(job workspace.Job, left, right string) (reconcile.Pairing, error) {
	return call(b, func() (reconcile.Pairing, error) { return b.workspace.ProposePairing(job, left, right) })
}

func (b *Bridge) ReconciledRows(
	job workspace.Job, wanted workspace.Reconciling, class reconcile.Class,
) (*workspace.Result, error) {
	return call(b, func() (*workspace.Result, error) { return b.workspace.ReconciledRows(job, wanted, class) })
}

func (b *Bridge) ExportReconciliation(job workspace.Job, wanted workspace.Reconciling) (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.ExportReconciliation(job, wanted) })
}
