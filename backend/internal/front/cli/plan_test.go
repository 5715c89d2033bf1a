package cli_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/front/cli"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// sales ends in a year that is long past, so that a month with no year cannot be taken from today.
const sales = `CREATE TABLE sales(id INTEGER PRIMARY KEY, day TEXT, region TEXT, revenue REAL);
INSERT INTO sales(day, region, revenue) VALUES ('2024-01-01', 'North', 1),
	('2024-02-01', 'North', 700), ('2024-02-09', 'South', 280), ('2024-02-11', 'West', 20),
	('2024-03-02', 'North', 400), ('2024-03-09', 'South', 330), ('2024-04-30', 'North', 1)`

type report struct {
	Status, Answer, Error string
	Warnings              []struct{ Kind, Message string }
	Caveats               []string
	Findings              []struct{ Question, Status string }
	Change                *struct {
		Measure, From, To string
		Confirmed         bool
		Splits            []struct{ Remainder struct{ Difference float64 } }
	}
}

func decode[T any](t *testing.T, got outcome) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.stdout), &value); err != nil {
		t.Fatalf("%v in %+v", err, got)
	}
	return value
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// answered scripts the agent's two calls for one question.
func answered(sql string) []llmtest.Reply {
	return []llmtest.Reply{llmtest.Query(sql), llmtest.Text("Here it is.")}
}

func month(columns, month, rest string) []llmtest.Reply {
	return answered("SELECT " + columns + " FROM sales WHERE day LIKE '2024-" + month + "%' " + rest)
}

func asks(questions ...string) llmtest.Reply {
	var calls []any
	for i, question := range questions {
		arguments, _ := json.Marshal(map[string]string{"question": question})
		calls = append(calls, map[string]any{
			"index": i, "id": question,
			"function": map[string]string{"name": "ask_sql_agent", "arguments": string(arguments)},
		})
	}
	chunk, _ := json.Marshal(map[string]any{
		"choices": []any{map[string]any{"delta": map[string]any{"tool_calls": calls}, "finish_reason": "tool_calls"}},
	})
	return llmtest.Events(string(chunk), "[DONE]")
}

func plannerServer(t *testing.T, replies ...llmtest.Reply) *llmtest.Server {
	t.Helper()
	server := llmtest.NewServer(t, replies...)
	t.Setenv("SQL_PLANNER_MODEL_PROVIDER", "openrouter")
	t.Setenv("OPENROUTER_API_KEY", "planner-key")
	t.Setenv("OPENROUTER_BASE_URL", server.URL)
	t.Setenv("SQL_PLANNER_MODEL", "thinker")
	return server
}

// plan investigates a goal in a new database, and returns the report.
func plan(t *testing.T, database, goal string, flags ...string) report {
	t.Helper()
	args := append([]string{"plan", goal, "--json", "--db", testkit.Database(t, database)}, flags...)
	return decode[report](t, run(t, args...))
}

func TestQuestionsRunSideBySideUpToTheCap(t *testing.T) {
	setUp(t)
	var both sync.WaitGroup
	both.Add(2)
	together := func(w http.ResponseWriter, r *http.Request) {
		both.Done()
		both.Wait()
		llmtest.Query("SELECT count(*) FROM sales")(w, r)
	}
	server := llmtest.NewServer(t, asks("How many?", "How many in all?", "A third?"), together, together,
		llmtest.Text("7."), llmtest.Text("7."), llmtest.Text("There are 7 [1]."))
	t.Setenv("OPENROUTER_API_KEY", "key")
	got := plan(t, sales, "Size up sales", "--max-steps", "2", "--provider", "openrouter", "--base-url", server.URL)
	if got.Answer != "There are 7 [1]." || len(got.Findings) != 2 || len(got.Warnings) != 1 ||
		got.Warnings[0].Kind != "incomplete" {
		t.Errorf("got %+v", got)
	}
	contains(t, server.Requests()[5].Body, "This was not asked.", "Write the report now.")
}

func TestWithoutToolsTheQuestionsAreListedAndAStopKeepsWhatWasFound(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	setUp(t, answered("SELECT count(*) FROM sales")...).Script(func(w http.ResponseWriter, r *http.Request) {
		stop()
		llmtest.Hang("")(w, r)
	})
	plannerServer(t, llmtest.RefuseTools(),
		llmtest.Text("Here you are:\n1. **How many sales are there?**\n2. Which region leads?\n3. And last?"))
	var stdout, stderr strings.Builder
	status := cli.Run(ctx, []string{"plan", "Size up sales", "--json", "--db", testkit.Database(t, sales)},
		strings.NewReader(""), &stdout, &stderr)
	got := decode[report](t, outcome{status, stdout.String(), stderr.String()})
	if status != 0 || got.Answer != "- How many sales are there? Here it is. [1]" || len(got.Findings) != 3 ||
		!strings.Contains(got.Warnings[0].Message, "was stopped") {
		t.Errorf("got %d %+v", status, got)
	}
}

func TestGroupsWithTheWrongLabelGoBackToTheModel(t *testing.T) {
	server := setUp(t, llmtest.Text("SELECT day, sum(revenue) FROM sales GROUP BY region"),
		llmtest.Text("SELECT region, sum(revenue) FROM sales GROUP BY region"))
	db := testkit.Database(t, sales)
	got := run(t, "ask", "What is the total revenue for each region?", "--mode", "direct", "--db", db)
	contains(t, got.stdout, "North (1,102)")
	contains(t, server.Requests()[1].Body, "Select the column that you group by.")
}
