package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// Zanzibar is a stored value, 777123 is only ever a result, and passport is hidden.
const planted = `CREATE TABLE people(id INTEGER PRIMARY KEY, town TEXT, pay INTEGER, passport TEXT);
INSERT INTO people VALUES
	(1, 'Zanzibar', 700100, 'QX-SECRET'), (2, 'Zanzibar', 77023, 'QX-SECRET'), (3, 'Oslo', 5, 'QX-OTHER')`

// collector is a stand-in for LangSmith.
type collector struct {
	sync.Mutex
	received string
}

func trace(t *testing.T) *collector {
	t.Helper()
	c := &collector{}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c.Lock()
		defer c.Unlock()
		c.received += r.URL.Path + " " + r.Header.Get("X-Api-Key") + " " + r.Header.Get("Langsmith-Project") +
			"\n" + string(body)
	}))
	t.Cleanup(server.Close)
	t.Setenv("LANGSMITH_TRACING", "true")
	t.Setenv("LANGSMITH_ENDPOINT", server.URL)
	t.Setenv("LANGSMITH_API_KEY", "trace-key")
	return c
}

func (c *collector) String() string {
	c.Lock()
	defer c.Unlock()
	return c.received
}

func TestOnlyWhatIsSharedLeaves(t *testing.T) {
	const total = "SELECT sum(pay) FROM people WHERE town = 'zanzibar'"
	for share, shared := range map[string][]string{
		"schema": nil, "samples": {"Zanzibar"}, "results": {"Zanzibar", "777123"},
	} {
		for _, mode := range []string{"agent", "direct"} {
			t.Run(share+" "+mode, func(t *testing.T) {
				server, traces := setUp(t), trace(t)
				server.Respond(func(request llmtest.Request) llmtest.Reply {
					said := request.Messages[len(request.Messages)-1].Content
					switch tried := func(text string) bool { return strings.Contains(request.Body, text) }; {
					case tried("ask_sql_agent") && request.Messages[len(request.Messages)-1].Role == "user":
						return asks("What is the total pay in zanzibar?")
					case tried("You break a goal"):
						return llmtest.Text("What is the total pay in zanzibar?")
					case tried("The sentence, or NONE"):
						return llmtest.Text("The town Zanzibar is spelled with a capital.")
					case strings.Contains(said, "777123"):
						return llmtest.Text("It is 777123.")
					case strings.Contains(said, "The nearest value"):
						return llmtest.Query(strings.Replace(total, "'z", "'Z", 1))
					case mode == "direct" && (tried("json_extract") || tried("hidden")):
						return llmtest.Text(total)
					case mode == "direct":
						return llmtest.Text("SELECT json_extract('{}', town) FROM people")
					case !tried(`"role":"tool"`):
						return llmtest.Call("find_values", `{"text": "a"}`)
					case !tried("SELECT * FROM people"):
						return llmtest.Query("SELECT * FROM people")
					case !tried("json_extract('{}'"):
						return llmtest.Query("SELECT json_extract('{}', town) FROM people")
					}
					return llmtest.Query(total)
				})
				const notes = "- A passport starts with QX-.\n- (unconfirmed) Pay comes to 777123 in Zanzibar.\n"
				writeFiles(t, map[string]string{"notes.md": notes})
				flags := []string{
					"--db", testkit.Database(t, planted), "--share", share, "--mode", mode, "--hide", "people.passport",
					"--memory-file", "notes.md", "--audit-log", "audit.jsonl",
				}
				chat := runWith(t, "What is the total pay in zanzibar?\nAnd the total pay there again?",
					append([]string{"chat", "--double-check"}, flags...)...)
				plan := runWith(t, "Look at pay\nLook again", append([]string{"plan"}, flags...)...)
				// Code writes the figure with a separator, and a model's sentence has it without.
				ungrouped := strings.NewReplacer("777,123", "777123").Replace
				contains(t, ungrouped(chat.stdout), "777123")
				contains(t, ungrouped(plan.stdout), "777123")

				var sent string
				for _, request := range server.Requests() {
					sent += request.Body + "\n"
				}
				for _, value := range []string{"Zanzibar", "777123", "QX-", "passport"} {
					want := strings.Contains(strings.Join(shared, " "), value)
					for to, received := range map[string]string{"the model": sent, "LangSmith": traces.String()} {
						if at := strings.Index(ungrouped(received), value); at >= 0 != want {
							t.Errorf("%s reached %s: %v, near %q", value, to, !want,
								received[max(at-200, 0):min(at+50, len(received))])
						}
					}
				}
				if log := read("audit.jsonl"); strings.Contains(log, "777123") || strings.Contains(log, "path") {
					t.Errorf("the audit log has data: %s", log)
				}
			})
		}
	}
}

