package service_test

import (
	"iter"
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// newService returns a service with the settings of the test's environment. Call testkit.Isolate first.
func newService(t *testing.T, flags config.Overrides) *service.Service {
	t.Helper()
	cfg, err := config.Load(flags)
	if err != nil {
		t.Fatal(err)
	}
	svc := service.New(cfg)
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

func open(t *testing.T, svc *service.Service, location string) *service.Database {
	t.Helper()
	database, err := svc.Open(t.Context(), service.Opening{Location: location})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	return database
}

// answerOf reads a run's events, and checks that they are in sequence and that only the last ends the run.
func answerOf(t *testing.T, events iter.Seq[service.Event]) *agent.Answer {
	t.Helper()
	var answer *agent.Answer
	next := 0
	for event := range events {
		if answer != nil || event.Sequence != next {
			t.Fatalf("event %d is out of place: %+v", next, event)
		}
		next++
		if end, ok := event.What.(agent.Ended); ok {
			answer = end.Answer
		}
	}
	if answer == nil {
		t.Fatal("the run sent no end")
	}
	t.Cleanup(answer.Close)
	return answer
}

const shopScript = `
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, email TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, region TEXT, total INTEGER);
CREATE TABLE refunds(id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, total INTEGER);
INSERT INTO customers VALUES (1, 'Acme', 'acme@example.com'), (2, 'Bolt', 'bolt@example.com');
INSERT INTO orders VALUES (1, 1, 'North', 700), (2, 1, 'South', 50), (3, 2, 'North', 31);
INSERT INTO refunds VALUES (1, 2, 50);`

var hiddenEmail = source.ColumnName{Table: "customers", Column: "email"}

// shop is a small database that is open in a service of its own, with notes turned on and a scripted model.
type shop struct {
	model        *llmtest.Server
	service      *service.Service
	database     *service.Database
	conversation *service.Conversation
}

func newShop(t *testing.T, flags config.Overrides) *shop {
	t.Helper()
	s := &shop{model: llmtest.NewServer(t)}
	testkit.Isolate(t, s.model.URL)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s.service = newService(t, flags)
	s.database = open(t, s.service, testkit.Database(t, shopScript))
	s.conversation = s.database.NewConversation()
	return s
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func setPolicy(t *testing.T, d *service.Database, share privacy.Level, hidden ...source.ColumnName) {
	t.Helper()
	policy := privacy.Policy{Share: share, Hidden: hidden}
	if err := d.SetPrivacy(t.Context(), service.PrivacyChoice{Policy: policy}); err != nil {
		t.Fatal(err)
	}
}

func addNote(t *testing.T, d *service.Database, text string) {
	t.Helper()
	memory, err := d.Memory()
	if err == nil {
		_, err = memory.Add(knowledge.Entry{Kind: knowledge.Note, Text: text})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// notesOf lists the text of each note, and the question of each example.
func notesOf(t *testing.T, d *service.Database) []string {
	t.Helper()
	memory, err := d.Memory()
	if err != nil {
		t.Fatal(err)
	}
	entries, err := memory.Entries()
	if err != nil {
		t.Fatal(err)
	}
	var notes []string
	for _, entry := range entries {
		notes = append(notes, entry.String())
	}
	return notes
}

func restating(question, sql string) service.Restatement {
	return service.Restatement{Question: question, Method: agent.Method{SQL: sql}}
}
