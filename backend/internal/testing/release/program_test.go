package release_test

import (
	"context"
	"database/sql"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/front/cli"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

var clone = flag.String("release", "", "record the release that is cloned and built in this absolute `folder`")

// testdata is absolute, because the tests leave the package's folder.
var testdata, _ = filepath.Abs("testdata")

// recording reports whether the tests run a release's program and write its records, rather than check today's code.
func recording() bool { return *clone != "" }

// TestMain sets a proxy that refuses everything, so that a setting which is lost cannot send a test to a real provider.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	_ = os.Setenv("HTTP_PROXY", proxy.URL)
	_ = os.Setenv("HTTPS_PROXY", proxy.URL)
	m.Run()
}

// execute runs sql-agent until it ends or ctx does, and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if !recording() {
		return cli.Run(ctx, args, stdin, stdout, stderr)
	}
	program := exec.CommandContext(ctx, filepath.Join(*clone, "build", "bin", "sql-agent"), args...)
	program.Stdin, program.Stdout, program.Stderr = stdin, stdout, stderr
	if err := program.Start(); err != nil {
		panic(err)
	}
	_ = program.Wait()
	return program.ProcessState.ExitCode()
}

type outcome struct {
	status         int
	stdout, stderr string
}

func run(t *testing.T, input string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, strings.NewReader(input), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// isolate gives a test an empty home and working folder, and a scripted server in place of every online service.
func isolate(t *testing.T) *llmtest.Server {
	t.Helper()
	model := llmtest.NewServer(t)
	testkit.Isolate(t, model.URL)
	for _, name := range []string{
		"SQL_AGENT_LOCAL_SERVERS", "OPENROUTER_BASE_URL", "OPENAI_BASE_URL", "LANGSMITH_ENDPOINT",
	} {
		t.Setenv(name, model.URL)
	}
	return model
}

// layOutFiles puts the user's files into a folder: shop.db with its skill card, ledger.csv and bank.csv.
func layOutFiles(t *testing.T, folder string) {
	t.Helper()
	check(t, os.CopyFS(folder, os.DirFS(filepath.Join(testdata, "files"))))
	alter(t, filepath.Join(folder, "shop.db"), read(t, testdata, "shop.sql"))
}

// alter runs statements on a SQLite file, behind the app's back.
func alter(t *testing.T, path, statements string, arguments ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(0)&_pragma=busy_timeout(10000)")
	check(t, err)
	defer db.Close()
	_, err = db.Exec(statements, arguments...)
	check(t, err)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
