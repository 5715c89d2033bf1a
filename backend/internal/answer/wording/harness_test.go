package wording_test

import (
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE sales(id INTEGER PRIMARY KEY, region TEXT, day TEXT, amount REAL, status TEXT, currency TEXT,
	fee_cents INTEGER);
INSERT INTO sales VALUES
	(1, 'North', '2024-01-05', 30250.40, 'paid', 'EUR', 1250), (2, 'North', '2024-02-07', 21000, 'paid', 'EUR', 900),
	(3, 'South', '2024-02-11', 18400.25, 'paid', 'EUR', 2000), (4, 'North', '2024-03-02', 9000, 'void', 'EUR', 450),
	(5, 'South', '2024-03-20', 15100, 'paid', 'EUR', 75), (6, 'North East', '2023-12-24', 6130.10, 'paid', 'EUR', 0);
CREATE TABLE teams(team TEXT, budget REAL, actual REAL);
INSERT INTO teams VALUES ('Sales', 198000, 247427.93), ('Support', 209000, 254515.85), ('Design', 242000, 242033),
	('Legal', 22000, 0), ('G&A', 187000, 162437.21);`

const (
	// North has 60,250.40, South 33,500.25 and North East 6,130.10, of 99,880.75.
	byRegion = "SELECT region, sum(amount) AS revenue, count(*) AS orders FROM sales GROUP BY 1 ORDER BY 2 DESC"
	// December has 6,130.10, January 30,250.40, February 39,400.25 and March 24,100.
	byMonth  = "SELECT strftime('%Y-%m', day) AS month, sum(amount) AS revenue FROM sales GROUP BY 1"
	twoLast  = byMonth + " HAVING month >= '2024-02'"
	variance = "SELECT team, budget, actual, actual - budget AS variance FROM teams"
	howMany  = "SELECT count(*) AS customers FROM sales"
)

// evidenceOf returns a function that runs a query on a new shop, for a text to draw on.
func evidenceOf(t testing.TB) func(question, sql string) wording.Evidence {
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
	profiler := profile.NewProfiler(src, t.TempDir(), "test")
	defer profiler.Close()
	profiler.Start()
	profiler.Wait(t.Context())
	runner := &query.Runner{
		Source: src, Schema: schema.New(catalog, src.Dialect(), profiler.Current(t.Context())),
		MaxRows: 100, Timeout: time.Minute, SpoolDir: t.TempDir(),
	}
	return func(question, sql string) wording.Evidence {
		outcome, err := runner.Peek(t.Context(), sql)
		if err != nil || outcome.Error != "" {
			t.Fatal(sql, outcome, err)
		}
		table := wording.Table{
			Columns: outcome.Columns, Rows: outcome.Rows, Total: outcome.RowCount, Tree: outcome.Tree,
			Remarks: outcome.Caveats,
		}
		return wording.Evidence{
			Tables: []wording.Table{table}, Question: question, Profile: runner.Schema.Profile,
			Today: time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC),
			Named: []wording.Named{{Field: catalog.Table("sales").Fields()[1], Value: "South"}},
		}
	}
}

func check(t testing.TB, text string, evidence wording.Evidence) wording.Checked {
	t.Helper()
	checked, err := wording.Check(t.Context(), text, evidence)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}
