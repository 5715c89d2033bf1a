package bridge

import (
	"context"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
)

func (b *Bridge) Spreadsheets(paths []string) ([]string, error) {
	return call(b, func() ([]string, error) { return b.workspace.Spreadsheets(paths), nil })
}

func (b *Bridge) ImportOf(path string, further []string) (workspace.Import, error) {
	return call(b, func() (workspace.Import, error) { return b.workspace.ImportOf(b.ctx, path, further) })
}

func (b *Bridge) Preview(run string, wanted workspace.Import) ([]workspace.FilePreview, error) {
	return call(b, func() ([]workspace.FilePreview, error) { return b.workspace.Preview(b.ctx, run, wanted) })
}

func (b *Bridge) OpenImport(run string, wanted workspace.Import) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenImport(b.ctx, run, wanted) })
}

func (b *Bridge) Join(run, path string, others []string) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.Join(b.ctx, run, path, others) })
}

func (b *Bridge) Reread(job workspace.Job) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.Reread(job) })
}

func (b *Bridge) ReadConnection(link string) (service.Connection, error) {
	return call(b, func() (service.Connection, error) { return service.ReadConnection(link) })
}

func (b *Bridge) TestConnection(run string, connection service.Connection, save bool) (service.ConnectionTest, error) {
	return call(b, func() (test service.ConnectionTest, err error) {
		err = b.workspace.Stoppable(b.ctx, run, func(ctx context.Context) error {
			test, err = b.service.TestConnection(ctx, connection, save)
			return err
		})
		return test, err
	})
}
