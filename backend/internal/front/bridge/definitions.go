package bridge

import (
	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/review"
)

func (b *Bridge) Definitions(database string) (*workspace.Definitions, error) {
	return call(b, func() (*workspace.Definitions, error) { return b.workspace.Definitions(database) })
}

func (b *Bridge) Define(database string, change definitions.Change) (*workspace.Definitions, error) {
	return call(b, func() (*workspace.Definitions, error) { return b.workspace.Define(database, change) })
}

func (b *Bridge) Accept(database string, proposal agent.Proposal) (*workspace.Definitions, error) {
	return call(b, func() (*workspace.Definitions, error) { return b.workspace.Accept(database, proposal) })
}

func (b *Bridge) UndoDefinition(database string) (*workspace.Definitions, error) {
	return call(b, func() (*workspace.Definitions, error) { return b.workspace.UndoDefinition(database) })
}

func (b *Bridge) Propose(job workspace.Job, change definitions.Change) (metrics.Proposal, error) {
	return call(b, func() (metrics.Proposal, error) { return b.workspace.Propose(job, change) })
}

func (b *Bridge) MetricToday(job workspace.Job, metric string) (string, error) {
	return call(b, func() (string, error) { return b.workspace.MetricToday(job, metric) })
}

func (b *Bridge) Review(job workspace.Job) ([]review.Finding, error) {
	return call(b, func() ([]review.Finding, error) { return b.workspace.Review(job) })
}

func (b *Bridge) SuggestMetrics(job workspace.Job) (service.Suggested, error) {
	return call(b, func() (service.Suggested, error) { return b.workspace.SuggestMetrics(job) })
}

func (b *Bridge) DraftMetric(database, sql string, column int, name string) (definitions.Metric, error) {
	return call(b, func() (definitions.Metric, error) { return b.workspace.DraftMetric(database, sql, column, name) })
}

func (b *Bridge) Compose(database string, pick metrics.Pick) (string, error) {
	return call(b, func() (string, error) { return b.workspace.Compose(database, pick) })
}

func (b *Bridge) ColumnValues(database, column string) ([]string, error) {
	return call(b, func() ([]string, error) { return b.workspace.ColumnValues(database, column) })
}

func (b *Bridge) ImportDefinitions(database, text string) (*workspace.Definitions, error) {
	return call(b, func() (*workspace.Definitions, error) { return b.workspace.ImportDefinitions(database, text) })
}

func (b *Bridge) ExportDefinitions(database string) (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.ExportDefinitions(database) })
}
