//go:build unix

package conformance

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// asSource lets the profiler read an open database.
type asSource struct {
	*service.Database
	tables schema.Schema
}

func (a asSource) Dialect() source.Dialect                          { return a.tables.Dialect }
func (a asSource) Catalog(context.Context) (*source.Catalog, error) { return a.tables.Catalog, nil }
func (a asSource) Query(ctx context.Context, sql string, sink source.Sink) error {
	return a.Feed(sql)(ctx, sink)
}

func (s *suite) tables(t *testing.T) schema.Schema {
	tables, err := s.db.Schema(t.Context())
	must(t, err)
	return tables
}

func (s *suite) profiled(t *testing.T) schema.Schema {
	tables := s.tables(t)
	profiler := profile.NewProfiler(asSource{s.db, tables}, t.TempDir(), "")
	defer profiler.Close()
	profiler.Start()
	profiler.Wait(t.Context())
	return schema.New(tables.Catalog, tables.Dialect, profiler.Current(t.Context()))
}

func (s *suite) checks(t *testing.T) {
	dialect := s.tables(t).Dialect
	month, day, division := fmt.Sprintf(dialect.Month, "placed_at"), "", "integer_division"
	if dialect.Typed {
		day = "DATE "
	}
	if dialect.Fraction == "" {
		division = ""
	}
	countPlaced := func(condition string) string {
		return "SELECT count(*) FROM orders WHERE placed_at " + fmt.Sprintf(condition, day)
	}
	for _, c := range []struct{ want, sql string }{
		{"fan_out", "SELECT sum(T1.amount) FROM orders AS T1 JOIN orders T2 ON T2.customer_id = T1.customer_id"},
		{"dropped_rows", "SELECT c.country, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id " +
			"GROUP BY c.country"},
		{"dropped_rows", "SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)"},
		{"suspect_join", "SELECT c.name FROM customers c JOIN orders o ON o.id = c.id"},
		{"suspect_join", "SELECT c.name FROM customers c, orders o"},
		{"unknown_value", "SELECT name FROM customers WHERE country = 'Frances'"},
		{division, "SELECT count(customer_id) / count(*) FROM orders"},
		{"date_format", countPlaced("BETWEEN %s'2024-03-01' AND %[1]s'2024-03-31'")},
		{"partial_period", fmt.Sprintf("SELECT %s, sum(amount) FROM orders GROUP BY 1", month)},
		{"truncated", "SELECT id FROM orders LIMIT 20"},
		{"dropped_rows", "SELECT count(*) FROM orders WHERE customer_id <> 1"},
		{"dropped_rows", "SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id " +
			"WHERE o.status = 'paid' GROUP BY c.name"},
		{"average_of_averages", "SELECT avg(a) FROM (SELECT CASE WHEN id < 4 THEN 1 ELSE 2 END AS g, " +
			"avg(amount) AS a FROM orders GROUP BY 1) AS halves"},
		{"", countPlaced(">= %s'2024-03-01' AND placed_at < %[1]s'2024-04-01'")},
		{"", "SELECT c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id " +
			"GROUP BY 1 ORDER BY 2 DESC LIMIT 1"},
	} {
		got := s.try(t, c.sql)
		if strings.Join(kinds(got), " ") != c.want || !got.Checked {
			t.Errorf("%s: checked %t, %v %s", c.sql, got.Checked, got.Warnings, got.Error)
			continue
		}
		if len(got.Findings) > 0 && len(got.Findings[0].Fix) > 0 {
			fixed := s.try(t, got.Tree.Edited(got.Findings[0].Fix...))
			failed := fixed.Error != "" || len(fixed.Warnings) > 0
			if failed || c.want == "date_format" && fixed.Rows[0][0].Text != "31" {
				t.Errorf("%s: %v %v %s", fixed.SQL, fixed.Rows, fixed.Warnings, fixed.Error)
			}
		}
	}
	monthly := s.try(t, fmt.Sprintf("SELECT %s, count(*) FROM orders GROUP BY 1", month))
	if got := explain.Query(monthly.Tree, nil); !strings.Contains(fmt.Sprint(got), "for each month of placed at") {
		t.Errorf("the explanation: %v", got)
	}
	if got := s.try(t, "SELECT sum(amount) FROM orders"); fmt.Sprint(got.Caveats) != "[Includes 25 cancelled orders.]" {
		t.Errorf("caveats: %v", got.Caveats)
	}
}

