package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/review"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// tidy has 40 accounts, and an order on each day of the first half of 2025.
const tidy = `
CREATE TABLE accounts(id INTEGER PRIMARY KEY, name TEXT, country TEXT, is_test INTEGER, deleted_at TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts, reference TEXT, ordered_on DATE,
	status TEXT, currency TEXT, amount REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
INSERT INTO accounts SELECT i, 'Firm ' || i, iif(i % 2, 'US', 'Peru'), 0, NULL FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 180)
INSERT INTO orders SELECT i, 1 + i % 40, 'R' || i, date('2024-12-31', i || ' days'), iif(i % 3, 'paid', 'shipped'),
	'USD', 50 + i % 7 FROM n;`

func subject(t *testing.T, script string) review.Subject {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	profiler := profile.NewProfiler(src, t.TempDir(), "test")
	t.Cleanup(profiler.Close)
	profiler.Start()
	profiler.Wait(t.Context())
	tables := schema.New(catalog, src.Dialect(), profiler.Current(t.Context()))
	return review.Subject{
		Source: src, Defined: definitions.Bind(definitions.File{}, tables), Now: time.Date(2026, 3, 10, 0, 0, 0, 0,
			time.UTC),
	}
}

// troubles lists the findings, apart from proposed metrics.
func troubles(t *testing.T, s review.Subject) (found []review.Finding) {
	t.Helper()
	err := review.Run(t.Context(), s, func(f review.Finding) {
		if f.Kind != review.Metric {
			found = append(found, f)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEachFaultIsFoundAndItsTwinIsLeftAlone(t *testing.T) {
	const levels = `CREATE TABLE %s; INSERT INTO %s VALUES ('2025-01-31', 'a', 5), ('2025-01-31', 'b', 7),
		('2025-02-28', 'a', 6), ('2025-02-28', 'b', 9)`
	for _, c := range []struct{ kind, fault, says, twin string }{
		{
			review.TestRows, "UPDATE accounts SET is_test = 1 WHERE id <= 4", "4 accounts are marked as tests",
			"UPDATE accounts SET is_test = NULL WHERE id <= 4",
		},
		{
			review.TestRows, "ALTER TABLE accounts DROP is_test; UPDATE accounts SET name = 'Test ' || id WHERE id < 3",
			"2 accounts look like tests",
			"ALTER TABLE accounts DROP is_test; UPDATE accounts SET name = 'Testarossa Contest' WHERE id = 1",
		},
		{review.DeletedRows, "UPDATE accounts SET deleted_at = '2025-02-01' WHERE id = 7", "1 account is marked", ""},
		{
			review.CancelledRows, "UPDATE orders SET status = 'Cancelled' WHERE id % 10 = 0", "They hold 10%",
			"UPDATE orders SET status = 'delivered' WHERE id % 10 = 0",
		},
		{
			review.Duplicates, "INSERT INTO orders SELECT id + 500, account_id, reference, ordered_on, status, " +
				"currency, " +
				"amount FROM orders WHERE id < 4", "3 orders are copies",
			"INSERT INTO orders SELECT id + 500, account_id, reference || 'b', ordered_on, status, currency, " +
				"amount FROM orders WHERE id < 4",
		},
		{
			review.Orphans, "UPDATE orders SET account_id = 99 WHERE id < 3", "2 orders refer to no account",
			"UPDATE orders SET account_id = NULL WHERE id < 3",
		},
		{
			review.Gaps, "DELETE FROM orders WHERE ordered_on LIKE '2025-03%'", "March 2025",
			"DELETE FROM orders WHERE ordered_on LIKE '2025-01%'",
		},
		{
			review.FutureDates, "UPDATE orders SET ordered_on = '2052-01-01' WHERE id = 1", "2052-01-01",
			"ALTER TABLE orders ADD due_date DATE; UPDATE orders SET due_date = '2052-01-01'",
		},
		{
			review.Outliers, "UPDATE orders SET amount = 999999 WHERE id = 9", "999,999",
			"UPDATE orders SET amount = id * id * id",
		},
		{
			review.Spellings, "UPDATE accounts SET country = iif(id = 1, 'us', 'USA') WHERE id IN (1, 3)",
			"misses 2 accounts",
			"UPDATE accounts SET country = 'UK' WHERE id = 1",
		},
		{
			review.Cents, "ALTER TABLE orders RENAME amount TO amount_cents", "100 times",
			"ALTER TABLE orders RENAME amount TO percent_paid",
		},
		{review.Currencies, "UPDATE orders SET currency = 'EUR' WHERE id < 31", "30 in EUR", ""},
		{
			review.Snapshots, fmt.Sprintf(levels, "stock(snapshot_date DATE, item TEXT, balance INTEGER)", "stock"),
			"only the last",
			fmt.Sprintf(levels, "sales(sold_on DATE, item TEXT, quantity INTEGER)", "sales"),
		},
		{
			review.History, `CREATE TABLE account_history(account_id INTEGER REFERENCES accounts, plan TEXT,
				valid_from DATE, valid_to DATE);
				INSERT INTO account_history VALUES (1, 'a', '2025-01-01', '2025-02-01'), (1, 'b', '2025-02-01', NULL)`,
			"2 rows are about 1 account", "",
		},
		{review.DateForm, "UPDATE orders SET ordered_on = unixepoch(ordered_on) * 1000", "milliseconds", ""},
	} {
		t.Run(c.kind+": "+c.says, func(t *testing.T) {
			if found := troubles(t, subject(t, tidy+c.twin)); len(found) > 0 {
				t.Errorf("the twin gave %+v", found)
			}
			s := subject(t, tidy+c.fault)
			found := troubles(t, s)
			if len(found) != 1 || found[0].Kind != c.kind || found[0].Sampled ||
				!strings.Contains(found[0].Title+found[0].Evidence+found[0].Effect, c.says) {
				t.Fatalf("got %+v", found)
			}
			for _, choice := range found[0].Choices {
				settled := s
				var err error
				if settled.Defined, err = metrics.Changed(s.Defined, choice.Change); err != nil {
					t.Fatal(err)
				}
				if again := troubles(t, settled); len(again) > 0 {
					t.Errorf("after %q it finds %+v", choice.Label, again)
				}
			}
		})
	}
}

func TestAFindingOnALargeTableSaysThatItRestsOnASample(t *testing.T) {
	found := troubles(t, subject(t, `CREATE TABLE visits(is_test INTEGER);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200100)
		INSERT INTO visits SELECT i % 100 = 0 FROM n`))
	if !slices.ContainsFunc(found, func(f review.Finding) bool {
		return f.Sampled && strings.HasPrefix(f.Title, "At least 2,000")
	}) {
		t.Errorf("got %+v", found)
	}
}
