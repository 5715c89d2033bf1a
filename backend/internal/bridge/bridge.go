// Package bridge is the methods that the page calls, whether through the window or from a browser.
package bridge

import (
	"context"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/knowledge"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/privacy"
	"sqlqueryagent/backend/internal/service"
	"sqlqueryagent/backend/internal/workspace"
)

// Bridge is Backend in frontend/src/bridge/backend.ts. Every exported method is open to the page.
type Bridge struct {
	ctx       context.Context
	config    *config.Config
	service   *service.Service
	workspace *workspace.Workspace
	broken    error
}

// New returns the bridge to one screen's workspace. Its calls end with ctx.
func New(ctx context.Context, cfg *config.Config, svc *service.Service, open *workspace.Workspace) *Bridge {
	return &Bridge{ctx: ctx, config: cfg, service: svc, workspace: open}
}

// Broken returns a bridge on which each call fails with err.
func Broken(err error) *Bridge { return &Bridge{broken: err} }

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

// OpenSample opens a sample.
func (b *Bridge) OpenSample(name string) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenSample(b.ctx, name) })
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
func (b *Bridge) DoubleCheck(request workspace.Request, given service.Given) (*agent.DoubleCheck, error) {
	return call(b, func() (*agent.DoubleCheck, error) { return b.workspace.DoubleCheck(request, given) })
}

// Investigate starts the run of a goal.
func (b *Bridge) Investigate(request workspace.Request) error {
	return do(b, func() error { return b.workspace.Investigate(request) })
}

// Learn lets the model add a note on a run's answer.
func (b *Bridge) Learn(request workspace.Request, answered string) (service.Learnt, error) {
	return call(b, func() (service.Learnt, error) { return b.workspace.Learn(request, answered) })
}

// MarkRight keeps an answer as an example.
func (b *Bridge) MarkRight(request workspace.Request, given service.Given) error {
	return do(b, func() error { return b.workspace.MarkRight(request, given) })
}

// MarkWrong remembers a fault, and returns the question to ask again.
func (b *Bridge) MarkWrong(request workspace.Request, given service.Given, fault string) (string, error) {
	return call(b, func() (string, error) { return b.workspace.MarkWrong(request, given, fault) })
}

// Stop ends a run.
func (b *Bridge) Stop(run string) error {
	return do(b, func() error { b.workspace.Stop(run); return nil })
}

// Page reads rows of a result.
func (b *Bridge) Page(result string, offset, limit int) (workspace.Page, error) {
	return call(b, func() (workspace.Page, error) { return b.workspace.Page(result, offset, limit) })
}

// Statistics sums up a result.
func (b *Bridge) Statistics(result string) (*workspace.Statistics, error) {
	return call(b, func() (*workspace.Statistics, error) { return b.workspace.Statistics(b.ctx, result) })
}

// Notes reads a database's notes.
func (b *Bridge) Notes(database string) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.Notes(database) })
}

// SaveNote adds, rewords or confirms a note.
func (b *Bridge) SaveNote(database string, entry knowledge.Entry) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.SaveNote(database, entry) })
}

// DeleteNote removes a note.
func (b *Bridge) DeleteNote(database, entry string) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.DeleteNote(database, entry) })
}

// Privacy returns what a model may see of a database.
func (b *Bridge) Privacy(database string) (privacy.Policy, error) {
	return call(b, func() (privacy.Policy, error) { return b.workspace.Privacy(database) })
}

// SetPrivacy changes that.
func (b *Bridge) SetPrivacy(database string, policy privacy.Policy) (privacy.Policy, error) {
	return call(b, func() (privacy.Policy, error) { return b.workspace.SetPrivacy(database, policy) })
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
