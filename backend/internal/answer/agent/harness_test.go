package agent_test

import (
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/catalog/profile"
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
	h := harnessOn(t, runnerOn(t, testkit.Database(t, script)))
	h.server.Script(replies...)
	return h
}

// runnerOn opens a SQLite file, of which nothing has been learnt yet.
func runnerOn(t *testing.T, path string) *query.Runner {
	t.Helper()
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &query.Runner{
		Source: src, Schema: schema.New(catalog, src.Dialect(), nil),
		MaxRows: 100, Timeout: time.Minute, SpoolDir: t.TempDir(),
	}
}

func harnessOn(t *testing.T, runner *query.Runner) *harness {
	server := llmtest.NewServer(t)
	endpoint := provider.Endpoint{Provider: provider.Local, BaseURL: server.URL, Model: llmtest.Model}
	return &harness{
		T: t, server: server, agent: agent.New(provider.New(endpoint), "the test server"),
		Question: agent.Question{
			Today: time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), Mode: agent.Auto, Share: llm.Result,
			Limits: agent.DefaultLimits(), Runner: runner,
		},
	}
}

// profiled gives the agent what the app would have learnt of the data in the background.
func (h *harness) profiled() *harness {
	profiler := profile.NewProfiler(h.Runner.Source, h.TempDir(), "test")
	defer profiler.Close()
	profiler.Start()
	profiler.Wait(h.Context())
	h.Runner.Schema = schema.New(h.Runner.Schema.Catalog, h.Runner.Schema.Dialect, profiler.Current(h.Context()))
	return h
}

// insistOn scripts a model that writes the same query whatever it is told, with tools or without.
func (h *harness) insistOn(sql string) {
	h.server.Respond(func(request llmtest.Request) llmtest.Reply {
		switch last := request.Messages[len(request.Messages)-1]; {
		case last.Role == "tool" || strings.HasPrefix(last.Content, "Result: "):
			return llmtest.Text("Here it is.")
		case len(request.Tools) > 0:
			return llmtest.Query(sql)
		}
		return fenced(sql)
	})
}

// inEachWay runs a test with a model that calls tools, and with a large and a small one that do not.
func inEachWay(t *testing.T, runner *query.Runner, test func(*harness)) {
	for _, way := range []struct {
		name    string
		mode    agent.Mode
		context int
	}{{"tools", agent.Tools, 128_000}, {"direct", agent.Direct, 128_000}, {"small", agent.Direct, 8192}} {
		t.Run(way.name, func(t *testing.T) {
			h := harnessOn(t, runner)
			h.Mode, h.Limits.Context = way.mode, way.context
			test(h)
		})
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
