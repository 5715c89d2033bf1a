package sqlite_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const withVirtualTables = shop + `
	CREATE VIEW v AS SELECT * FROM t;
	CREATE TABLE tree_node(id);
	CREATE VIRTUAL TABLE notes USING fts5(body);
	INSERT INTO notes VALUES ('red apple'), ('green pear');
	CREATE VIRTUAL TABLE boxes USING rtree(id, low, high, +label);
	INSERT INTO boxes VALUES (7, 1, 5, 'box');`

// writes pairs each statement that must be refused with words that the refusal must contain.
var writes = [][2]string{
	{"DELETE FROM t", "Only queries that read are allowed; this one would delete rows."},
	{"WITH x AS (SELECT 1) DELETE FROM t", "delete rows"},
	{"DELETE FROM t RETURNING *", "delete rows"},
	{"DELETE FROM nowhere", "delete rows"},
	{"EXPLAIN DELETE FROM t", "delete rows"},
	{"UPDATE t SET a = 1", "change rows"},
	{"INSERT OR REPLACE INTO t VALUES (1, 2, 3)", "add rows"},
	{"INSERT INTO notes(notes) VALUES ('rebuild')", "add rows"},
	{"WITH x AS (SELECT 1) INSERT INTO tree_node VALUES (1)", "other than read"},
	{"WITH x AS (SELECT 1) DELETE FROM boxes_node", ""},
	{"WITH x AS (SELECT 1) DELETE FROM v", ""},
	{"WITH x AS (SELECT 1) UPDATE sqlite_master SET sql = ''", ""},
	{"DROP TABLE t", "remove a table"},
	{"DROP TRIGGER IF EXISTS nothing_here", ""},
	{"TRUNCATE TABLE t", "remove a table"},
	{"CREATE TEMP TABLE x AS SELECT 1", "create"},
	{"CREATE VIRTUAL TABLE x USING fts5(a)", "create"},
	{"ALTER TABLE t ADD COLUMN b", "change"},
	{"VACUUM", "rewrite"},
	{"VACUUM INTO 'o.db'", "copy"},
	{"EXPLAIN VACUUM", "rewrite"},
	{"REINDEX", ""},
	{"ANALYZE", ""},
	{"ATTACH 'n.db' AS n", "another file"},
	{"BEGIN", "transaction"},
	{"SAVEPOINT s", "transaction"},
	{"PRAGMA query_only = 0", "PRAGMA"},
	{"PRAGMA journal_mode = WAL", "PRAGMA"},
	{"PRAGMA user_version = 3", "PRAGMA"},
	{"PRAGMA hard_heap_limit = 1", "PRAGMA"},
	{"PRAGMA table_info(t)", "pragma_table_info"},
	{"SELECT * FROM pragma_optimize", "PRAGMA"},
	{"SELECT * FROM sqlite_dbpage", "raw pages"},
	{"SELECT load_extension('x')", "load a program"},
	{"SELECT 1; ATTACH 'n.db' AS n", "one statement"},
	{"SELECT 1; PRAGMA case_sensitive_like = 1", "one statement"},
	{"SELECT 1;; SELECT 2", "one statement"},
	{`SELECT 'a\'; DELETE FROM t; --'`, "one statement"},
	{"SELECT 1 AS [it's]; DELETE FROM t; --'", "one statement"},
	{"SELECT 1\x00; DELETE FROM t", "NUL"},
	{"", "no query"},
	{" ; -- nothing", "no query"},
	{"/*!*/", "no query"},
}

