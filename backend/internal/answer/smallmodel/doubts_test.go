package smallmodel_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// open returns a runner on a SQLite file whose profile has been finished.
func open(t *testing.T, path string) *query.Runner {
	t.Helper()
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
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
	return &query.Runner{
		Source: src, Schema: schema.New(catalog, src.Dialect(), profiler.Current(t.Context())),
		MaxRows: 100, Timeout: time.Minute, SpoolDir: t.TempDir(),
	}
}

func doubtsOn(t *testing.T, runner *query.Runner, question, sql string) []smallmodel.Doubt {
	t.Helper()
	outcome, err := runner.Peek(t.Context(), sql)
	if err != nil || outcome.Error != "" {
		t.Fatalf("%s: %v %+v", sql, err, outcome)
	}
	return smallmodel.Aids{Schema: runner.Schema, Reading: runner.Schema.Read(question)}.Doubts(outcome)
}

const shop = `
CREATE TABLE products(id INTEGER PRIMARY KEY, name TEXT, colour TEXT, price REAL, stock INTEGER);
INSERT INTO products VALUES (1, 'Lamp', 'red', 30, 0), (2, 'Desk', 'blue', 120, 4), (3, 'Mug', 'red', 5, 9),
	(4, 'Rug', 'green', 60, 3);
CREATE TABLE orders(id INTEGER PRIMARY KEY, product_id INTEGER REFERENCES products, day TEXT);
INSERT INTO orders VALUES (1, 1, '2024-01-05'), (2, 1, '2025-02-01'), (3, 2, '2025-03-01');`

func TestEachDoubtLeavesItsRightTwinAlone(t *testing.T) {
	const names = "SELECT name FROM products "
	runner := open(t, testkit.Database(t, shop))
	for _, c := range []struct{ question, wrong, doubt, right string }{
		{
			"Which products have a price between 20 and 70?", names + "WHERE price BETWEEN 70 AND 20", "ends before",
			names + "WHERE price BETWEEN 20 AND 70",
		},
		{"List the products", names + "JOIN orders ON product_id = products.id", "only those that have orders", names},
		{
			"List the product names of the orders", "SELECT day FROM orders JOIN products p ON p.id = product_id",
			"does not show the product’s name", "SELECT name, day FROM orders JOIN products p ON p.id = product_id",
		},
		{
			"Count the orders of each product",
			"SELECT name, day, count(*) FROM orders JOIN products p ON p.id = product_id GROUP BY p.id", "just one day",
			"SELECT name, count(*) FROM orders JOIN products p ON p.id = product_id GROUP BY product_id",
		},
		{
			"List each colour that a product shares",
			"SELECT a.name FROM products a JOIN products b ON a.colour = b.colour", "does not show",
			"SELECT a.colour, b.name FROM products a JOIN products b ON a.colour = b.colour",
		},
		{"Which products are red?", names, "no account of “red”", names + "WHERE colour = 'red'"},
		{
			"Which products have a price above 30?", names + "WHERE price >= 30", "includes 30",
			names + "WHERE price > 30",
		},
		{"Which products have no stock?", names + "WHERE stock > 3", "leaves nothing out", names + "WHERE stock = 0"},
		{
			"Which products are red or have a price below 20?", names + "WHERE colour = 'red' AND price < 20", "either",
			names + "WHERE colour = 'red' OR price < 20",
		},
		{
			"Which product has the highest price?", names + "ORDER BY price DESC", "first one",
			names + "ORDER BY price DESC LIMIT 1",
		},
		{
			"Products by price, highest first", names + "ORDER BY price DESC LIMIT 1", "only the first rows",
			names + "ORDER BY price DESC",
		},
		{
			"Which product has the lowest price?", names + "ORDER BY price DESC LIMIT 1", "high end",
			names + "ORDER BY price LIMIT 1",
		},
		{
			"What is the average price of products?", "SELECT sum(price) FROM products", "average",
			"SELECT avg(price) FROM products",
		},
		{
			"How many different colours do products have?", "SELECT count(colour) FROM products", "repeats",
			"SELECT count(DISTINCT colour) FROM products",
		},
		{
			"How many products are there for each colour?", "SELECT colour, count(*) FROM products", "one figure",
			"SELECT colour, count(*) FROM products GROUP BY colour",
		},
		{
			"How many orders were there in 2025?", "SELECT count(*) FROM orders WHERE day LIKE '2024%'",
			"looks at 2024",
			"SELECT count(*) FROM orders WHERE day LIKE '2025%'",
		},
	} {
		if got := fmt.Sprint(doubtsOn(t, runner, c.question, c.wrong)); !strings.Contains(got, c.doubt) {
			t.Errorf("%s\n%s\ndrew %s, want %q", c.question, c.wrong, got, c.doubt)
		}
		if got := doubtsOn(t, runner, c.question, c.right); len(got) > 0 {
			t.Errorf("%s\n%s\ndrew %v", c.question, c.right, got)
		}
	}
}
