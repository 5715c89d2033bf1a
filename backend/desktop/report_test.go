package desktop_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/desktop"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// startChoosing starts a program whose dialog for saving always chooses path.
func startChoosing(t *testing.T, path string) *desktop.Program {
	t.Helper()
	program := desktop.Start(desktop.Window{ChooseFile: func(string) (string, error) { return path, nil }})
	t.Cleanup(program.Stop)
	return program
}

func TestSaveProblemReport(t *testing.T) {
	for name, c := range map[string]struct{ maxRows, want string }{
		"with its log":           {"", "msg=started"},
		"with unusable settings": {"many", "Version: development"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Isolate(t, llmtest.NewServer(t).URL)
			t.Setenv("SQL_AGENT_MAX_ROWS", c.maxRows)
			path := filepath.Join(t.TempDir(), "report.txt")
			program := startChoosing(t, path)
			for range 2 { // The second report replaces the first.
				if err := program.SaveProblemReport(); err != nil {
					t.Fatal(err)
				}
			}
			if got, err := os.ReadFile(path); !strings.Contains(string(got), c.want) {
				t.Errorf("got %q (%v), want %q in it", got, err, c.want)
			}
		})
	}
}

func TestProblemReportNeverReplacesData(t *testing.T) {
	testkit.Isolate(t, llmtest.NewServer(t).URL)
	path := testkit.Database(t, "CREATE TABLE t(a)")
	if err := startChoosing(t, path).SaveProblemReport(); !problem.Is(err, problem.BadInput) {
		t.Errorf("got %v, want a refusal", err)
	}
	if got, _ := os.ReadFile(path); !strings.HasPrefix(string(got), "SQLite format 3") {
		t.Error("the database was replaced")
	}
}
