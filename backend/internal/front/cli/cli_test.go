package cli_test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/front/cli"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const numbers = `CREATE TABLE t(id INTEGER PRIMARY KEY, amount REAL); INSERT INTO t VALUES (1, 1.5), (2, 2.5), (3, 3);`

type outcome struct {
	status         int
	stdout, stderr string
}

func run(t *testing.T, args ...string) outcome {
	t.Helper()
	return runWith(t, "", args...)
}

func runWith(t *testing.T, input string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := cli.Run(t.Context(), args, strings.NewReader(input), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// setUp gives the test a working folder and a home of its own, and a scripted local model.
func setUp(t *testing.T, replies ...llmtest.Reply) *llmtest.Server {
	t.Helper()
	server := llmtest.NewServer(t, replies...)
	testkit.Isolate(t, server.URL)
	return server
}

func TestOutput(t *testing.T) {
	db := testkit.Database(t, numbers)
	for _, c := range []struct {
		name   string
		args   []string
		status int
		// stdout is the whole output if it ends with a line break, and otherwise a part of it.
		stdout string
		stderr string
	}{
		{"query as JSON",
			[]string{"query", "--json", "SELECT 9007199254740993 a, 9e999 a, NULL, 'x<', zeroblob(512) b"}, 0,
			`{"sql":"SELECT 9007199254740993 a, 9e999 a, NULL, 'x<', zeroblob(512) b",` +
				`"columns":["a","a","NULL","'x<'","b"],` +
				`"rows":[[9007199254740993,"Infinity",null,"x\u003c",{"bytes":512}]],` +
				`"row_count":1,"truncated":false,"error":"","warnings":[],"caveats":[],"checked":true,` +
				`"engine":"SQLite"}` + "\n", ""},
		{
			"more rows than the limit", []string{"query", "SELECT id FROM t", "--json", "--max-rows", "2"}, 0,
			`"rows":[[1],[2]],"row_count":2,"truncated":true`, "",
		},
		{
			"as many rows as the limit", []string{"query", "SELECT id FROM t", "--json", "--max-rows", "3"}, 0,
			`"row_count":3,"truncated":false`, "",
		},
		{"query as text",
			[]string{"query", "SELECT 'é' || id AS name, amount + 0.1 + 0.2 AS amount FROM t WHERE id < 3"}, 0,
			"name  amount\n----  ------\né1       1.8\né2       2.8\n(2 rows)\n", ""},
		{
			"a check", []string{"query", "--json", "SELECT sum(id) / 4 FROM t"}, 0,
			`"warnings":[{"kind":"integer_division"`, "",
		},
		{"escapes stay text", []string{"query", "SELECT char(27) || '[2J' AS a"}, 0, "a\n-\n\uFFFD[2J\n(1 row)\n", ""},
		{
			"a refused statement", []string{"query", "--json", "WITH x AS (SELECT 1) DELETE FROM t"}, 1,
			`"rows":[],"row_count":0,"truncated":false,"error":"Only`, "",
		},
		{"a misspelt column", []string{"query", `SELECT sum("amout") FROM t`}, 1, "", "Did you mean amount?"},
		{
			"a deadline", []string{"query", "--timeout", "0.2",
				"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"}, 1,
			"", "0.2 seconds",
		},
		{
			"schema as JSON", []string{"schema", "--json"}, 0,
			`{"tables":[{"name":"t","view":false,"columns":[{"name":"id","type":"INTEGER",`, "",
		},
		{"schema as text", []string{"schema"}, 0, "t\n  id      INTEGER  primary key\n  amount  REAL\n\n", ""},
		{"no question", []string{"ask"}, 2, "", "in quotes"},
		{"an unknown flag", []string{"ask", "--nope", "--json", "x"}, 2, `"status":"failed"`, ""},
		{"an unknown command", []string{"explode"}, 2, "", "--help"},
		{"an unknown mode", []string{"ask", "x", "--mode", "magic"}, 2, "", "--mode"},
		{"no rows at all", []string{"query", "SELECT 1", "--max-rows", "0"}, 2, "", "--max-rows"},
		{"an empty question", []string{"ask", " "}, 1, "", "empty"},
		{"an endless question", []string{"ask", strings.Repeat("why ", 3000)}, 1, "", "Shorten"},
	} {
		t.Run(c.name, func(t *testing.T) {
			setUp(t)
			t.Setenv("DATABASE_FILE", db)
			got := run(t, c.args...)
			stdoutMatches := strings.Contains(got.stdout, c.stdout)
			if c.stdout == "" || strings.HasSuffix(c.stdout, "\n") {
				stdoutMatches = got.stdout == c.stdout
			}
			if got.status != c.status || !stdoutMatches || !strings.Contains(got.stderr, c.stderr) {
				t.Errorf("got status %d\nstdout: %s\nstderr: %s", got.status, got.stdout, got.stderr)
			}
		})
	}
}

func TestAskAsJSON(t *testing.T) {
	setUp(t, llmtest.Query("SELECT sum(amout) FROM t"), llmtest.Query("SELECT sum(amount) AS total FROM t"),
		llmtest.Text("It is 7."))
	got := run(t, "ask", "What is the total?", "--db", testkit.Database(t, numbers), "--json",
		"--no-memory", "--show-sql")

	var answer struct {
		Status, Answer, Error string
		Final                 *int
		Queries               []struct{ Rows [][]float64 }
		Warnings, Steps       []any
		Usage                 map[string]int
	}
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || got.status != 0 {
		t.Fatalf("%v: %+v", err, got)
	}
	if answer.Status != "answered" || answer.Answer != "It is 7." || answer.Queries[*answer.Final].Rows[0][0] != 7 ||
		answer.Warnings == nil || len(answer.Steps) != 5 || answer.Usage["model_calls"] != 3 ||
		answer.Usage["input_tokens"] == 0 {
		t.Errorf("got %s", got.stdout)
	}
	if !strings.Contains(got.stderr, "SELECT sum(amout)") {
		t.Errorf("--show-sql printed %q", got.stderr)
	}
}

func TestAskAsText(t *testing.T) {
	setUp(t, llmtest.Query("SELECT count(*) AS n FROM t"), llmtest.Text("There are 3.\x1b[m"))
	got := run(t, "ask", "--db", testkit.Database(t, numbers), "--show-sql", "--show-table", "How many?")
	const want = "SELECT count(*) AS n FROM t\n\nn\n-\n3\n(1 row)\n\nThere are 3.\uFFFD[m\n"
	if got != (outcome{0, want, ""}) {
		t.Errorf("got %+v", got)
	}
}

func TestAWrongKeyFailsWithoutShowingIt(t *testing.T) {
	const key = "sk-or-very-secret-key"
	server := setUp(t, llmtest.Fail(401, `{"error":{"code":401,"message":"bad key `+key+`"}}`))
	t.Setenv("SQL_AGENT_MODEL_PROVIDER", "")
	writeFiles(t, map[string]string{".env": "OPENROUTER_API_KEY=" + key + "\nOPENROUTER_BASE_URL=" + server.URL + "\n"})
	got := run(t, "ask", "--json", "--db", testkit.Database(t, numbers), "How many?")
	if got.status != 1 || !strings.Contains(got.stdout, `"final":null`) ||
		!strings.Contains(got.stdout, `"error_kind":"wrong_key"`) ||
		strings.Contains(got.stdout+got.stderr, key) {
		t.Errorf("got %+v", got)
	}
}

func TestInitSampleWritesTheDefaultDatabase(t *testing.T) {
	setUp(t)
	if got := run(t, "schema"); got.status != 1 || !strings.Contains(got.stderr, "init-sample") {
		t.Errorf("before: %+v", got)
	}
	if got := run(t, "init-sample"); got.status != 0 ||
		!strings.Contains(got.stdout, filepath.Join("data", "sample.db")) {
		t.Fatalf("first: %+v", got)
	}
	if got := run(t, "init-sample"); got.status != 1 || !strings.Contains(got.stderr, "--overwrite") {
		t.Errorf("second: %+v", got)
	}
	if got := run(t, "init-sample", "--overwrite"); got.status != 0 {
		t.Errorf("third: %+v", got)
	}
	got := run(t, "query", "SELECT count(DISTINCT status) FROM orders", "--json")
	if !strings.Contains(got.stdout, `"rows":[[4]]`) {
		t.Errorf("after: %+v", got)
	}
}
