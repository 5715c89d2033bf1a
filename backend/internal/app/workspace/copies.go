package workspace

import "sqlqueryagent/backend/internal/app/service"

// CopyStatus says how a database's fast copy is coming along.
func (w *Workspace) CopyStatus(id string) (service.CopyStatus, error) {
	d, err := w.database(id)
	if err != nil {
		return service.CopyStatus{}, err
	}
	return d.CopyStatus(), nil
}

// KeepCopy ends the making of a database's fast copy and, if keep is set, begins it anew.
func (w *Workspace) KeepCopy(id string, keep bool) error {
	d, err := w.database(id)
	if err != nil {
		return err
	}
	if d.StopCopy(); keep {
		d.KeepCopy()
	}
	return nil
}