// reads pairs each statement that must run with its rows.
var reads = [][2]string{
	{`SELECT 'drop table' AS "delete", replace(a,'x','y') FROM t WHERE id = 1; -- done`, "drop table,y"},
	{"select count(*) from v;;  /* open", "3"},
	{"\uFEFF; -- first\n SELECT 1", "1"},
	{"VALUES (1, 'a'), (2, 'b')", "1,a; 2,b"},
	{"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT sum(i) FROM n", "10"},
	{"SELECT sum(amount) OVER (ORDER BY id) FROM t", "10; 30; 60"},
	{"SELECT 1 /*!*/", "1"},
	{"/*!delete from t*/ /* */ SELECT 1", "1"},
	{"SELECT ';', '?' -- ; DELETE FROM t", ";,?"},
	{"SELECT count(*) FROM t WHERE a LIKE 'X'", "1"},
	{"SELECT highlight(notes, 0, '<', '>') FROM notes WHERE notes MATCH 'apple' ORDER BY rank", "red <apple>"},
	{"SELECT id, label FROM boxes WHERE low < 3", "7,box"},
	{"SELECT value FROM json_each('[4, 5]')", "4; 5"},
	{"SELECT name FROM pragma_table_info('t')", "id; a; amount"},
	{"SELECT * FROM pragma_user_version", "0"},
	{"SELECT count(*) FROM sqlite_master WHERE type = 'view'", "1"},
}

func TestOnlyReadsRun(t *testing.T) {
	path := testkit.Database(t, withVirtualTables)
	// A file that a statement created under a relative name would land in this folder, and be noticed.
	t.Chdir(filepath.Dir(path))
	before := fingerprint(t, path)
	db := open(t, path)

	for _, write := range writes {
		wantFault(t, db, write[0], source.Refused, write[1])
	}
	for _, read := range reads {
		wantRows(t, db, read[0], read[1])
	}
	for _, sql := range []string{
		"EXPLAIN SELECT * FROM t", "EXPLAIN QUERY PLAN WITH x AS (SELECT * FROM t) SELECT * FROM x",
	} {
		if len(query(t, db, sql).rows) == 0 {
			t.Errorf("%s gave no plan", sql)
		}
	}
	wantUntouched(t, path, before)
}

func TestFaults(t *testing.T) {
	db := openScript(t, shop)
	for _, test := range []struct {
		sql         string
		fault       source.Fault
		name, words string
	}{
		{"SELECT * FROM orders", source.UnknownTable, "orders", "no such table: orders"},
		{`SELECT * FROM "order lines"`, source.UnknownTable, "order lines", "no such table"},
		{"SELECT amout FROM t", source.UnknownColumn, "amout", "no such column: amout"},
		{`SELECT o."amout" FROM t o`, source.UnknownColumn, "o.amout", "no such column"},
		{"SELECT 1 FROM t JOIN t u USING (ident)", source.UnknownColumn, "ident", "cannot join"},
		{"SELECT id FROM t, t u", source.AmbiguousColumn, "id", "ambiguous"},
		{"SELECT YEAR(a) FROM t", source.UnknownFunction, "YEAR", "no such function"},
		{"SELEC 1", source.Syntax, "", "syntax error"},
		{"SELECT (1", source.Syntax, "", "incomplete input"},
		{"SELECT 'open", source.Syntax, "", "unrecognized token"},
		{"SELECT * FROM t WHERE id = :id", source.Syntax, "", "placeholder"},
		{"SELECT json('{')", source.Failed, "", "malformed JSON"},
		{"SELECT abs(-9223372036854775807 - 1)", source.Failed, "", "overflow"},
		{"SELECT 1" + strings.Repeat(" ", 1<<20), source.TooLarge, "", "1 MB"},
	} {
		if got := wantFault(t, db, test.sql, test.fault, test.words); got != test.name {
			t.Errorf("%s: got the name %q, want %q", test.sql, got, test.name)
		}
	}
}

func FuzzGuard(f *testing.F) {
	for _, seed := range append(writes, reads...) {
		f.Add(seed[0])
	}
	path := testkit.Database(f, withVirtualTables)
	f.Chdir(filepath.Dir(path))
	before := fingerprint(f, path)
	db := open(f, path)

	f.Fuzz(func(t *testing.T, sql string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		err := db.Query(ctx, sql, firstRowOnly)
		_, isFault := errors.AsType[*source.QueryError](err)
		if err != nil && ctx.Err() == nil && (!isFault || strings.Contains(err.Error(), "stopped unexpectedly")) {
			t.Errorf("the engine broke: %v", err)
		}
		wantRows(t, db, "SELECT count(*), sum(a LIKE 'X') FROM t", "3,1")
		wantUntouched(t, path, before)
	})
}
