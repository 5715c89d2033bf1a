package standing_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/standing"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE accounts(id INTEGER PRIMARY KEY, name TEXT, is_test INT, parent INT REFERENCES accounts);
CREATE TABLE orders(id INTEGER PRIMARY KEY, account_id INT REFERENCES accounts, amount INT);
CREATE TABLE lines(order_id INT REFERENCES orders, quantity INT);
CREATE TABLE notes(text TEXT);
CREATE VIEW totals(who, total) AS SELECT account_id, sum(amount) FROM orders GROUP BY 1;
CREATE VIEW grand AS SELECT sum(total) AS total FROM totals;
INSERT INTO accounts VALUES (1, 'Acme', 0, NULL), (2, 'QA', 1, 1), (3, 'Idle', 0, 1), (4, 'Unknown', NULL, NULL);
INSERT INTO orders VALUES (1, 1, 1), (2, 2, 10), (3, NULL, 100), (4, 99, 1000), (5, 4, 10000);
INSERT INTO lines VALUES (1, 1), (2, 10), (3, 100), (NULL, 1000), (77, 10000);`

// cleaned has by hand what the filter leaves.
const cleaned = shop + `
DELETE FROM accounts WHERE id IN (2, 4); DELETE FROM orders WHERE id IN (2, 5); DELETE FROM lines WHERE order_id = 2;`

func open(t *testing.T, script, yaml string) source.Source {
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	file, unread := definitions.Parse([]byte(yaml))
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	return standing.Over(src, definitions.Bind(file, schema.New(catalog, src.Dialect(), nil)))
}

func TestAQueryGivesWhatItWouldIfTheRowsWereGone(t *testing.T) {
	filtered, plain := open(t, shop, "tables: {accounts: {always: is_test = 0 -- no tests}}"), open(t, cleaned, "")
	for _, sql := range []string{
		"SELECT * FROM accounts", "SELECT sum(amount) FROM orders;", "SELECT sum(quantity) FROM lines -- all",
		`SELECT count(*) FROM main."ACCOUNTS"`, "SELECT rowid FROM [orders] WHERE id = 1 OR id = 2",
		"SELECT a.name, o.id FROM accounts a LEFT JOIN orders o ON o.account_id = a.id OR o.id = 2",
		"SELECT o.id, a.name FROM orders o LEFT JOIN accounts a ON a.id = o.account_id",
		"SELECT o.id, a.name FROM accounts a RIGHT JOIN orders o ON a.id = o.account_id ORDER BY 1",
		"SELECT o.id, a.name FROM accounts a FULL JOIN orders o ON a.id = o.account_id ORDER BY 1, 2",
		"SELECT * FROM accounts LEFT JOIN orders USING (id)", "SELECT count(*) FROM accounts, orders",
		"SELECT a.id FROM accounts a LEFT JOIN (orders o JOIN lines l ON l.order_id = o.id) ON o.id >= a.id ORDER BY 1",
		"SELECT (SELECT max(amount) FROM orders), EXISTS (SELECT 1 FROM accounts WHERE name = 'QA')",
		"SELECT id FROM accounts UNION ALL SELECT id FROM orders", "SELECT * FROM totals", "SELECT * FROM grand",
		"WITH accounts AS (SELECT 1 AS id, 0 AS is_test) SELECT sum(amount) FROM orders, accounts",
		"WITH o AS (SELECT * FROM orders) SELECT count(*) FROM o JOIN o AS accounts",
		"WITH RECURSIVE tree(id) AS (SELECT 1 UNION SELECT a.id FROM accounts a JOIN tree ON a.parent = tree.id) " +
			"SELECT * FROM tree",
		"SELECT count(*) FROM orders AS standing_1", "SELECT count(*) FROM accounts WHERE(is_test)",
		"SELECT sum(amount) OVER (ORDER BY id) FROM orders LIMIT 2", "SELECT count(*) FROM orders NOT INDEXED",
		"SELECT count(*) FROM (VALUES ((SELECT count(*) FROM accounts))) WHERE column1 = 2",
		"SELECT 1 FROM accounts LIMIT (SELECT count(*) - 1 FROM accounts)", "SELECT 'accounts' FROM notes",
	} {
		got, err := source.Collect(t.Context(), filtered, sql, 100)
		want, _ := source.Collect(t.Context(), plain, sql, 100)
		// A query may be refused, but must never let a row through.
		if isRefused := err != nil && strings.Contains(err.Error(), "cannot be applied"); isRefused {
			t.Logf("refused: %s", sql)
		} else if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gives %v %v, want %v", sql, got, err, want)
		}
	}
}

func TestABrokenFilterIsNeverSkipped(t *testing.T) {
	for yaml, want := range map[string]string{
		"tables: {accounts: {always: is_tst = 0}}":                             "Did you mean is_test?",
		"tables: {acounts: {always: is_test = 0}}":                             "Did you mean accounts?",
		"{tables: {accounts: {always: id = 1}}, joins: [orders.x -> notes.y]}": "The join",
	} {
		src := open(t, shop, yaml)
		if _, err := source.Collect(t.Context(), src, "SELECT count(*) FROM lines",
			1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", yaml, err)
		}
	}
	unrelated := open(t, shop, "tables: {accounts: {always: is_tst = 0}}")
	if _, err := source.Collect(t.Context(), unrelated, "SELECT * FROM notes", 1); err != nil {
		t.Errorf("a table that the filter cannot reach: %v", err)
	}
}
