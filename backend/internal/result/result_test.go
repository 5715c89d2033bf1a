package result_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const endless = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) "

func run(t *testing.T, sql string, adjust func(*result.Options)) (*result.Result, error) {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, "CREATE TABLE t(a)"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	options := result.Options{Dir: t.TempDir(), Timeout: time.Minute, Preview: 10, MaxBytes: result.DefaultMaxBytes}
	adjust(&options)
	rows, err := result.Run(t.Context(), src, sql, options)
	if err == nil {
		t.Cleanup(rows.Close)
	}
	return rows, err
}

func finish(t *testing.T, sql string, adjust func(*result.Options)) (*result.Result, result.Page) {
	t.Helper()
	rows, err := run(t, sql, adjust)
	if err != nil {
		t.Fatal(err)
	}
	rows.Wait(t.Context())
	page, err := rows.Page(0, 1)
	if err != nil {
		t.Fatal(err)
	}
	return rows, page
}

func TestEveryRowReadsBackFromAnyOffset(t *testing.T) {
	const total = 30_000
	var dir string
	rows, first := finish(t,
		fmt.Sprintf(endless+"SELECT i, printf('%%.*c', i %% 300 + 1, 'é'), NULL FROM n LIMIT %d", total),
		func(o *result.Options) { dir = o.Dir })
	if first.Total != total || !first.Whole() {
		t.Fatalf("got %d rows, whole: %v", first.Total, first.Whole())
	}
	for offset := 0; offset < total+500; offset += 487 {
		page, err := rows.Page(offset, 500)
		if want := min(500, max(total-offset, 0)); err != nil || len(page.Rows) != want {
			t.Fatalf("at %d: %d rows, want %d (%v)", offset, len(page.Rows), want, err)
		}
		for i, row := range page.Rows {
			n := offset + i
			if row[0].Text != strconv.Itoa(n) || row[1].Text != strings.Repeat("é", n%300+1) ||
				row[2].Kind != source.Null {
				t.Fatalf("row %d is %v", n, row)
			}
		}
	}
	rows.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the spool was left behind: %v", left)
	}
	if _, err := rows.Page(0, 1); !errors.Is(err, result.ErrGone) {
		t.Errorf("reading a closed result: %v", err)
	}
}

func TestPreviewComesBeforeTheQueryEnds(t *testing.T) {
	rows, err := run(t, endless+"SELECT i FROM n WHERE i < 20", func(*result.Options) {})
	if err != nil {
		t.Fatal(err)
	}
	if page, _ := rows.Page(0, 10); len(page.Rows) != 10 || page.Complete {
		t.Errorf("got %d rows, complete: %v", len(page.Rows), page.Complete)
	}
}

func TestAResultThatEndsEarlySaysWhy(t *testing.T) {
	for want, c := range map[string]struct {
		sql    string
		adjust func(*result.Options)
	}{
		"too large": {endless + "SELECT i FROM n", func(o *result.Options) { o.MaxBytes = 100_000 }},
		"time limit": {
			endless + "SELECT i FROM n WHERE i < 20", func(o *result.Options) { o.Timeout = 2 * time.Second },
		},
		"malformed JSON": {endless + "SELECT json(iif(i < 50000, i, '{')) FROM n", func(*result.Options) {}},
	} {
		if _, page := finish(t, c.sql, c.adjust); page.Whole() || !strings.Contains(page.Notice, want) {
			t.Errorf("notice %q, want it to mention %q", page.Notice, want)
		}
	}
}

func TestDeadlineBeforeThePreviewIsAFailedQuery(t *testing.T) {
	_, err := run(t, endless+"SELECT count(*) FROM n", func(o *result.Options) { o.Timeout = 100 * time.Millisecond })
	failure, ok := errors.AsType[*source.QueryError](err)
	if !ok || failure.Fault != source.TimedOut || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestStoreClosesItsOldestResultsFirst(t *testing.T) {
	store := result.NewStore(2500)
	var ids []string
	for range 3 {
		rows, _ := finish(t, "SELECT printf('%.1000c', 'x')", func(*result.Options) {})
		store.Keep(rows)
		ids = append(ids, rows.ID)
	}
	if store.Find(ids[0]) != nil || store.Find(ids[1]) == nil || store.Find(ids[2]) == nil {
		t.Error("want only the first result to be gone")
	}
}
