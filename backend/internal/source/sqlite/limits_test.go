package sqlite_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqlite/engine"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// hugeSearch is a single slow function call, which SQLite cannot interrupt.
const hugeSearch = "instr(printf('%.*c', 4000000, 'a'), printf('%.*c', 2000000, 'a') || 'b')"

// Each of these queries would run for minutes or for ever, so one that the deadline fails to end hangs the test.
func TestDeadlineEndsAnyQuery(t *testing.T) {
	db := openScript(t, shop)
	for _, sql := range []string{
		endless + "SELECT count(*) FROM n",
		endless + "SELECT i FROM n",
		"SELECT " + hugeSearch,
		"SELECT printf('%.*c', 4000000, 'a') LIKE '%' || printf('%.*c', 40000, 'a') || 'b'",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		err := db.Query(ctx, sql, eachRow(func([]source.Value) error {
			time.Sleep(time.Millisecond)
			return nil
		}))
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s\ngot %v, want the deadline's error", sql, err)
		}
		wantRows(t, db, "SELECT count(*) FROM t", "3")
	}
}

func TestFirstRowDoesNotWaitForTheSecond(t *testing.T) {
	db := openScript(t, shop)
	for _, second := range []string{endless + "SELECT count(*) FROM n", "SELECT " + hugeSearch} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		err := db.Query(ctx, "SELECT 1 UNION ALL SELECT ("+second+")", firstRowOnly)
		if err != nil || ctx.Err() != nil {
			t.Errorf("%s\ngot %v, %v", second, err, ctx.Err())
		}
		cancel()
	}
}

func TestLongResultArrivesWholeAndInOrder(t *testing.T) {
	rows := query(t, openScript(t, ""), endless+"SELECT i, 'row ' || i FROM n LIMIT 100000").rows
	if len(rows) != 100000 {
		t.Fatalf("got %d rows", len(rows))
	}
	for i, row := range rows {
		if want := strconv.Itoa(i + 1); row[0].Text != want || row[1].Text != "row "+want {
			t.Fatalf("row %s is %v", want, row)
		}
	}
}

func TestMemoryCap(t *testing.T) {
	db, err := sqlite.OpenWithLimits(t.Context(), testkit.Database(t, shop), "", engine.Limits{Heap: 1 << 20})
	must(t, err)
	defer db.Close()
	for _, aggregate := range []string{"group_concat(i)", "json_group_array(i)", "median(i)"} {
		wantFault(t, db, endless+"SELECT length("+aggregate+") FROM (SELECT i FROM n LIMIT 500000)",
			source.TooLarge, "memory")
		wantRows(t, db, "SELECT median(id) FROM t", "2")
	}
}

func TestSizeCaps(t *testing.T) {
	db := openScript(t, "")
	wantFault(t, db, "SELECT zeroblob(300000000)", source.TooLarge, "256 MB")
	wantFault(t, db, "SELECT hex(zeroblob(17000000))", source.TooLarge, "One row")
	wantRows(t, db, "SELECT zeroblob(200000000)", "<200000000 bytes>")
}

func TestSpillCap(t *testing.T) {
	tempDir := filepath.Join(t.TempDir(), "new", "spill")
	db, err := sqlite.OpenWithLimits(t.Context(), testkit.Database(t, ""), tempDir,
		engine.Limits{Heap: 128 << 20, Spill: 64 << 20})
	must(t, err)
	defer db.Close()
	sortOf := func(megabytes string) string {
		return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT " + megabytes + " * 100) " +
			"SELECT i, zeroblob(10000) FROM n ORDER BY -i"
	}
	wantFault(t, db, sortOf("100"), source.TooLarge, "temporary disk space")
	// The failed query has released its temporary space, so a smaller sort succeeds.
	if rows := query(t, db, sortOf("50")).rows; len(rows) != 5000 || rows[0][0].Text != "5000" {
		t.Errorf("got %d rows", len(rows))
	}
	left, err := os.ReadDir(tempDir)
	if err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v (%v)", left, err)
	}
}

func BenchmarkWarmQuery(b *testing.B) {
	db := openScript(b, shop)
	for b.Loop() {
		must(b, db.Query(b.Context(), "SELECT a FROM t WHERE id = 2", &result{}))
	}
}

func BenchmarkMillionRows(b *testing.B) {
	db := openScript(b,
		"CREATE TABLE t AS "+endless+"SELECT i, i / 100.0, 'name ' || i, date(2460000 + i % 999) FROM n LIMIT 1000000")
	for b.Loop() {
		must(b, db.Query(b.Context(), "SELECT * FROM t", eachRow(func([]source.Value) error { return nil })))
	}
}

func BenchmarkCatalogOfThousandTables(b *testing.B) {
	db := thousandTables(b)
	for b.Loop() {
		_, err := db.Catalog(b.Context())
		must(b, err)
	}
}
