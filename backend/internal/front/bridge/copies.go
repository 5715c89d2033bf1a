package bridge

import (
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
)

func (b *Bridge) Copies() (service.Copies, error) {
	return call(b, func() (service.Copies, error) { return b.service.Copies(), nil })
}

func (b *Bridge) SetCopies(settings config.Copies) (service.Copies, error) {
	return call(b, func() (service.Copies, error) { return b.service.SetCopies(settings) })
}

func (b *Bridge) RemoveCopy(id string) (service.Copies, error) {
	return call(b, func() (service.Copies, error) { return b.service.RemoveCopy(id) })
}

func (b *Bridge) CopyStatus(database string) (service.CopyStatus, error) {
	return call(b, func() (service.CopyStatus, error) { return b.workspace.CopyStatus(database) })
}

func (b *Bridge) KeepCopy(database string, keep bool) error {
	return do(b, func() error { return b.workspace.KeepCopy(database, keep) })
}
