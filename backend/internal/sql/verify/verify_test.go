package verify_test

import (
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, country TEXT, staff TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount INTEGER,
	status TEXT, placed_at TEXT, due_date TEXT);
CREATE TABLE items(id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, quantity INTEGER);
CREATE TABLE payments(id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders);
INSERT INTO customers VALUES (1, 'Acme', 'France', '98'), (2, 'Bolt', 'Spain', '230'), (3, 'Cork', 'Spain', '7');
INSERT INTO orders VALUES
	(1, 1, 10, 'paid', '2024-02-10 09:00:00', '25/02/2024'),
	(2, 1, 25, 'cancelled', '2024-03-31 15:00:00', '14/04/2024'),
	(3, 2, 12, 'paid', '2024-03-02 10:00:00', '16/03/2024'),
	(4, NULL, 7, 'paid', '2024-04-05 08:00:00', '19/04/2024');
INSERT INTO items VALUES (1, 1, 1), (2, 1, 2), (3, 2, 5);
INSERT INTO payments VALUES (1, 1), (2, 1);`

func TestEachFaultIsFoundAndItsRepairIsNot(t *testing.T) {
	d := open(t, testkit.Database(t, shop))
	for name, c := range map[string]struct{ kind, says, faulty, sound string }{
		"a sum over two joins": {verify.FanOut, "orders more than once",
			"SELECT sum(o.amount) FROM orders o JOIN items i ON i.order_id = o.id JOIN payments p ON p.order_id = o.id",
			"SELECT sum(amount) FROM orders WHERE id IN (SELECT order_id FROM payments)"},
		"a sum through a CTE, CAST and quotes": {verify.FanOut, "orders more than once",
			`WITH "all rows" AS (SELECT o."amount" AS a FROM orders o JOIN items i ON i.order_id = o.id)
			SELECT sum(CAST(a AS REAL)) FROM "all rows"`,
			"SELECT sum(i.quantity) FROM orders o JOIN items i ON i.order_id = o.id"},
		"a missing key": {verify.DroppedRows, "1",
			"SELECT c.country, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY 1",
			"SELECT c.country, sum(o.amount) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id GROUP BY 1"},
		"NOT IN over a NULL": {verify.DroppedRows, "",
			"SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
			"SELECT name FROM customers WHERE id NOT IN " +
				"(SELECT customer_id FROM orders WHERE customer_id IS NOT NULL)"},
		"unrelated keys": {verify.SuspectJoin, "",
			"SELECT c.name FROM customers c JOIN items i ON i.order_id = c.id",
			"SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id"},
		"a column compared with itself": {verify.SuspectJoin, "",
			"SELECT c.name FROM customers c JOIN orders o ON o.id = o.id",
			"SELECT a.name FROM customers a JOIN customers b ON a.country = b.country AND a.id <> b.id"},
		"a column from outside": {verify.SuspectJoin, "",
			"SELECT id FROM orders WHERE customer_id IN (SELECT customer_id FROM customers WHERE country = 'Spain')",
			"SELECT id FROM orders WHERE customer_id IN (SELECT id FROM customers WHERE country = 'Spain')"},
		"another case": {verify.UnknownValue, "France",
			"SELECT count(*) FROM customers WHERE country = 'france'",
			"SELECT count(*) FROM customers WHERE lower(country) = 'france'"},
		"a ratio of whole numbers": {verify.IntegerDivision, "",
			"SELECT sum(amount) / count(*) FROM orders",
			"SELECT 1.0 * sum(amount) / count(*) FROM orders"},
		"the last day of a range with times": {verify.DateFormat, "",
			"SELECT count(*) FROM orders WHERE placed_at BETWEEN '2024-03-01' AND '2024-03-31'",
			"SELECT count(*) FROM orders WHERE date(placed_at) BETWEEN '2024-03-01' AND '2024-03-31'"},
		"day-first dates": {verify.DateFormat, "",
			"SELECT count(*) FROM orders WHERE strftime('%Y', due_date) = '2024'",
			"SELECT count(*) FROM orders WHERE substr(due_date, 7) = '2024'"},
		"numbers as text": {verify.NumberAsText, "",
			"SELECT max(staff) FROM customers",
			"SELECT max(CAST(staff AS INTEGER)) FROM customers"},
		"a cut-off list that is counted": {verify.Truncated, "",
			"SELECT count(*) FROM (SELECT id FROM orders LIMIT 2)",
			"SELECT count(*) FROM (SELECT id FROM orders LIMIT 20)"},
	} {
		t.Run(name, func(t *testing.T) {
			report := d.check(c.faulty, "")
			at := slices.IndexFunc(report.Findings, func(f verify.Finding) bool { return f.Kind == c.kind })
			if at < 0 || !strings.Contains(report.Findings[at].Message, c.says) {
				t.Fatalf("want %s that says %q, got %+v", c.kind, c.says, report)
			}
			if report := d.check(c.sound, ""); len(report.Findings) > 0 || report.Incomplete {
				t.Errorf("the sound query drew %+v", report)
			}
		})
	}
}

func TestAFixGivesTheSoundResult(t *testing.T) {
	d := open(t, testkit.Database(t, shop))
	for faulty, sound := range map[string]string{
		"SELECT count(*) FROM customers WHERE country = 'france'":                           "SELECT 1",
		"SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)":       "SELECT 'Cork'",
		"SELECT sum(amount) / count(*) FROM orders":                                         "SELECT 13.5",
		"SELECT count(*) FROM orders WHERE placed_at BETWEEN '2024-03-01' AND '2024-03-31'": "SELECT 2",
	} {
		fixed := d.parse(faulty).Edited(d.check(faulty, "").Findings[0].Fix...)
		if got, want := d.rows(fixed), d.rows(sound); got != want {
			t.Errorf("%s gave %s, want %s", fixed, got, want)
		}
	}
}

func TestAMonthInWhichTheDataEnds(t *testing.T) {
	d := open(t, testkit.Database(t, `CREATE TABLE visits AS
		WITH RECURSIVE days(day) AS (
			SELECT '2024-01-01' UNION ALL SELECT date(day, '+1 day') FROM days WHERE day < '2024-04-09'
		) SELECT day FROM days`))
	const monthly = "SELECT strftime('%Y-%m', day), count(*) FROM visits "
	findings := d.check(monthly+"GROUP BY 1", "").Findings
	if len(findings) != 1 || findings[0].Kind != verify.PartialPeriod {
		t.Errorf("got %+v", findings)
	}
	if findings := d.check(monthly+"WHERE day < '2024-04-01' GROUP BY 1", "").Findings; len(findings) > 0 {
		t.Errorf("whole months drew %+v", findings)
	}
}

func TestATotalSaysWhichStatusesItIncludes(t *testing.T) {
	d := open(t, testkit.Database(t, shop))
	caveats := d.check("SELECT sum(amount) FROM orders", "").Caveats
	if len(caveats) != 1 || !strings.Contains(caveats[0], "1 cancelled order") {
		t.Errorf("got %q", caveats)
	}
	if caveats := d.check("SELECT sum(amount) FROM orders WHERE status = 'paid'", "").Caveats; len(caveats) > 0 {
		t.Errorf("a total of paid orders drew %q", caveats)
	}
}
