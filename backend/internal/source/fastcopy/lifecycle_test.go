package fastcopy_test

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/fastcopy"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	sales = `CREATE TABLE sales (id INTEGER PRIMARY KEY, shop INTEGER, amount INTEGER, secret TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
		INSERT INTO sales SELECT i, i % 300, i % 7, 's' || i FROM n;
		CREATE INDEX by_shop ON sales (shop);`
	total = "SELECT sum(amount) FROM sales"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// owner is the connection of the program that a database belongs to. It does not wait for a lock.
func owner(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func write(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	_, err := db.Exec(statement)
	must(t, err)
}

func (p *pair) wantFast(want bool, sql string) {
	p.Helper()
	if got := p.compare(sql, false); got != want {
		p.Errorf("%s: ran on the copy: %t (%v)", sql, got, p.declined)
	}
}

func (p *pair) files() (paths []string) {
	_ = filepath.WalkDir(p.shelf.Dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() && filepath.Ext(path) != ".lock" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestCopies(t *testing.T) {
	testkit.WithDuckDB(t)
	for name, test := range map[string]func(*testing.T){
		"a changed source": changedSource, "a change in the making": changeInTheMaking, "failures": failures,
		"a damaged copy": damagedCopy, "privacy": privacy, "lookups": lookups, "ties": ties, "the shelf": theShelf,
	} {
		t.Run(name, test)
	}
}

func changedSource(t *testing.T) {
	for _, journal := range []string{"DELETE", "WAL"} {
		path := testkit.Database(t, sales)
		db := owner(t, path)
		write(t, db, "PRAGMA journal_mode = "+journal+"; PRAGMA wal_autocheckpoint = 0; UPDATE sales SET amount = 1")
		p := copied(t, path)
		p.wantFast(true, total)

		// The file keeps its size and its time.
		before, err := os.Stat(path)
		must(t, err)
		write(t, db, "UPDATE sales SET amount = 2 WHERE id = 5")
		must(t, os.Chtimes(path, time.Time{}, before.ModTime()))
		p.wantFast(false, total)
		if got := run(t.Context(), p.fast, total); got.rows[0][0].Text != "3001" || p.fast.IsReady(t.Context()) {
			t.Errorf("%s: after the change: %v", journal, got)
		}
		p.make(plenty)
		p.wantFast(true, total)
		if files := p.files(); len(files) != 2 {
			t.Errorf("%s: the old copy is left: %v", journal, files)
		}
	}
}

// interrupted is a database on which something happens while the first table is being read for its copy.
type interrupted struct {
	sqlite.Database
	happen func()
}

func (d interrupted) Aside(ctx context.Context) (source.Source, error) {
	aside, err := d.Database.Aside(ctx)
	return interruptedReader{aside, d.happen}, err
}

type interruptedReader struct {
	source.Source
	happen func()
}

func (r interruptedReader) Query(ctx context.Context, sql string, sink source.Sink) error {
	if strings.HasSuffix(sql, "NOT INDEXED") {
		return source.QueryFeed(r.Source, sql).Each(ctx, sink.Begin, func(row []source.Value) error {
			if row[0].Text == "1" {
				r.happen()
			}
			return sink.Row(row)
		})
	}
	return r.Source.Query(ctx, sql, sink)
}

func changeInTheMaking(t *testing.T) {
	for _, journal := range []string{"DELETE", "WAL"} {
		// The rows are too many for the pipe, so the worker is still reading when the first arrives.
		path := testkit.Database(t,
			sales+"UPDATE sales SET secret = hex(zeroblob(2000)); PRAGMA journal_mode = "+journal)
		db, p := owner(t, path), uncopied(t, path)
		writing := interrupted{p.plain, func() {
			if _, err := db.Exec("UPDATE sales SET amount = amount + 1"); err != nil {
				t.Errorf("%s: the owner could not write: %v", journal, err)
			}
		}}
		if err := p.slot.Make(t.Context(), writing, plenty); !errors.Is(err, fastcopy.ErrChanged) || p.files() != nil {
			t.Errorf("%s: got %v, and the files %v", journal, err, p.files())
		}
	}
}

func failures(t *testing.T) {
	p := uncopied(t, testkit.Database(t, sales))
	ctx, cancel := context.WithCancel(t.Context())
	if err := p.slot.Make(ctx, interrupted{p.plain, cancel}, plenty); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	tight := plenty
	tight.Budget = 1000
	if err := p.slot.Make(t.Context(), p.plain, tight); !problem.Is(err, problem.BadSetting) {
		t.Errorf("over the budget: %v", err)
	}
	if p.wantFast(false, total); p.files() != nil {
		t.Errorf("left behind: %v", p.files())
	}

	path := filepath.Join(t.TempDir(), "wide.db")
	write(t, owner(t, path), "PRAGMA encoding = 'UTF-16';"+sales)
	p = uncopied(t, path)
	if err := p.slot.Make(t.Context(), p.plain, plenty); !problem.Is(err, problem.BadFile) {
		t.Errorf("UTF-16: %v", err)
	}
}

func damagedCopy(t *testing.T) {
	path := testkit.Database(t, sales)
	for name, damage := range map[string]func(file, record string) error{
		"cut short":     func(file, _ string) error { return os.Truncate(file, 5000) },
		"deleted":       func(file, _ string) error { return os.Remove(file) },
		"never ended":   func(_, record string) error { return os.Remove(record) },
		"a torn record": func(_, record string) error { return os.Truncate(record, 40) },
	} {
		p := copied(t, path)
		files := p.files()
		must(t, damage(files[0], files[1]))
		if got := run(t.Context(), p.fast, total); got.err != nil || got.rows[0][0].Text != "8998" {
			t.Errorf("%s: %v", name, got)
		}
		p.make(plenty)
		p.wantFast(true, total)
	}
}

func privacy(t *testing.T) {
	path := testkit.Database(t, sales)
	p := copied(t, path)
	for _, file := range p.files() {
		for _, path := range []string{file, filepath.Dir(file)} {
			if info, _ := os.Stat(path); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
		}
	}
	hiding := uncopied(t, path, source.ColumnName{Table: "sales", Column: "secret"})
	hiding.use(p.slot, true)
	hiding.beEager(true)
	p.beEager(true)
	hiding.wantFast(true, total)
	for _, sql := range []string{
		"SELECT max(secret) FROM sales", "SELECT count(*) FROM sales WHERE secret > 's2'",
		"SELECT * FROM sales ORDER BY amount LIMIT 1",
	} {
		if p.wantFast(true, sql); run(t.Context(), hiding.fast, sql).err == nil {
			t.Errorf("%s ran with the column hidden", sql)
		}
	}
	p.use(p.slot, false)
	p.wantFast(false, total)
}

func lookups(t *testing.T) {
	p := copied(t, testkit.Database(t, sales))
	for sql, fast := range map[string]bool{
		"SELECT * FROM sales WHERE id = 7": false, "SELECT sum(amount) FROM sales WHERE shop = 7": false,
		"SELECT max(shop) FROM sales": false, "SELECT * FROM sales LIMIT 5": false,
		"SELECT sum(shop) FROM sales WHERE amount = 3": true,
	} {
		p.wantFast(fast, sql)
	}
}

// ties has enough rows for DuckDB to share them among its threads.
func ties(t *testing.T) {
	p := copied(t, testkit.Database(t, `CREATE TABLE t (a INTEGER, b INTEGER);
		WITH d(i) AS (SELECT key FROM json_each('[' || rtrim(replace(hex(zeroblob(520)), '00', '0,'), ',') || ']'))
		INSERT INTO t SELECT x.i * y.i % 1000, x.i FROM d x, d y`))
	for _, sql := range []string{
		"SELECT * FROM t ORDER BY a DESC LIMIT 300 OFFSET 2", "SELECT b, count(*) FROM t GROUP BY b ORDER BY 2 LIMIT 5",
		"SELECT b, count(*) FROM t GROUP BY b ORDER BY 2 DESC LIMIT 5",
	} {
		p.wantFast(true, sql)
	}
}

func theShelf(t *testing.T) {
	first, second := copied(t, testkit.Database(t, sales)), uncopied(t, testkit.Database(t, sales))
	size := first.shelf.List()[0].Bytes
	second.use(first.shelf.Slot("second"), true)
	roomForOne := plenty
	roomForOne.Budget = size * 3 / 2
	second.make(roomForOne)
	entries := first.shelf.List()
	if len(entries) != 1 || entries[0].Of[0] != "second" {
		t.Fatalf("the shelf holds %+v", entries)
	}
	first.wantFast(false, total)
	second.wantFast(true, total)

	must(t, first.shelf.Remove(".."))
	must(t, first.shelf.Remove(entries[0].ID))
	if second.wantFast(false, total); first.files() != nil {
		t.Errorf("left behind: %v", first.files())
	}
}
