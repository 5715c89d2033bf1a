package service_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
)

func TestAHiddenColumnIsKeptFromTheModelButNotFromTheUser(t *testing.T) {
	s := newShop(t, config.Overrides{})
	addNote(t, s.database, "Each email ends in example.com.")
	// Another program makes the choice, while this one has the database open.
	setPolicy(t, open(t, newService(t, config.Overrides{}), s.database.Location), privacy.Results, hiddenEmail)

	sent := s.ask(t, "Who are our customers?", "SELECT name FROM customers").sent
	if !strings.Contains(sent, "Acme") || strings.Contains(sent, "email") || strings.Contains(sent, "example.com") {
		t.Errorf("the model was sent:\n%s", sent)
	}
	const emails = "SELECT email FROM customers"
	runner, _ := s.database.Runner(t.Context(), true, false)
	if got := s.database.Restate(t.Context(), runner, "Emails?",
		agent.Method{SQL: emails}); got.Status != agent.Failed {
		t.Errorf("an answer that a model may be told of read the column: %+v", got)
	}
	if got, err := s.database.Query(t.Context(), emails, false); err != nil || got.RowCount != 2 {
		t.Errorf("the user's own query gave %+v (%v)", got, err)
	}
}

func TestAnEarlierResultIsWithheldOnceTheChoicesChange(t *testing.T) {
	s := newShop(t, config.Overrides{})
	s.ask(t, "How do we reach them?", "SELECT email FROM customers")
	setPolicy(t, s.database, privacy.Results, hiddenEmail)
	sent := s.ask(t, "How many customers are there?", countCustomers).sent
	if !strings.Contains(sent, "How do we reach them?") || strings.Contains(sent, "example.com") {
		t.Errorf("the model was sent:\n%s", sent)
	}
}

func TestChoicesThatCannotBeReadSendNothing(t *testing.T) {
	s := newShop(t, config.Overrides{Share: "results"})
	writeFile(t, filepath.Join(s.database.Folder(), "privacy.json"), "{")
	got := answerOf(t, s.service.Ask(t.Context(), "run", s.conversation, "How many customers are there?"))
	if got.ErrorKind != problem.BadSetting || len(s.model.Requests()) > 0 {
		t.Errorf("got %+v after %d requests", got, len(s.model.Requests()))
	}
}

func TestFlagsHoldUntilTheUserChoosesAnew(t *testing.T) {
	s := newShop(t, config.Overrides{Share: "schema", Hide: []string{" EMAIL"}})
	got, err := s.database.Privacy(t.Context())
	if err != nil || got.Share != privacy.Schema || len(got.Hidden) != 1 || got.Hidden[0] != hiddenEmail {
		t.Errorf("got %+v (%v)", got, err)
	}
	setPolicy(t, s.database, privacy.Samples)
	if got, err := s.database.Privacy(t.Context()); err != nil || !got.Equal(privacy.Policy{Share: privacy.Samples}) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestFlagsThatWouldDoHarmAreRefused(t *testing.T) {
	path := newShop(t, config.Overrides{}).database.Location
	for name, flags := range map[string]config.Overrides{
		"a hidden column that does not exist": {Hide: []string{"customers.emial"}},
		"notes in the database":               {MemoryFile: path},
		"the audit log in the database":       {AuditLog: path},
	} {
		_, err := newService(t, flags).Open(t.Context(), service.Opening{Location: path})
		if !problem.Is(err, problem.BadSetting) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
