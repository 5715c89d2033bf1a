package sqlite_test

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
	CREATE TABLE t(id INTEGER PRIMARY KEY, a TEXT, amount REAL);
	INSERT INTO t VALUES (1, 'x', 10), (2, 'y', 20), (3, 'it''s', 30);`

// endless is a WITH clause that defines a table n with endless rows.
const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func open(t testing.TB, path string) source.Source {
	t.Helper()
	db, err := sqlite.Open(t.Context(), path, "")
	if err != nil {
		t.Fatalf("Open: %v", err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func openScript(t testing.TB, script string) source.Source {
	t.Helper()
	return open(t, testkit.Database(t, script))
}

type result struct {
	columns []string
	rows    [][]source.Value
}

func (r *result) Begin(columns []string) error { r.columns = columns; return nil }
func (r *result) Row(row []source.Value) error { r.rows = append(r.rows, row); return nil }

// String gives the rows as "1,x; 2,y".
func (r *result) String() string {
	rows := make([]string, len(r.rows))
	for i, row := range r.rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = cell.String()
		}
		rows[i] = strings.Join(cells, ",")
	}
	return strings.Join(rows, "; ")
}

type eachRow func(row []source.Value) error

func (eachRow) Begin([]string) error           { return nil }
func (f eachRow) Row(row []source.Value) error { return f(row) }

var firstRowOnly = eachRow(func([]source.Value) error { return source.ErrEnough })

func query(t testing.TB, db source.Source, sql string) *result {
	t.Helper()
	var r result
	if err := db.Query(t.Context(), sql, &r); err != nil {
		t.Errorf("%s\nfailed: %v", sql, err)
	}
	return &r
}

func wantRows(t testing.TB, db source.Source, sql, want string) {
	t.Helper()
	if got := query(t, db, sql).String(); got != want {
		t.Errorf("%s\ngot  %s\nwant %s", sql, got, want)
	}
}

// wantFault checks that a query fails with the given fault and words. It returns the name that the fault is about.
func wantFault(t testing.TB, db source.Source, sql string, fault source.Fault, words string) string {
	t.Helper()
	err := db.Query(t.Context(), sql, &result{})
	got, ok := errors.AsType[*source.QueryError](err)
	if !ok {
		t.Errorf("%.200s\ngot %v, want the fault %s", sql, err, fault)
		return ""
	}
	if got.Fault != fault || !strings.Contains(got.Message, words) {
		t.Errorf("%.200s\ngot %s %q, want %s with %q", sql, got.Fault, got.Message, fault, words)
	}
	return got.Name
}

func wantBadFile(t testing.TB, err error, words string) {
	t.Helper()
	if !problem.Is(err, problem.BadFile) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a bad file with %q", err, words)
	}
}

func openError(path string) error {
	db, err := sqlite.Open(context.Background(), path, "")
	if err == nil {
		db.Close()
	}
	return err
}

// owner connects as the program that writes to the database, and runs a script. It does not wait for locks.
func owner(t testing.TB, path, script string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	run(t, db, "PRAGMA synchronous = OFF;"+script)
	return db
}

func run(t testing.TB, db *sql.DB, script string) {
	t.Helper()
	_, err := db.Exec(script)
	must(t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns a file's content. It leaves the file open until the test ends, because
// closing it would drop the locks of an owner in this process.
func read(t testing.TB, path string) []byte {
	t.Helper()
	f, err := os.Open(path)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	content, err := io.ReadAll(f)
	must(t, err)
	return content
}

// copyOf copies a database and the side files with the given suffixes, as a crash would leave them.
func copyOf(t testing.TB, path string, suffixes ...string) string {
	t.Helper()
	target := filepath.Join(t.TempDir(), filepath.Base(path))
	for _, suffix := range append(suffixes, "") {
		must(t, os.WriteFile(target+suffix, read(t, path+suffix), 0o644))
	}
	return target
}

// fingerprint describes the folder of path and each file in it.
func fingerprint(t testing.TB, path string) string {
	t.Helper()
	folder := filepath.Dir(path)
	info, err := os.Stat(folder)
	must(t, err)
	entries, err := os.ReadDir(folder)
	must(t, err)
	lines := []string{info.ModTime().String()}
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		hash := sha256.Sum256(read(t, filepath.Join(folder, entry.Name())))
		lines = append(lines, fmt.Sprintf("%s %v %v %x", entry.Name(), info.Mode(), info.ModTime(), hash))
	}
	return strings.Join(lines, "\n")
}

func wantUntouched(t testing.TB, path, before string) {
	t.Helper()
	if after := fingerprint(t, path); after != before {
		t.Errorf("the folder changed\nbefore:\n%s\nafter:\n%s", before, after)
	}
}
