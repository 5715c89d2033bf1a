package query_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	shop = `CREATE TABLE orders(id INTEGER PRIMARY KEY, city TEXT, quantity INTEGER);
		INSERT INTO orders VALUES (1, 'Zürich', 3), (2, 'Oslo', 4), (3, '100% Cotton', 4), (4, '100 Mile House', 2)`
	endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
)

// newRunner returns a Runner on a new shop, whose outcomes hold up to two rows.
func newRunner(t *testing.T) *query.Runner {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, shop), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &query.Runner{
		Source: src, Schema: schema.New(catalog, src.Dialect(), nil),
		MaxRows: 2, Timeout: time.Minute, SpoolDir: t.TempDir(),
	}
}

func run(t *testing.T, runner *query.Runner, sql string) *query.Outcome {
	t.Helper()
	outcome, err := runner.Run(t.Context(), sql)
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Result != nil {
		t.Cleanup(outcome.Result.Close)
	}
	return outcome
}

func TestAnOutcomeHoldsTheFirstRowsAndItsResultHoldsAll(t *testing.T) {
	runner := newRunner(t)
	got := run(t, runner, "SELECT city FROM orders ORDER BY id")
	if got.RowCount != 2 || got.Rows[1][0].Text != "Oslo" || !got.Truncated || !got.Checked {
		t.Errorf("got %+v", got)
	}
	got.Result.Wait(t.Context())
	if page, err := got.Result.Page(0, 10); err != nil || page.Total != 4 || !page.Whole() {
		t.Errorf("the result is %+v (%v)", page, err)
	}
	if got := run(t, runner, "SELECT city FROM orders WHERE id <= 2"); got.RowCount != 2 || got.Truncated {
		t.Errorf("as many rows as the limit gave %+v", got)
	}
}

