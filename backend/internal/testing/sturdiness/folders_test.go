//go:build built && linux

package sturdiness_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/imported"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func wantEmpty(t *testing.T, folder string) {
	t.Helper()
	if left := built.Must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("%s still holds %v", folder, left)
	}
}

func TestTheNextStartClearsWhatAKilledAppLeft(t *testing.T) {
	program, _ := isolate(t)
	path, scratch := testkit.Database(t, sales), filepath.Join(os.Getenv("SQL_AGENT_HOME"), "cache", "scratch")
	first := built.Start(t, program, "ui")
	database := built.Must(first.Open(path))
	rows := built.Must(first.Ask(database, "c", "All", "SELECT * FROM sales")).Result
	built.Must(built.Call[any](first, "Export", built.Job(database), workspace.Export{Result: rows.ID, Format: "csv"}))

	built.Must(built.Start(t, program, "ui").Open(path))
	if exports := built.Must(filepath.Glob(filepath.Join(scratch, "*", "*", "*.csv"))); len(exports) != 1 {
		t.Fatalf("a second app left the running one with the exports %q", exports)
	}
	first.Kill()
	built.Must(built.Start(t, program, "ui").Open(path))
	wantEmpty(t, scratch)
}

// makeReadOnly takes away the right to write in a folder. It returns the start of a command line that is bound by
// that, which root is not until it gives up its powers.
func makeReadOnly(t *testing.T, folder string) []string {
	setModes := func(mode fs.FileMode) {
		built.Must("", filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			return os.Chmod(path, mode)
		}))
	}
	setModes(0o500)
	t.Cleanup(func() { setModes(0o700) })
	if os.Geteuid() == 0 {
		return []string{"setpriv", "--bounding-set=-all", "--inh-caps=-all"}
	}
	return nil
}

func TestAReadOnlyHome(t *testing.T) {
	program, model := isolate(t)
	path := testkit.Database(t, sales+"CREATE TABLE staff(name, pay); INSERT INTO staff VALUES ('Ann', 'zebra')")
	app := built.Start(t, program, "ui")
	database := built.Must(app.Open(path))
	hidden := privacy.Policy{Share: privacy.Results, Hidden: []source.ColumnName{{Table: "staff", Column: "pay"}}}
	built.Must(built.Call[any](app, "SetPrivacy", database.ID, hidden))
	wantCount(t, app, database, "20000")
	if notice := built.Must(built.Call[workspace.Recent](app, "Recent")).Notice; notice != "" {
		t.Errorf("a home that can be written to gets the notice %q", notice)
	}
	app.Kill()

	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	bound := append(makeReadOnly(t, os.Getenv("SQL_AGENT_HOME")), program)
	app = built.Start(t, append(bound, "ui")...)
	wantComplaint(t, built.Must(built.Call[workspace.Recent](app, "Recent")).Notice, "Nothing is kept")
	database = built.Must(app.Open(path))
	wantCount(t, app, database, "20000")
	if turns := built.Must(built.Call[[]workspace.Turn](app, "Turns", "c")); len(turns) != 2 {
		t.Errorf("the conversation has %d turns, want the earlier one and the new one", len(turns))
	}
	targets := write(t, filepath.Join(filepath.Dir(path), "targets.csv"), "town,goal\nBern,5\n")
	built.Must(built.Call[any](app, "OpenImport", "import", workspace.Import{Files: []imported.File{{Path: targets}}}))
	built.Must(built.Call[any](app, "OpenSample", "company"))
	app.Kill()

	command := slices.Concat(bound, []string{"ask", "--db", path, "How many sales are there?"})
	output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if text := string(output); err != nil || !strings.Contains(text, "Here is the count.") ||
		strings.Count(text, "Nothing is kept") != 1 {
		t.Errorf("the terminal gave %v: %s", err, text)
	}
	for _, request := range model.Requests() {
		if strings.Contains(request.Body, "zebra") {
			t.Fatalf("a hidden value was sent: %s", request.Body)
		}
	}
	wantEmpty(t, temporary)
}
