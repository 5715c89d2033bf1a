package sqlite_test

import (
	"archive/zip"
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const manyRows = `
	CREATE TABLE big AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5000)
	SELECT i, printf('%200d', i) AS padding FROM n;`

func zipOf(t *testing.T, name string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err := w.Create(name)
	must(t, err)
	must(t, w.Close())
	return archive.Bytes()
}

func TestOpenSaysWhatAFileIs(t *testing.T) {
	database := read(t, testkit.Database(t, manyRows))
	random := make([]byte, 8192)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)

	for name, test := range map[string]struct {
		content []byte
		words   string
	}{
		"empty":        {nil, "is empty"},
		"SQL":          {[]byte("-- shop\nCREATE TABLE t(a);\n"), "SQL commands"},
		"UTF-16 SQL":   {[]byte("\xff\xfeB\x00E\x00G\x00I\x00N\x00;\x00"), "SQL commands"},
		"xlsx":         {zipOf(t, "xl/workbook.xml"), "spreadsheet"},
		"xls":          {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00"), "spreadsheet"},
		"zip":          {zipOf(t, "shop.db"), "archive"},
		"CSV":          {[]byte("name,city\nZo\xeb,Paris\n"), "text file"},
		"log":          {[]byte("\x37\x7f\x06\x82\x00\x2d\xe2\x18"), "helper file"},
		"random":       {random, "encrypted"},
		"cut short":    {database[:len(database)/2], "damaged"},
		"only a start": {database[:20], "damaged"},
		"overwritten":  {append(database[:100:100], random...), "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "x.db")
			must(t, os.WriteFile(path, test.content, 0o644))
			before := fingerprint(t, path)
			err := openError(path)
			wantBadFile(t, err, test.words)
			wantBadFile(t, err, "“x.db”")
			wantUntouched(t, path, before)
		})
	}
	wantBadFile(t, openError(filepath.Join(t.TempDir(), "x.db")), "could not be found")
	wantBadFile(t, openError(t.TempDir()), "is a folder")
	wantBadFile(t, openError(""), "not the name of a file")
}

func TestRealSpreadsheet(t *testing.T) {
	wantBadFile(t, openError(testkit.Shared(t, "files/deaths.xlsx")), "spreadsheet")
}

func TestDamageFoundByAQuery(t *testing.T) {
	path := testkit.Database(t, shop+manyRows)
	content := read(t, path)
	clear(content[len(content)/2:])
	must(t, os.WriteFile(path, content, 0o644))

	db := open(t, path)
	wantBadFile(t, db.Query(t.Context(), "SELECT sum(i) FROM big", &result{}), "damaged")
	wantRows(t, db, "SELECT count(*) FROM t", "3")
}

func TestHotJournalIsLeftAlone(t *testing.T) {
	path := testkit.Database(t, manyRows)
	owner(t, path, "PRAGMA cache_size = 1; BEGIN; UPDATE big SET i = 0")
	crashed := copyOf(t, path, "-journal")
	before := fingerprint(t, crashed)
	wantBadFile(t, openError(crashed), "half-saved")
	wantUntouched(t, crashed, before)
}

func TestLockedDatabase(t *testing.T) {
	for name, script := range map[string]string{
		"writing":       "BEGIN EXCLUSIVE",
		"exclusive log": "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; DELETE FROM t",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testkit.Database(t, shop)
			owner(t, path, script)
			wantBadFile(t, openError(path), "locked")
		})
	}
}

func TestUnsavedRowsAreNotSeen(t *testing.T) {
	path := testkit.Database(t, shop)
	owner(t, path, "BEGIN; DELETE FROM t")
	wantRows(t, open(t, path), "SELECT count(*) FROM t", "3")
}

func TestOddFileNames(t *testing.T) {
	content := read(t, testkit.Database(t, shop))
	for _, name := range []string{"q#1 ü.db", "100%25 & more=.db", "it's"} {
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, content, 0o644))
		wantRows(t, open(t, path), "SELECT count(*) FROM t", "3")
	}
}

func TestRelativePathSurvivesAChangeOfFolder(t *testing.T) {
	path := testkit.Database(t, shop)
	t.Chdir(filepath.Dir(path))
	db := open(t, filepath.Base(path))
	t.Chdir(t.TempDir())
	err := db.Query(t.Context(), "SELECT 1", eachRow(func([]source.Value) error {
		// The first worker is busy, so this query starts a second one.
		wantRows(t, db, "SELECT count(*) FROM t", "3")
		return nil
	}))
	must(t, err)
}

func TestOwnerCanWriteBetweenQueries(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		t.Run(mode, func(t *testing.T) {
			path := testkit.Database(t, shop)
			writer := owner(t, path, "PRAGMA journal_mode = "+mode+"; DELETE FROM t WHERE id = 1")
			db := open(t, path)
			must(t, db.Query(t.Context(), endless+"SELECT * FROM n, t", firstRowOnly))
			run(t, writer, "ALTER TABLE t ADD COLUMN b DEFAULT 5")
			wantRows(t, db, `SELECT sum("b") FROM t`, "10")
			// A database can leave WAL mode only when no other connection has it open.
			run(t, writer, "PRAGMA journal_mode = DELETE; INSERT INTO t(id) VALUES (9)")
			wantRows(t, db, "SELECT max(id) FROM t", "9")
		})
	}
}

// age makes a file look as if it has not changed for a long time, as is usual for a user's file.
func age(t *testing.T, path string) {
	past := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(path, past, past))
}

func TestOverwrittenBetweenQueries(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		t.Run(mode, func(t *testing.T) {
			holding := func(value string) string {
				return testkit.Database(t, "PRAGMA journal_mode = "+mode+"; CREATE TABLE t AS SELECT "+value+" AS a")
			}
			path := holding("10")
			age(t, path)
			db := open(t, path)
			wantRows(t, db, "SELECT a FROM t", "10")
			must(t, os.WriteFile(path, read(t, holding("20")), 0o644))
			wantRows(t, db, "SELECT a FROM t", "20")
			must(t, os.WriteFile(path, []byte("a,b\n"), 0o644))
			wantBadFile(t, db.Query(t.Context(), "SELECT a FROM t", &result{}), "text file")
		})
	}
}

func TestOverwrittenDuringAQuery(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		t.Run(mode, func(t *testing.T) {
			path := testkit.Database(t, "PRAGMA journal_mode = "+mode+";"+manyRows)
			other := read(t, testkit.Database(t, manyRows+"UPDATE big SET i = -i"))
			age(t, path)
			err := open(t, path).Query(t.Context(), "SELECT * FROM big", eachRow(func(row []source.Value) error {
				if row[0].Text == "1" {
					must(t, os.WriteFile(path, other, 0o644))
				}
				if row[0].Text[0] == '-' {
					t.Fatal("got a row of the other file")
				}
				return nil
			}))
			wantBadFile(t, err, "changed by another program")
		})
	}
}
