package lineage_test

import (
	"fmt"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func open(t *testing.T) (run func(string) [][]source.Value, parse func(string) *sqltree.Tree) {
	t.Helper()
	db, err := sqlite.Open(t.Context(), testkit.Database(t, `
		CREATE TABLE buyers(id INTEGER PRIMARY KEY, name TEXT, photo BLOB);
		INSERT INTO buyers VALUES (1, 'O''Hara', x'01'), (2, 'Twin', x'02'), (3, 'Twin', x'03');
		CREATE TABLE sales(buyer INTEGER, day TEXT, town TEXT, amount REAL);
		INSERT INTO sales VALUES (1, '2024-01-05', 'Oslo', 1), (1, '2024-01-09', NULL, 2), (1, '2024-02-01', 'Rome', 4),
			(2, '2024-02-01', 'Oslo', 8), (3, '2024-02-03', NULL, 16)`), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	catalog, _ := db.Catalog(t.Context())
	return func(sql string) [][]source.Value {
			rows, err := source.Collect(t.Context(), db, sql, 100)
			if err != nil {
				t.Fatalf("%s: %v", sql, err)
			}
			return rows
		}, func(sql string) *sqltree.Tree {
			tree, _ := sqltree.Parse(sql, catalog, sqlite.Dialect())
			return tree
		}
}

func TestTheRowsBehindACountAreThatMany(t *testing.T) {
	run, parse := open(t)
	for _, sql := range []string{
		"SELECT count(*) FROM sales; -- all",
		"SELECT count(*), town FROM sales WHERE amount < 3 OR amount > 5 GROUP BY 2",
		"SELECT count(*), strftime('%Y-%m', day) AS month FROM sales WHERE month > '2023' " +
			"GROUP BY month HAVING count(*) > 1",
		"WITH big AS (SELECT * FROM sales WHERE amount > 1) " +
			"SELECT count(*), b.name FROM big JOIN buyers b ON b.id = buyer GROUP BY b.name",
		"SELECT count(*), name, town FROM sales JOIN buyers ON id = buyer GROUP BY id ORDER BY 1 DESC LIMIT 1",
	} {
		for _, row := range run(sql) {
			rows, groups := lineage.Behind(parse(sql), row)
			if got := len(run(rows)); fmt.Sprint(got) != row[0].Text || groups != "" && run(groups)[0][0].Text != "1" {
				t.Errorf("%s: %d rows behind %v", sql, got, row)
			}
		}
	}
	const twins = "SELECT count(*), name FROM sales JOIN buyers ON id = buyer GROUP BY id"
	if _, groups := lineage.Behind(parse(twins), run(twins)[1]); run(groups)[0][0].Text != "2" {
		t.Error("two groups of one name were taken for one")
	}
}

func TestWhatAddsUpAndWhatHasRowsBehindIt(t *testing.T) {
	_, parse := open(t)
	for _, test := range []struct{ sql, want string }{
		{"SELECT round(sum(amount) / 100, 2), avg(amount) FROM sales GROUP BY town", "[true false] [true true]"},
		{
			"SELECT count(DISTINCT buyer), sum(count(*)) OVER (ORDER BY day) FROM sales GROUP BY day",
			"[false false] [true false]",
		},
		{"SELECT town, n FROM (SELECT town, count(*) AS n FROM sales GROUP BY town)", "[false true] [false false]"},
		{"SELECT 1, count(*) FROM sales UNION SELECT 2, 3", "[false false] [false false]"},
		{"EXPLAIN QUERY PLAN nonsense", "[false false] [false false]"},
	} {
		tree := parse(test.sql)
		if got := fmt.Sprint(lineage.Adding(tree, 2), lineage.Totals(tree, 2)); got != test.want {
			t.Errorf("%s: got %s", test.sql, got)
		}
	}
}

func TestBytesFindsABlobByItsRow(t *testing.T) {
	run, _ := open(t)
	const all = "SELECT * FROM buyers"
	if got := fmt.Sprint(run(lineage.Bytes(sqlite.Dialect(), all, run(all)[2], 2))); got != "[[03]]" {
		t.Errorf("got %s", got)
	}
}
