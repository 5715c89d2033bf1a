package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// WithDuckDB puts the DuckDB worker, built as build/run builds it, on the PATH.
func WithDuckDB(t *testing.T) {
	t.Helper()
	bin := filepath.Join(repositoryRoot(t), "build", "bin")
	build := exec.Command("go", "build", "-ldflags=-s", "-o", bin+string(filepath.Separator),
		"sqlqueryagent/backend/cmd/sql-agent-duckdb")
	build.Dir = startedIn
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("build the DuckDB worker: %v\n%s", err, output)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