func (s *suite) derivedQueries(t *testing.T) {
	dialect := s.tables(t).Dialect
	for _, sql := range []string{
		"SELECT count(*), customer_id FROM orders GROUP BY 2",
		"SELECT count(CASE WHEN id > 1 THEN 1 END), customer_id FROM orders GROUP BY 2",
		"WITH n AS (SELECT customer_id, count(*) AS n FROM orders GROUP BY 1) SELECT n, customer_id FROM n",
		"SELECT count(*), placed_at FROM orders WHERE id < 3 GROUP BY placed_at",
		"SELECT count(*), " + fmt.Sprintf(dialect.Month, "placed_at") + " AS m FROM orders GROUP BY 2",
		"SELECT count(*), c.name FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.id, c.name",
	} {
		got := s.try(t, sql)
		for _, row := range got.Rows[:2] {
			behind, groups := lineage.Behind(got.Tree, row, 0)
			if fmt.Sprint(len(s.rows(t, behind))) != row[0].Text ||
				groups != "" && s.rows(t, groups)[0][0].Text != "1" {
				t.Errorf("%s: not %s rows", behind, row[0].Text)
			}
		}
	}
	for expression, value := range s.values {
		if sql := "SELECT name, " + expression + " FROM customers"; value == `{"bytes":2}` {
			hex := s.rows(t, lineage.Bytes(dialect, sql, s.rows(t, sql)[0], 1))
			if len(hex) != 1 || len(hex[0][0].Text) != 4 {
				t.Errorf("a blob's bytes: %v", hex)
			}
		}
	}
}

// examples runs each example query that a small model is shown, because the model will copy them.
func (s *suite) examples(t *testing.T) {
	tables := s.profiled(t)
	notes := tables.Describe(tables.Readable()) + tables.Notes(tables.Readable(), 1000, false)
	if s.declares && !strings.Contains(notes, "contacts: a view of") || tables.Dialect.Typed && tables.TimeZone == "" {
		t.Errorf("the time zone is %q, and the prompt:\n%s", tables.TimeZone, notes)
	}
	for _, fact := range []string{"references customers(id)", "'paid', 'cancelled'", "from 2024-01-01 to 2024-04-10"} {
		if !strings.Contains(notes, fact) {
			t.Errorf("the prompt lacks %s:\n%s", fact, notes)
		}
	}
	tried := map[string]bool{}
	for _, question := range []string{
		"Which customers have no orders?", "What is the total amount of orders in each month?",
		"How many orders per year?", "Which customer has the most orders?",
		"What is the average amount for each customer?", "Which 3 customers have the highest total amount?",
		"How many orders are from France?", "Which orders are above average?",
		"How many orders were there last month, as a chart?",
	} {
		aids := smallmodel.Aids{Schema: tables, Reading: tables.Read(question), Today: time.Now()}
		for _, example := range aids.Examples(tables.Readable(), 5) {
			if !tried[example.SQL] {
				s.rows(t, example.SQL)
			}
			tried[example.SQL] = true
		}
	}
	if len(tried) < 8 {
		t.Errorf("only %d examples", len(tried))
	}
}

// mending checks that a query which a model wrote in another engine's dialect is mended until it runs.
func (s *suite) mending(t *testing.T) {
	tables := s.profiled(t)
	mender := smallmodel.Aids{Schema: tables}
	for _, c := range []struct{ sql, want string }{
		{"SELECT strftime('%Y-%m', placed_at) FROM orders WHERE id = 1", "2024-01"},
		{"SELECT count(*) FROM orders WHERE strftime('%Y', placed_at) = '2024'", "101"},
		{"SELECT YEAR(placed_at) FROM orders WHERE id = 1", "2024"},
		{"SELECT IFNULL(customer_id, 0) FROM orders WHERE id = 8", "0"},
		{`SELECT "Name" FROM Customers WHERE country = "Spain"`, "Cy"},
		{"SELECT TOP 1 name FROM customers ORDER BY name", "Bo"},
		{"SELECT c.name, count(*) FROM customers c JOIN orders o ON o.customer_id = c.id " +
			"WHERE c.id = 3 GROUP BY c.id", "Cy"},
	} {
		got := s.try(t, c.sql)
		for tries := 0; got.Error != "" && tries < 3; tries++ {
			mended, _ := mender.Mend(got)
			got = s.try(t, mended)
		}
		if got.Error != "" || got.Rows[0][0].Text != c.want {
			t.Errorf("%s became %s: %v %s", c.sql, got.SQL, got.Rows, got.Error)
		}
	}
}
