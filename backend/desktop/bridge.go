package desktop

import (
	"context"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/service"
	"sqlqueryagent/backend/internal/workspace"
)

// Bridge is what the page can call: Backend in frontend/src/bridge/types.ts.
type Bridge struct {
	ctx       context.Context
	config    *config.Config
	service   *service.Service
	workspace *workspace.Workspace
	broken    error
}

// call catches panics, after which Wails would leave the page waiting for ever.
func call[T any](b *Bridge, method func() (T, error)) (value T, err error) {
	if b.broken != nil {
		return value, b.broken
	}
	defer service.Recover(&err)
	return method()
}

func do(b *Bridge, method func() error) error {
	_, err := call(b, func() (any, error) { return nil, method() })
	return err
}

// OpenDatabase opens a file.
func (b *Bridge) OpenDatabase(path string) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenDatabase(b.ctx, path) })
}

// OpenSample opens the sample shop.
func (b *Bridge) OpenSample() (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenSample(b.ctx) })
}

// CloseDatabase closes a database.
func (b *Bridge) CloseDatabase(database string) error {
	return do(b, func() error { return b.workspace.CloseDatabase(database) })
}

// CountRows counts a table's rows.
func (b *Bridge) CountRows(database, table string) (int64, error) {
	return call(b, func() (int64, error) { return b.workspace.CountRows(database, table) })
}

// Ask starts a run.
func (b *Bridge) Ask(request workspace.Request) error {
	return do(b, func() error { return b.workspace.Ask(request) })
}

// DoubleCheck works an answer out again.
func (b *Bridge) DoubleCheck(request workspace.Request, sql string) (*agent.DoubleCheck, error) {
	return call(b, func() (*agent.DoubleCheck, error) { return b.workspace.DoubleCheck(request, sql) })
}

// Stop ends a run.
func (b *Bridge) Stop(run string) error {
	return do(b, func() error { b.workspace.Stop(run); return nil })
}

// Page reads rows of a result.
func (b *Bridge) Page(result string, offset, limit int) (workspace.Page, error) {
	return call(b, func() (workspace.Page, error) { return b.workspace.Page(result, offset, limit) })
}

// Settings returns the settings in force.
func (b *Bridge) Settings() (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.Settings(b.ctx), nil })
}

// SaveSettings stores the settings form.
func (b *Bridge) SaveSettings(change config.SettingsChange) (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.Save(b.ctx, change) })
}

// ForgetKey removes a provider's key.
func (b *Bridge) ForgetKey(id provider.ID) (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.ForgetKey(b.ctx, id) })
}

// ListModels asks a provider for its models.
func (b *Bridge) ListModels(connection config.Connection) ([]provider.ModelChoice, error) {
	return call(b, func() ([]provider.ModelChoice, error) { return b.service.ListModels(b.ctx, connection) })
}

// TestModel makes a test call.
func (b *Bridge) TestModel(connection config.Connection) (service.TestOutcome, error) {
	return call(b, func() (service.TestOutcome, error) { return b.service.TestModel(b.ctx, connection) })
}
