package lineage_test

import (
	"fmt"
	"strings"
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
		"SELECT sum(CASE WHEN town = 'Oslo' THEN 1 ELSE 0 END), count(*), buyer FROM sales GROUP BY buyer",
		"SELECT sum(amount > 3), count(*) FROM sales",
		"SELECT count(*) FILTER (WHERE town IS NULL), buyer FROM sales GROUP BY buyer",
		"SELECT count(s.buyer), id FROM buyers LEFT JOIN sales s ON s.buyer = id AND town = 'Rome' GROUP BY id",
		"WITH t AS (SELECT count(*) AS n, town FROM sales GROUP BY town) SELECT * FROM t WHERE n > 1",
		"WITH t AS (SELECT town, count(*) AS n FROM sales GROUP BY 1), u AS (SELECT n AS m, town FROM t) " +
			"SELECT coalesce(m, 0), town FROM u",
		"SELECT t.n, b.id FROM buyers b JOIN (SELECT buyer, count(*) AS n FROM sales GROUP BY 1) t ON t.buyer = b.id",
		"SELECT (SELECT count(*) FROM sales WHERE amount > 3), (SELECT count(*) FROM buyers)",
	} {
		for _, row := range run(sql) {
			rows, groups := lineage.Behind(parse(sql), row, 0)
			if got := len(run(rows)); fmt.Sprint(got) != row[0].Text || groups != "" && run(groups)[0][0].Text != "1" {
				t.Errorf("%s: %d rows behind %v", sql, got, row)
			}
		}
	}
	const twins = "SELECT count(*), name FROM sales JOIN buyers ON id = buyer GROUP BY id"
	if _, groups := lineage.Behind(parse(twins), run(twins)[1], 0); run(groups)[0][0].Text != "2" {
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
		{"SELECT town, n FROM (SELECT town, count(*) AS n FROM sales GROUP BY town)", "[false true] [false true]"},
		{"SELECT 1, count(*) FROM sales UNION SELECT 2, 3", "[false false] [false false]"},
		{"EXPLAIN QUERY PLAN nonsense", "[false false] [false false]"},
	} {
		c := lineage.Of(parse(test.sql), 2)
		if got := fmt.Sprint([]bool{c[0].Adds, c[1].Adds}, []bool{c[0].Total, c[1].Total}); got != test.want {
			t.Errorf("%s: got %s", test.sql, got)
		}
	}
}

func TestAColumnKnowsItsUnit(t *testing.T) {
	_, parse := open(t)
	for item, want := range map[string]struct {
		unit   lineage.Unit
		factor float64
	}{
		"sum(amount) / 100.0":                                      {lineage.Stored, 0.01},
		"sum(amount) / count(*)":                                   {lineage.Stored, 1},
		"sum(CASE WHEN town = 'Oslo' THEN 1 ELSE 0 END)":           {lineage.Count, 1},
		"avg(town = 'Oslo')":                                       {lineage.Fraction, 1},
		"round(100.0 * sum(town = 'Oslo') / count(*), 1)":          {lineage.Fraction, 100},
		"sum(amount) / sum(sum(amount)) OVER ()":                   {lineage.Fraction, 1},
		"100 * sum(amount) / (SELECT sum(amount) FROM sales)":      {lineage.Fraction, 100},
		"sum(amount) / lag(sum(amount)) OVER (ORDER BY buyer) - 1": {lineage.Fraction, 1},
		"1.0 * count(*) / count(DISTINCT buyer)":                   {lineage.NoUnit, 1},
		"1.0 * count(*) / (SELECT count(*) FROM buyers)":           {lineage.NoUnit, 1},
		"round(avg(julianday('2024-03-01') - julianday(day)), 2)":  {lineage.Days, 1},
	} {
		got := lineage.Of(parse("WITH t AS (SELECT "+item+" AS v FROM sales GROUP BY buyer) SELECT v FROM t"), 1)[0]
		if got.Role != lineage.Measure || got.Unit != want.unit || got.Factor != want.factor {
			t.Errorf("%s: got %+v", item, got)
		}
	}
}

func TestOnlySeparatePartsStack(t *testing.T) {
	_, parse := open(t)
	for items, want := range map[string]bool{
		"count(*), sum(town = 'Oslo')":                         false,
		"sum(amount), sum(iif(town = 'Oslo', amount, 0))":      false,
		"sum(amount > 2), sum(town = 'Oslo')":                  false,
		"sum(town IN ('Oslo', 'Rome')), sum(town = 'Oslo')":    false,
		"count(*), sum(amount)":                                false,
		"sum(amount = buyer), sum(amount = 2)":                 false,
		"sum(town = 'Rome'), sum(town = 'Oslo')":               true,
		"sum(town <> 'Oslo'), sum(town = 'Oslo')":              true,
		"sum(amount < 4), count(*) FILTER (WHERE amount >= 4)": true,
		"sum(amount), sum(buyer)":                              true,
	} {
		c := lineage.Of(parse("SELECT "+items+" FROM sales GROUP BY day"), 2)
		if lineage.Stacks(c[0], c[1]) != want {
			t.Errorf("%s: want %v", items, want)
		}
	}
}

func TestANumberIsALabelOrAMeasureByWhatTheQueryDid(t *testing.T) {
	run, parse := open(t)
	for sql, want := range map[string]string{
		"SELECT amount, count(*) AS this_month, sum(buyer) AS no FROM sales GROUP BY 1": "label measure measure",

		"WITH t AS (SELECT amount / 3 AS a, count(*) AS n FROM sales GROUP BY 1) SELECT n, a FROM t": "measure label",

		"SELECT day, town, amount, count(*) FROM sales GROUP BY 1, 2, 3":     "time text measure measure",
		"SELECT max(buyer) AS last_buyer, min(buyer) AS buyer_id FROM sales": "measure label",
	} {
		tree, rows := parse(sql), run(sql)
		var names, roles []string
		for _, item := range tree.Root.Selects[0].Items {
			names = append(names, item.Name())
		}
		for _, column := range lineage.Display(lineage.Of(tree, len(names)), names, rows) {
			roles = append(roles, string(column.Role))
		}
		if got := strings.Join(roles, " "); got != want {
			t.Errorf("%s: got %s", sql, got)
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
