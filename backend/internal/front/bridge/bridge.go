// Package bridge holds the methods that the page calls, whether through the window or from a browser.
// They are described in frontend/src/bridge/backend.ts.
package bridge

//go:generate go run ./runtygo

import (
	"context"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/applog"
)

// Bridge opens every exported method to the page.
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

// call turns a panic into an error. After a panic, Wails would leave the page waiting for ever.
func call[T any](b *Bridge, method func() (T, error)) (value T, err error) {
	if b.broken != nil {
		return value, b.broken
	}
	defer applog.Recover(&err)
	return method()
}

func do(b *Bridge, method func() error) error {
	_, err := call(b, func() (any, error) { return nil, method() })
	return err
}

func (b *Bridge) SaveProblemReport() (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.SaveProblemReport() })
}

func (b *Bridge) Stop(run string) error {
	return do(b, func() error { b.workspace.Stop(run); return nil })
}