func TestWhatWasSentIsWhatTheServerReceived(t *testing.T) {
	server := setUp(t, answered("SELECT town FROM people")...)
	answer := decode[struct {
		Steps      []struct{ Kind, Reason, Input, Output, Recipient string }
		Statistics struct{ Rows int }
	}](t, run(t, "ask", "Towns?", "--json", "--max-rows", "1", "--db", testkit.Database(t, planted)))
	for _, message := range server.Requests()[1].Messages {
		contains(t, answer.Steps[2].Input, message.Content)
	}
	contains(t, answer.Steps[2].Input, "Statistics of all rows:\ntown: 3 values")
	contains(t, answer.Steps[2].Recipient,
		strings.TrimSuffix(strings.TrimPrefix(server.URL, "http://"), "/v1"), llmtest.Model)
	for _, step := range answer.Steps {
		if step.Reason == "" || step.Input == "" || step.Output == "" || answer.Statistics.Rows != 3 {
			t.Errorf("got %+v, with %+v", step, answer.Statistics)
		}
	}
}

func TestTheAuditLogAndTheTrace(t *testing.T) {
	setUp(t, llmtest.Query("DELETE FROM people")).Script(answered("SELECT town FROM people")...)
	traces := trace(t)
	t.Setenv("LOCAL_MODEL_API_KEY", "model-key")
	db := testkit.Database(t, planted)
	run(t, "ask", "Towns?", "--db", db, "--max-rows", "2", "--audit-log", "new/folder/audit.jsonl")

	lines := strings.Split(strings.TrimSpace(read("new/folder/audit.jsonl")), "\n")
	var fields map[string]any
	if err := json.Unmarshal([]byte(lines[0]), &fields); err != nil || len(lines) != 2 || len(fields) != 11 ||
		fields["database"] != db {
		t.Fatalf("got %q, %v", lines, err)
	}
	contains(t, lines[0], `"sql":"DELETE FROM people"`, `"status":"error","error_type":"refused","error":"Only`)
	contains(t, lines[1], `"row_count":2,"truncated":true,"provider":"local","model":"test-model"`,
		`"status":"success"`)

	contains(t, traces.String(), "/otel/v1/traces trace-key sql-query-agent", "query_database", "gen_ai.prompt")
	for _, key := range []string{"database", "provider", "model", "base_url", "max_rows", "conversation", "turn"} {
		contains(t, traces.String(), "langsmith.metadata."+key)
	}
	if strings.Contains(traces.String(), "model-key") {
		t.Error("the trace has the model's key")
	}
	if got := run(t, "query", "SELECT 1", "--db", db, "--audit-log", db); got.status != 2 {
		t.Errorf("a log in the database gave %+v", got)
	}
}

func TestADryRunRunsNothing(t *testing.T) {
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
	setUp(t, llmtest.Query("SELECT twn FROM people"), llmtest.Query(endless))
	got := run(t, "ask", "Count", "--dry-run", "--db", testkit.Database(t, planted), "--audit-log", "log")
	contains(t, got.stdout, "was not run", endless)
	contains(t, read("log"), `"unknown_column"`, `"dry_run"`)
}
