package sqltree_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var catalog = &source.Catalog{Tables: []source.Table{
	{Name: "orders", Columns: []source.Column{{Name: "id"}, {Name: "customer_id"}, {Name: "Unit Price"}}},
	{Name: "customers", Columns: []source.Column{{Name: "id"}, {Name: "name"}}},
}}

func parse(t *testing.T, sql string) *sqltree.Tree {
	t.Helper()
	tree, err := sqltree.Parse(sql, catalog, source.Dialect{})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return tree
}

func shape(e *sqltree.Expr) string {
	parts := []string{e.Text}
	if e.Not {
		parts[0] = "!" + e.Text
	}
	for _, arg := range e.Args {
		parts = append(parts, shape(arg))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestExpressions(t *testing.T) {
	for sql, want := range map[string]string{
		"a + b * -2 / c":                    "(+ a (/ (* b -2) c))",
		"a or not b == 1 and c":             "(OR a (AND (NOT (= b 1)) c))",
		"a not between 1 and 2 and b":       "(AND (!BETWEEN a 1 2) b)",
		"not a in (1, 'it''s')":             "(!IN a 1 it's)",
		"a notnull or b is distinct from c": "(OR (!IS a NULL) (!IS b c))",
		"cast(a as decimal(9, 2)) || b":     "(|| (DECIMAL a) b)",
		"case a when 1 then 2 else 3 end":   "(OF a 1 2 3)",
		"a like b escape c collate nocase":  "(LIKE a b (COLLATE c))",
		"sum(a) filter (where b) over (partition by c order by d rows between 1 preceding and current row)": "(SUM a)",
	} {
		if got := shape(parse(t, "SELECT "+sql).Root.Selects[0].Items[0].Expr); got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}

func TestOrigin(t *testing.T) {
	for sql, want := range map[string]string{
		`SELECT o.[unit price] FROM main.ORDERS o`:                                  "orders.Unit Price",
		`WITH a(p) AS (SELECT "Unit Price" FROM orders) SELECT p FROM a`:            "orders.Unit Price",
		`SELECT n FROM (SELECT * FROM (SELECT name AS n FROM customers)) x`:         "customers.name",
		`SELECT id FROM customers JOIN orders USING (id)`:                           "customers.id",
		`WITH orders AS (SELECT name AS id FROM customers) SELECT id FROM orders`:   "customers.name",
		`SELECT id FROM customers, orders`:                                          "",
		`SELECT x FROM (SELECT id AS x FROM orders UNION SELECT 1)`:                 "",
		`WITH n(i) AS (SELECT i FROM n) SELECT i FROM n`:                            "",
		`SELECT name FROM (orders o LEFT JOIN customers c ON c.id = o.customer_id)`: "customers.name",
	} {
		got := ""
		if field, ok := parse(t, sql).Root.Selects[0].Items[0].Expr.Origin(); ok {
			got = field.Table.Name + "." + field.Column.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestNamesBindAsInSQLite(t *testing.T) {
	tree := parse(t, `SELECT count(*) AS id FROM customers WHERE name = "Ann" `+
		`AND id IN (SELECT name FROM orders) GROUP BY id ORDER BY id`)
	outer, inner := tree.Selects[0], tree.Selects[1]
	if got := outer.Where.Args[0].Args[1]; got.Kind != sqltree.String {
		t.Errorf(`"Ann" is %+v, want a string`, got)
	}
	if inner.Items[0].Expr.Relation != outer.From[0] {
		t.Error("name does not come from the outer query")
	}
	if outer.GroupBy[0].Item != nil || outer.Query.OrderBy[0].Expr.Item == nil {
		t.Error("an alias must win over a column in ORDER BY, and only there")
	}
}

func TestAPartRunsByItself(t *testing.T) {
	tree := parse(t, "WITH a AS (SELECT 1 AS x) SELECT (SELECT x / 2 FROM a); -- done")
	inner := tree.Selects[2]
	edit := sqltree.Insert(inner.Items[0].Expr.Args[0].End, " * 1.0")
	got := tree.With(inner.Query, nil) + tree.Text(inner.Span, edit)
	if got != "WITH a AS (SELECT 1 AS x) SELECT x * 1.0 / 2 FROM a" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsRefused(t *testing.T) {
	for _, sql := range []string{
		"", "DELETE FROM orders", "SELECT 1; SELECT 2", "SELECT a FROM", "SELECT (1",
		"SELECT " + strings.Repeat("(", 5000), "SELECT 1" + strings.Repeat(" + 1", 5000),
		"SELECT 1" + strings.Repeat(", 1", 50_000),
	} {
		if _, err := sqltree.Parse(sql, catalog, source.Dialect{}); err == nil {
			t.Errorf("%.40s was accepted", sql)
		}
	}
}

func TestDoublingCTEsAreNotSearchedTwice(t *testing.T) {
	sql := "WITH t0 AS (SELECT * FROM orders)"
	for i := range 80 {
		sql += fmt.Sprintf(", t%d AS (SELECT * FROM t%d a, t%[2]d b)", i+1, i)
	}
	if column := parse(t, sql+" SELECT missing FROM t80").Root.Selects[0].Items[0].Expr; column.Relation != nil {
		t.Error("an unknown column was bound")
	}
}

// FuzzParse checks that whatever parses has spans that fit the text, and parses again from those spans.
func FuzzParse(f *testing.F) {
	f.Add(`WITH a(x) AS (SELECT 1) SELECT 1 FROM a(y)`)
	f.Add(`WITH RECURSIVE a(x) AS (VALUES (1) UNION ALL SELECT x + 1 FROM a) ` +
		`SELECT DISTINCT a.*, "q" n FROM a, json_each(x) j LIMIT 1, 2`)
	f.Add(`SELECT sum(o.id) OVER w, CASE WHEN id NOT IN (SELECT 1) THEN x'00' END ` +
		`FROM orders o NATURAL LEFT JOIN customers WINDOW w AS () ORDER BY 1 DESC`)
	f.Fuzz(func(t *testing.T, sql string) {
		tree, err := sqltree.Parse(sql, catalog, source.Dialect{})
		if err != nil {
			return
		}
		for _, s := range tree.Selects {
			for e := range s.All() {
				_, _ = e.Origin()
				if text := tree.Text(e.Span); text == "" && e.Kind != sqltree.Row {
					t.Errorf("%+v has no text", e)
				}
			}
		}
		if again := parse(t, tree.Edited()); len(again.Selects) != len(tree.Selects) {
			t.Errorf("%d selects became %d", len(tree.Selects), len(again.Selects))
		}
	})
}