func TestPeekStopsAfterItsOwnRows(t *testing.T) {
	const everyNumber = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
	got, err := newRunner(t).Peek(t.Context(), everyNumber)
	if err != nil || got.RowCount != 2 || !got.Truncated || got.Result != nil {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestAStatementThatFailsIsAnOutcomeWithItsReason(t *testing.T) {
	runner := newRunner(t)
	for sql, want := range map[string]struct {
		fault  source.Fault
		phrase string
	}{
		"DELETE FROM orders":         {source.Refused, "Only"},
		"SELECT quantiy FROM orders": {source.UnknownColumn, "quantity"},
	} {
		got := run(t, runner, sql)
		if got.Fault != want.fault || !strings.Contains(got.Error, want.phrase) || got.Result != nil || got.Checked {
			t.Errorf("%s: got %+v", sql, got)
		}
	}
	if got := run(t, runner, "SELECT count(*) FROM orders"); got.Rows[0][0].Text != "4" {
		t.Errorf("the table now has %s rows", got.Rows[0][0].Text)
	}
	runner.Timeout = time.Millisecond
	if got := run(t, runner, endless); got.Fault != source.TimedOut {
		t.Errorf("an endless query gave %+v", got)
	}
}

func TestAnErrorThatQuotesAValueHasOtherWordsWithoutIt(t *testing.T) {
	got := run(t, newRunner(t), "SELECT json_extract('{}', city) FROM orders WHERE id = 2")
	if without := got.ErrorWithoutData(); !strings.Contains(got.Error, "Oslo") || without == "" ||
		strings.Contains(without, "Oslo") {
		t.Errorf("got %q, and without data %q", got.Error, without)
	}
}

func TestACheckWarnsAndLeavesTheQueryAsItIs(t *testing.T) {
	const sql = "SELECT sum(quantity) / count(*) FROM orders"
	got := run(t, newRunner(t), sql)
	if len(got.Warnings) != 1 || got.Warnings[0].Kind != "integer_division" || !got.Checked {
		t.Errorf("got warnings %+v, checked: %v", got.Warnings, got.Checked)
	}
	if got.SQL != sql || got.Rows[0][0].Text != "3" {
		t.Errorf("%s gave %v", got.SQL, got.Rows)
	}
}

func TestAStatementThatTheChecksCannotReadKeepsItsRowsAndIsUnchecked(t *testing.T) {
	runner := newRunner(t)
	if got := run(t, runner, "EXPLAIN SELECT 1"); got.Checked || got.RowCount == 0 {
		t.Errorf("got %+v", got)
	}
	// Reading a statement panics without a catalogue, which stands in for a bug.
	runner.Schema.Catalog = nil
	if got := run(t, runner, "SELECT max(id) FROM orders"); got.Checked || got.Rows[0][0].Text != "4" {
		t.Errorf("after a panic, got %+v", got)
	}
}

func TestADryRunApprovesAStatementWithoutRunningIt(t *testing.T) {
	runner := newRunner(t)
	runner.DryRun = true
	got := run(t, runner, endless)
	if !got.DryRun || got.Error != "" || got.RowCount > 0 || got.Checked || got.Empty() {
		t.Errorf("got %+v", got)
	}
	for _, sql := range []string{"DELETE FROM orders", "SELECT nothing_here FROM orders"} {
		if got := run(t, runner, sql); got.DryRun || got.Error == "" {
			t.Errorf("%s gave %+v", sql, got)
		}
	}
}

func TestEveryStatementIsRecorded(t *testing.T) {
	runner := newRunner(t)
	var faults []source.Fault
	runner.Record = func(outcome *query.Outcome, _ time.Time) error {
		faults = append(faults, outcome.Fault)
		return nil
	}
	run(t, runner, "SELECT 1")
	run(t, runner, "DROP TABLE orders")
	if _, err := runner.Refuse("SELECT 2", source.Failed, "It was tried before."); err != nil {
		t.Fatal(err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := runner.Run(stopped, endless); !errors.Is(err, context.Canceled) {
		t.Errorf("a stopped query gave %v", err)
	}
	if want := []source.Fault{"", source.Refused, source.Failed, source.Stopped}; !slices.Equal(faults, want) {
		t.Errorf("got %q, want %q", faults, want)
	}
}

func TestAQueryThatCannotBeRecordedGivesNoRows(t *testing.T) {
	runner, full := newRunner(t), errors.New("the disk is full")
	runner.Record = func(*query.Outcome, time.Time) error { return full }
	if got, err := runner.Run(t.Context(), "SELECT 1"); got != nil || !errors.Is(err, full) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestEmpty(t *testing.T) {
	runner := newRunner(t)
	for sql, want := range map[string]bool{
		"SELECT id FROM orders WHERE id > 9":            true,
		"SELECT sum(quantity) FROM orders WHERE id > 9": true,
		"SELECT count(*) FROM orders WHERE id > 9":      false,
		"SELECT NULL FROM orders":                       false,
		"SELECT nothing_here FROM orders":               false,
	} {
		if got := run(t, runner, sql).Empty(); got != want {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
}

func TestFindValuesTakesItsTextLiterally(t *testing.T) {
	runner := newRunner(t)
	for text, want := range map[string][]profile.Stored{
		"OSL":         {{Table: "orders", Column: "city", Value: "Oslo"}},
		"100%":        {{Table: "orders", Column: "city", Value: "100% Cotton"}},
		"O_lo":        nil,
		"' OR '' = '": nil,
	} {
		if got, everywhere := runner.FindValues(t.Context(), text); !slices.Equal(got, want) || !everywhere {
			t.Errorf("%q: got %v, searched everywhere: %v", text, got, everywhere)
		}
	}
	runner.Schema.Tables[0].Costly = true
	if got, everywhere := runner.FindValues(t.Context(), "Oslo"); len(got) > 0 || everywhere {
		t.Errorf("a costly table gave %v, searched everywhere: %v", got, everywhere)
	}
}
