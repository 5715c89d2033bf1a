package bridge

import (
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/change"
)

func (b *Bridge) Page(ref workspace.Ref, offset, limit int) (workspace.Page, error) {
	return call(b, func() (workspace.Page, error) { return b.workspace.Page(ref, offset, limit) })
}

func (b *Bridge) Statistics(ref workspace.Ref) (*workspace.Statistics, error) {
	return call(b, func() (*workspace.Statistics, error) { return b.workspace.Statistics(b.ctx, ref) })
}

// Redraw is Draw for a kind alone. It is a released route, which the page does not use.
func (b *Bridge) Redraw(ref workspace.Ref, kind chart.Kind) (*workspace.Chart, error) {
	drawn, err := b.Draw(ref, chart.Wish{Kind: kind})
	return drawn.Chart, err
}

func (b *Bridge) Draw(ref workspace.Ref, wish chart.Wish) (workspace.Drawing, error) {
	return call(b, func() (workspace.Drawing, error) { return b.workspace.Draw(ref, wish) })
}

func (b *Bridge) Distinct(job workspace.Job, id string, column int) (workspace.Distinct, error) {
	return call(b, func() (workspace.Distinct, error) { return b.workspace.Distinct(job, id, column) })
}

func (b *Bridge) Browse(job workspace.Job, table string) (*workspace.Result, error) {
	return call(b, func() (*workspace.Result, error) { return b.workspace.Browse(job, table) })
}

func (b *Bridge) Arrange(job workspace.Job, id string, arrangement result.Arrangement) (*workspace.Result, error) {
	return call(b, func() (*workspace.Result, error) { return b.workspace.Arrange(job, id, arrangement) })
}

// Behind is BehindCell for the first total of a row. It is a released route, which the page does not use.
func (b *Bridge) Behind(job workspace.Job, id string, row int) (*workspace.Result, error) {
	return b.BehindCell(job, id, row, workspace.FirstTotal)
}

func (b *Bridge) BehindCell(job workspace.Job, id string, row, column int) (*workspace.Result, error) {
	return call(b, func() (*workspace.Result, error) { return b.workspace.Behind(job, id, row, column) })
}

func (b *Bridge) CloseResult(ref workspace.Ref) error {
	return do(b, func() error { b.workspace.CloseResult(ref); return nil })
}

func (b *Bridge) Content(job workspace.Job, id string, row, column int) (workspace.Content, error) {
	return call(b, func() (workspace.Content, error) { return b.workspace.Content(job, id, row, column) })
}

func (b *Bridge) RangeText(ref workspace.Ref, block workspace.Range) (string, error) {
	return call(b, func() (string, error) { return b.workspace.RangeText(ref, block) })
}

func (b *Bridge) Export(job workspace.Job, wanted workspace.Export) (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.Export(job, wanted) })
}

func (b *Bridge) SaveFile(title, ending string, content []byte) (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.SaveFile(title, ending, content) })
}

func (b *Bridge) Why(job workspace.Job, point workspace.Point) (*change.Change, error) {
	return call(b, func() (*change.Change, error) { return b.workspace.Why(job, point) })
}
