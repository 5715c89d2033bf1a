package agent_test

import (
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount REAL);
INSERT INTO customers VALUES (1, 'Acme', 'France'), (2, 'Bolt', 'Spain');
INSERT INTO orders VALUES (1, 1, 10), (2, 1, 20), (3, 2, 12);`

const (
	totalSQL = "SELECT sum(amount) AS total FROM orders"
	endless  = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
)

// harness is an agent with a real database and a scripted model.
type harness struct {
	*testing.T
	agent.Question
	server *llmtest.Server
	agent  *agent.Agent
	events []agent.Event
}

func newHarness(t *testing.T, script string, replies ...llmtest.Reply) *harness {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	server := llmtest.NewServer(t, replies...)
	return &harness{
		T:      t,
		server: server,
		agent: agent.New(provider.New(provider.Endpoint{Provider: provider.Local, BaseURL: server.URL,
			Model: llmtest.Model}), "the test server"),
		Question: agent.Question{
			Today: time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), Mode: agent.Auto, Share: llm.Result,
			Limits: agent.DefaultLimits(),
			Runner: &query.Runner{
				Source: src, Schema: schema.New(catalog, src.Dialect(), nil),
				MaxRows: 100, Timeout: time.Minute, SpoolDir: t.TempDir(),
			},
		},
	}
}

func (h *harness) ask(question string) *agent.Answer {
	h.Text, h.events = question, nil
	answer := h.agent.Ask(h.Context(), h.Question, func(event agent.Event) { h.events = append(h.events, event) })
	h.Cleanup(answer.Close)
	return answer
}

// draft is the text that a screen would be showing.
func (h *harness) draft() (text string) {
	for _, event := range h.events {
		switch event := event.(type) {
		case agent.Drafted:
			text += event.Text
		case agent.DraftDiscarded:
			text = ""
		}
	}
	return text
}

// lastMessage is the newest message of the numbered request.
func (h *harness) lastMessage(request int) string {
	messages := h.server.Requests()[request].Messages
	return messages[len(messages)-1].Content
}

func (h *harness) expect(answer *agent.Answer, status agent.Status, text string, calls int) {
	h.Helper()
	if answer.Status != status || !strings.Contains(answer.Text+answer.Error, text) ||
		answer.Usage.ModelCalls != calls {
		h.Fatalf("got %s %q after %d calls, want %s %q after %d", answer.Status, answer.Text+answer.Error,
			answer.Usage.ModelCalls, status, text, calls)
	}
}

func (h *harness) contains(text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func fenced(sql string) llmtest.Reply { return llmtest.Text("```sql\n" + sql + "\n```") }
