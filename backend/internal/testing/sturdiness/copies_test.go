//go:build built && linux

package sturdiness_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// largeSales is just large enough to be copied unasked, and its remarks cannot be compressed.
const largeSales = "CREATE TABLE sales(town TEXT, remark TEXT); " + endless +
	"INSERT INTO sales SELECT 'Town ' || (i % 7), hex(randomblob(100)) FROM n LIMIT 250000;"

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func copies(app *built.App) int {
	return len(built.Must(built.Call[service.Copies](app, "Copies")).Entries)
}

func copyFiles(home string) []string {
	return built.Must(filepath.Glob(filepath.Join(home, "cache", "copies", "*", "*")))
}

func copyFailure(t *testing.T, app *built.App, database workspace.Database) (failure string) {
	waitUntil(t, "the copy fails", func() bool {
		failure = built.Must(built.Call[service.CopyStatus](app, "CopyStatus", database.ID)).Failure
		return failure != ""
	})
	return failure
}

func TestAKillLeavesNoHalfMadeCopyInUse(t *testing.T) {
	program, _ := isolate(t)
	path, home := testkit.Database(t, largeSales), os.Getenv("SQL_AGENT_HOME")
	isBegun := func() bool { return len(copyFiles(home)) > 0 }
	app := built.Start(t, program, "ui")
	built.Must(app.Open(path))
	waitUntil(t, "the copy is begun", isBegun)
	app.Kill()
	query := exec.Command(program, "query", "--json", "--db", path, "SELECT count(town) FROM sales")
	text := string(built.Must(query.Output()))
	if !strings.Contains(text, "[[250000]]") || !strings.Contains(text, `"engine":"SQLite"`) {
		t.Errorf("after the app was killed: %s", text)
	}

	app = built.Start(t, program, "ui")
	if copies(app) != 0 || isBegun() {
		t.Fatalf("the next start kept %q", copyFiles(home))
	}
	database := built.Must(app.Open(path))
	waitUntil(t, "the copy is begun again", isBegun)
	for _, id := range app.Members() {
		if strings.Contains(built.Fact(id, "environ"), "DUCKDB_STORE=") {
			built.Must("", syscall.Kill(id, syscall.SIGKILL))
		}
	}
	if copyFailure(t, app, database); isBegun() {
		t.Errorf("a killed worker left %q", copyFiles(home))
	}
	wantCount(t, app, database, "250000")

	built.Must(built.Call[any](app, "KeepCopy", database.ID, true))
	waitUntil(t, "the copy is made", func() bool { return copies(app) == 1 })
	wantCount(t, app, database, "250000")
}

func TestACopyThatFillsTheDiskIsDropped(t *testing.T) {
	program, _ := isolate(t)
	app := startOnSmallDisk(t, program)
	database := built.Must(app.Open(testkit.Database(t, largeSales)))
	wantComplaint(t, copyFailure(t, app, database), "disk")
	if left := copyFiles(fmt.Sprintf("/proc/%d/root%s", app.Family, os.Getenv("SQL_AGENT_HOME"))); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
	wantCount(t, app, database, "250000")
}
