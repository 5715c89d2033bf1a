package cli_test

import (
	"encoding/json"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func questionSet(t *testing.T, questions string) string {
	t.Helper()
	dir := t.TempDir()
	for _, err := range []error{
		os.Mkdir(filepath.Join(dir, "db"), 0o755),
		os.Rename(testkit.Database(t, numbers), filepath.Join(dir, "db", "numbers.sqlite")),
		os.WriteFile(filepath.Join(dir, "questions.jsonl"), []byte(questions), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestBenchScoresResumesAndKeepsFailures(t *testing.T) {
	server := setUp(t,
		llmtest.Query("SELECT 'all', total(amount) FROM t"), llmtest.Text("It is 7."),
		llmtest.Fail(http.StatusUnauthorized, `{"error": {"message": "no"}}`))
	set := questionSet(t, `
		{"id": "sum", "db": "numbers", "question": "What is the total?", "sql": "SELECT sum(amount) FROM t"}
		{"id": "max", "db": "numbers", "question": "What is the largest?", "sql": "SELECT max(amount) FROM t"}
		{"id": "min", "db": "numbers", "question": "What is the least?", "sql": "SELECT min(amount) FROM t"}
		{"id": "rain", "db": "numbers", "question": "Will it rain?"}`)
	if stopped := run(t, "bench", set, "--out", "out"); stopped.status != 1 ||
		!strings.Contains(stopped.stderr, "1 of 4 done") {
		t.Fatalf("a refusing server should stop the run: %+v", stopped)
	}

	server.Script(
		llmtest.Query("SELECT min(amount) FROM t"), llmtest.Text("It is 1.5."),
		llmtest.Query("SELECT sum(id) / 4 FROM t"), llmtest.Text("It is 1."),
		llmtest.Text("CANNOT: there is no weather here."))
	resumed := run(t, "bench", set, "--out", "out", "--json")
	var s bench.Summary
	if err := json.Unmarshal([]byte(resumed.stdout), &s); err != nil {
		t.Fatalf("%v: %+v", err, resumed)
	}
	if s.Right != 2 || s.Wrong != 2 || s.WrongUnwarned != 1 || s.Usage.ModelCalls != 7 || s.Usage.ValidToolCalls != 3 {
		t.Errorf("summary: %+v", s)
	}
	if math.Abs(s.Interval[0]-0.15) > 0.001 || math.Abs(s.Interval[1]-0.85) > 0.001 {
		t.Errorf("the Wilson interval of 2 in 4 is 15%% to 85%%, got %v", s.Interval)
	}
	if failures, _ := os.ReadDir(filepath.Join("out", "failures")); len(failures) != 2 {
		t.Errorf("failures kept: %v", failures)
	}
	if other := run(t, "bench", set, "--out", "out", "--mode", "direct"); !strings.Contains(other.stderr, "another") {
		t.Errorf("a run with other settings should not join this one: %+v", other)
	}
}

func TestBenchNamesABadLine(t *testing.T) {
	setUp(t)
	if got := run(t, "bench", questionSet(t, "\n"+`{"id": "a"}`)); got.status == 0 ||
		!strings.Contains(got.stderr, "line 2") {
		t.Errorf("got %+v", got)
	}
}
