package explain_test

import (
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE orders(
	id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, status TEXT, total REAL, tax REAL, day TEXT)`

// reader returns a function that reads a query on a new shop. SQLite must accept the query too.
func reader(t *testing.T) func(sql string) *sqltree.Tree {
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
	return func(sql string) *sqltree.Tree {
		if _, err := source.Collect(t.Context(), src, sql, 1); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		tree, err := sqltree.Parse(sql, catalog, src.Dialect())
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return tree
	}
}

func TestAQueryIsToldSentenceBySentence(t *testing.T) {
	read := reader(t)
	for sql, want := range map[string][]string{
		"SELECT 1":                    {"Uses none of your tables."},
		"SELECT count(*) FROM orders": {"Uses orders.", "Applies no filter.", "Works out the number of rows."},
		"SELECT DISTINCT status FROM orders LIMIT 5 OFFSET 10": {
			"Uses orders.", "Applies no filter.", "Leaves out repeats.", "Skips 10 and keeps the next 5.",
		},
		`SELECT c.country, sum(o.total) AS revenue FROM orders o JOIN customers c ON c.id = o.customer_id
		WHERE o.status <> 'void' GROUP BY 1 HAVING count(*) > 2 ORDER BY revenue DESC LIMIT 3`: {
			"Uses orders and customers.",
			"Matches orders with customers by customer id and id, keeping only those that match.",
			"Takes only rows where order status is not “void”.",
			"Works out the total of order total, for each customer country.",
			"Keeps only those where the number of rows is above 2.",
			"Sorts by the total of order total, highest first.",
			"Keeps only the first 3.",
		},
		"SELECT name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id": {
			"Uses customers and orders.",
			"Matches customers with orders by id and customer id, keeping those with no match too.",
			"Applies no filter.",
		},
		"SELECT sum(CASE WHEN status = 'void' THEN 1 ELSE 0 END), sum(iif(tax > 0, total, 0)), avg(tax = 0) FROM " +
			"orders": {
			"Uses orders.", "Applies no filter.", "Works out the number of rows where status is “void”, the total of " +
				"total where tax is above 0 and the share of rows where tax is 0.",
		},
		"SELECT id FROM orders WHERE tax = 0 EXCEPT SELECT id FROM orders WHERE total < 5": {
			"Uses orders.", "Takes only rows where tax is 0.", "Takes away from that what the following gives.",
			"Takes only rows where total is below 5.",
		},
	} {
		if got := explain.Query(read(sql), nil); !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", sql, got, want)
		}
	}
}

func TestAConditionKeepsItsMeaningInWords(t *testing.T) {
	read := reader(t)
	for condition, want := range map[string]string{
		"total >= 10":                             "total is at least 10",
		"day >= '2024-01-01'":                     "day is on or after “2024-01-01”",
		"day < date('now', 'start of month')":     "day is before today (start of month)",
		"strftime('%Y', day) = '2024'":            "year of day is “2024”",
		"total NOT BETWEEN 1 AND 5":               "total is not from 1 to 5",
		"status NOT IN ('void', 'open')":          "status is not “void” or “open”",
		"status IS NOT NULL":                      "status is not empty",
		"status LIKE 'pa%'":                       "status begins with “pa”",
		"status NOT LIKE '%id%'":                  "status does not contain “id”",
		"tax = 0 AND (total < 1 OR total > 9)":    "tax is 0 and (total is below 1 or total is above 9)",
		"(total - tax) * 2 > 1":                   "(total − tax) × 2 is above 1",
		"total / (tax * 2) > 1":                   "total ÷ (tax × 2) is above 1",
		"coalesce(tax, 0) = 0":                    "tax (or else 0) is 0",
		"total > (SELECT avg(tax) FROM orders)":   "total is above (the average of tax among orders)",
		"CASE WHEN tax > 0 THEN 1 ELSE 2 END = 1": "(1 if tax is above 0, else 2) is 1",
	} {
		got := explain.Query(read("SELECT id FROM orders WHERE "+condition), nil)
		if want := []string{"Uses orders.", "Takes only rows where " + want + "."}; !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", condition, got, want)
		}
	}
}

func TestEachStepGetsOneSentenceWithItsRows(t *testing.T) {
	src, err := sqlite.Open(t.Context(), testkit.Database(t, shop+`;
		INSERT INTO customers VALUES (1, 'Acme', 'Peru'), (2, 'Bolt', 'Peru'), (3, 'Cork', 'Fiji');
		INSERT INTO orders(customer_id, status, total) VALUES (1, 'paid', 5), (1, 'paid', 7), (2, 'paid', 1),
			(3, 'void', 9)`), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	got := explain.Query(reader(t)(`WITH unused AS (SELECT 1), p AS (SELECT * FROM orders WHERE status = 'paid'),
		c AS (SELECT customer_id, sum(total) AS spent, count(*) AS n FROM p GROUP BY 1)
		SELECT name, spent / n FROM c JOIN customers ON id = customer_id
		WHERE spent > (SELECT avg(spent) FROM c) ORDER BY spent DESC`), func(sql string) (int, bool) {
		rows, err := source.Collect(t.Context(), src, sql, 1)
		if err != nil {
			t.Fatal(err)
		}
		n, ok := rows[0][0].Float()
		return int(n), ok
	})
	if want := []string{
		"Uses orders and customers.",
		"Step 1 takes orders where status is “paid” (3 rows).",
		"Step 2 takes rows of step 1 and works out spent as the total of total and the number of rows, " +
			"for each customer id (2 rows).",
		"Step 3 takes rows of step 2 matched with customers where spent is above (the average of spent among " +
			"rows of step 2) and works out spent ÷ the number of rows, sorted by spent, highest first (1 row).",
	}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAHugeQueryGivesShortSentences(t *testing.T) {
	read := reader(t)
	for _, sql := range []string{
		"SELECT id FROM orders WHERE status IN (" + strings.Repeat("'void', ", 500) + "'open')",
		"SELECT sum(" + strings.Repeat("abs(", 50) + "total" + strings.Repeat(")", 50) + ") FROM orders",
	} {
		got := strings.Join(explain.Query(read(sql), nil), " ")
		if !strings.Contains(got, "…") || len([]rune(got)) > 500 {
			t.Errorf("got %q", got)
		}
	}
}
