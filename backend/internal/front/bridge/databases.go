package bridge

import (
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
)

func (b *Bridge) Recent() (workspace.Recent, error) {
	return call(b, func() (workspace.Recent, error) { return b.workspace.Recent() })
}

func (b *Bridge) Unlist(path string) (workspace.Recent, error) {
	return call(b, func() (workspace.Recent, error) { return b.workspace.Unlist(b.ctx, path) })
}

func (b *Bridge) OpenDatabase(run, path string) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenDatabase(b.ctx, run, path) })
}

func (b *Bridge) OpenSample(name string) (*workspace.Database, error) {
	return call(b, func() (*workspace.Database, error) { return b.workspace.OpenSample(b.ctx, name) })
}

func (b *Bridge) CloseDatabase(database string) error {
	return do(b, func() error { return b.workspace.CloseDatabase(database) })
}

func (b *Bridge) AnswerOffer(database string, accept bool) error {
	return do(b, func() error { return b.workspace.AnswerOffer(database, accept) })
}

func (b *Bridge) CountRows(database, table string) (int64, error) {
	return call(b, func() (int64, error) { return b.workspace.CountRows(database, table) })
}

func (b *Bridge) Notes(database string) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.Notes(database) })
}

func (b *Bridge) SaveNote(database string, entry knowledge.Entry) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.SaveNote(database, entry) })
}

func (b *Bridge) DeleteNote(database, entry string) (*workspace.Notes, error) {
	return call(b, func() (*workspace.Notes, error) { return b.workspace.DeleteNote(database, entry) })
}

func (b *Bridge) Privacy(database string) (service.PrivacyReview, error) {
	return call(b, func() (service.PrivacyReview, error) { return b.workspace.Privacy(database) })
}

func (b *Bridge) SetPrivacy(database string, choice service.PrivacyChoice) (service.PrivacyReview, error) {
	return call(b, func() (service.PrivacyReview, error) { return b.workspace.SetPrivacy(database, choice) })
}
