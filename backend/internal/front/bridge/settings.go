package bridge

import (
	"cmp"
	"context"

	"github.com/pkg/browser"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/llm/signin"
)

func (b *Bridge) Settings() (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.Settings(b.ctx), nil })
}

func (b *Bridge) SaveSettings(change config.SettingsChange) (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.Save(b.ctx, change) })
}

func (b *Bridge) ForgetKey(id provider.ID) (config.Settings, error) {
	return call(b, func() (config.Settings, error) { return b.config.ForgetKey(b.ctx, id) })
}

func (b *Bridge) ListModels(connection config.Connection) ([]provider.ModelChoice, error) {
	return call(b, func() ([]provider.ModelChoice, error) { return b.service.ListModels(b.ctx, connection) })
}

func (b *Bridge) TestModel(connection config.Connection) (service.TestOutcome, error) {
	return call(b, func() (service.TestOutcome, error) { return b.service.TestModel(b.ctx, connection) })
}

func (b *Bridge) TryModel(run string, connection config.Connection) (service.TestOutcome, error) {
	return call(b, func() (outcome service.TestOutcome, err error) {
		err = b.workspace.Stoppable(b.ctx, run, func(ctx context.Context) error {
			outcome, err = b.service.TestModel(ctx, connection)
			return cmp.Or(ctx.Err(), err)
		})
		return outcome, err
	})
}

func (b *Bridge) BuiltinStatus() (localmodel.Status, error) {
	return call(b, func() (localmodel.Status, error) { return b.service.Builtin.Status(), nil })
}

func (b *Bridge) PrepareModel(run string) error {
	return do(b, func() error { return b.workspace.Stoppable(b.ctx, run, b.service.PrepareModel) })
}

func (b *Bridge) SignIn(run string) error {
	return do(b, func() error {
		return b.workspace.Stoppable(b.ctx, run, func(ctx context.Context) error {
			key, err := signin.OpenRouter(ctx, b.config.Address(provider.OpenRouter), browser.OpenURL)
			if err == nil {
				_, err = b.config.UseKey(b.ctx, provider.OpenRouter, key)
			}
			return err
		})
	})
}
