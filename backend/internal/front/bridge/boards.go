package bridge

import (
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/sql/period"
)

func (b *Bridge) Boards(database string) ([]workspace.Board, error) {
	return call(b, func() ([]workspace.Board, error) { return b.workspace.Boards(database) })
}

func (b *Bridge) SaveBoard(database string, board workspace.Board) (string, error) {
	return call(b, func() (string, error) { return b.workspace.SaveBoard(database, board) })
}

func (b *Bridge) DeleteBoard(job workspace.Job, board string) error {
	return do(b, func() error { return b.workspace.DeleteBoard(job, board) })
}

func (b *Bridge) DraftReview(job workspace.Job) (string, error) {
	return call(b, func() (string, error) { return b.workspace.DraftReview(job) })
}

func (b *Bridge) ExportBoard(job workspace.Job, board string, format report.Format) (workspace.Saved, error) {
	return call(b, func() (workspace.Saved, error) { return b.workspace.ExportBoard(job, board, format) })
}

func (b *Bridge) Schedule(job workspace.Job, board string, wanted workspace.Schedule, password string) error {
	return do(b, func() error { return b.workspace.Schedule(job, board, wanted, password) })
}

func (b *Bridge) Unschedule(job workspace.Job, board string) error {
	return do(b, func() error { return b.workspace.Unschedule(job, board) })
}

func (b *Bridge) ChooseReportFolder(board string) error {
	return do(b, func() error { return b.workspace.ChooseReportFolder(board) })
}

func (b *Bridge) Board(database string) ([]workspace.Turn, error) {
	return call(b, func() ([]workspace.Turn, error) { return b.workspace.Tiles(database) })
}

// PinAnswer is PinTo for the first board. It is a released route, which the page does not use.
func (b *Bridge) PinAnswer(request workspace.Request, answered string) (workspace.Turn, error) {
	return b.PinTo(request.Job, answered, "")
}

func (b *Bridge) PinTo(job workspace.Job, answered, board string) (workspace.Turn, error) {
	return call(b, func() (workspace.Turn, error) { return b.workspace.Pin(job, answered, board) })
}

func (b *Bridge) Refresh(job workspace.Job, tile string) (workspace.Turn, error) {
	return call(b, func() (workspace.Turn, error) { return b.workspace.Refresh(job, tile) })
}

func (b *Bridge) RenameTile(tile, title string) error {
	return do(b, func() error { return b.workspace.RenameTile(tile, title) })
}

func (b *Bridge) MoveDates(tile string, unit period.Unit) error {
	return do(b, func() error { return b.workspace.MoveDates(tile, unit) })
}

func (b *Bridge) SetTile(tile string, choices workspace.TileChoices) error {
	return do(b, func() error { return b.workspace.SetTile(tile, choices) })
}

func (b *Bridge) Unpin(tile string) error {
	return do(b, func() error { return b.workspace.Unpin(tile) })
}
