// Package testkit holds the small helpers that the tests of several packages share.
package testkit

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // registers the driver
)

// Database runs script on a new SQLite file, alone in a temporary folder, and returns the file's path.
func Database(t testing.TB, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatalf("create database: %v", err)
	}
	defer db.Close()
	// Setting user_version writes the header, so that an empty script gives a database too.
	if _, err := db.Exec("PRAGMA synchronous = OFF; PRAGMA user_version = 0;" + script); err != nil {
		t.Fatalf("fill database: %v", err)
	}
	return path
}

// Shared returns the path of public test data, which is kept outside the
// repository in ../shared/data. Where that file is absent the test is skipped,
// or fails if SQL_AGENT_TEST_NEEDS_DATA is set.
func Shared(t testing.TB, relative string) string {
	t.Helper()
	path := filepath.Join(repositoryRoot(t), "..", "shared", "data", filepath.FromSlash(relative))
	if _, err := os.Stat(path); err != nil {
		if needsData {
			t.Fatalf("the public data ../shared/data/%s is missing; build/fetch-data lays it out", relative)
		}
		t.Skipf("skipped: the public data ../shared/data/%s is not on this machine", relative)
	}
	return path
}

// needsData is read at the start, because Isolate clears the variable.
var needsData = os.Getenv("SQL_AGENT_TEST_NEEDS_DATA") != ""

// startedIn is the package's folder, which a test may since have left.
var startedIn, _ = os.Getwd()

func repositoryRoot(t testing.TB) string {
	t.Helper()
	for folder := startedIn; ; {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			t.Fatal("no go.mod above the test's folder")
		}
		folder = parent
	}
}
