package bridge

import (
	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
)

func (b *Bridge) Warm(job workspace.Job) error {
	return do(b, func() error { return b.workspace.Warm(job) })
}

func (b *Bridge) Ask(request workspace.Request) error {
	return do(b, func() error { return b.workspace.Ask(request) })
}

func (b *Bridge) Investigate(request workspace.Request) error {
	return do(b, func() error { return b.workspace.Investigate(request) })
}

func (b *Bridge) Rejoin() (workspace.Ongoing, error) {
	return call(b, func() (workspace.Ongoing, error) { return b.workspace.Rejoin() })
}

func (b *Bridge) DoubleCheck(request workspace.Request, given service.Given) (*agent.DoubleCheck, error) {
	return call(b, func() (*agent.DoubleCheck, error) { return b.workspace.DoubleCheck(request, given) })
}

func (b *Bridge) Learn(request workspace.Request, answered string) (service.Learnt, error) {
	return call(b, func() (service.Learnt, error) { return b.workspace.Learn(request, answered) })
}

func (b *Bridge) MarkRight(request workspace.Request, given service.Given) error {
	return do(b, func() error { return b.workspace.MarkRight(request, given) })
}

func (b *Bridge) MarkWrong(request workspace.Request, given service.Given, fault string) (string, error) {
	return call(b, func() (string, error) { return b.workspace.MarkWrong(request, given, fault) })
}

func (b *Bridge) Conversations(database, search string) ([]history.Conversation, error) {
	return call(b, func() ([]history.Conversation, error) { return b.workspace.Conversations(database, search) })
}

func (b *Bridge) Turns(conversation string) ([]workspace.Turn, error) {
	return call(b, func() ([]workspace.Turn, error) { return b.workspace.Turns(conversation) })
}

func (b *Bridge) RenameConversation(conversation, title string) error {
	return do(b, func() error { return b.workspace.RenameConversation(conversation, title) })
}

func (b *Bridge) DeleteConversation(conversation string) error {
	return do(b, func() error { return b.workspace.DeleteConversation(conversation) })
}
