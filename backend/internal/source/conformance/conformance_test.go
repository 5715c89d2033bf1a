//go:build unix

package conformance

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func isolate(t *testing.T) {
	testkit.Isolate(t, llmtest.NewServer(t).URL)
	keyring.MockInit()
}

func TestSources(t *testing.T) {
	isolate(t)
	for name, prepare := range map[string]func(*testing.T) subject{
		"SQLite": sqliteSubject, "Spreadsheets": spreadsheetSubject, "Joined": joinedSubject, "DuckDB": duckDBSubject,
		"PostgreSQL": postgresSubject, "PgBouncer": pooledSubject, "Trino": trinoSubject,
		"MariaDB": mariaDBSubject, "MySQL8.4": oracleSubject("8.4"), "MySQL9": oracleSubject("9"),
		"PostgreSQLAndSpreadsheet": acrossSubject, "SQLiteAndMariaDB": acrossServersSubject,
	} {
		t.Run(name, func(t *testing.T) {
			s := &suite{subject: prepare(t)}
			s.db = s.open(t, config.Overrides{})
			before := s.state(t)
			for title, test := range map[string]func(*testing.T){
				"catalogue": s.catalogue, "values": s.exactValues, "limits": s.limits, "stop": s.stopping,
				"writes": s.writes, "faults": s.faults, "checks": s.checks, "derived": s.derivedQueries,
				"examples": s.examples, "mending": s.mending, "hidden": s.hiddenColumns, "grouping": s.grouping,
				"metrics": s.metrics, "reconciling": s.reconciling, "changes": s.changes,
			} {
				t.Run(title, test)
			}
			if after := s.state(t); after != before {
				t.Errorf("the data changed from %s to %s", before, after)
			}
			must(t, s.db.Close())
			if _, err := s.db.Rows(t.Context(), "SELECT 1", 1); !problem.Is(err, problem.Stopped) {
				t.Errorf("after Close: %v", err)
			}
		})
	}
}

type suite struct {
	subject
	db *service.Database
}

func newService(t *testing.T, flags config.Overrides) *service.Service {
	cfg, err := config.Load(flags)
	must(t, err)
	svc := service.New(cfg)
	t.Cleanup(func() { _ = svc.Close() })
	return svc
}

func (s subject) open(t *testing.T, flags config.Overrides) *service.Database {
	t.Helper()
	db, err := newService(t, flags).Open(t.Context(), service.Opening{Location: s.location, Added: s.added})
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func (s *suite) rows(t *testing.T, sql string) [][]source.Value {
	t.Helper()
	rows, err := s.db.Rows(t.Context(), sql, 1000)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return rows
}

func (s *suite) try(t *testing.T, sql string) *query.Outcome {
	t.Helper()
	outcome, err := s.db.Query(t.Context(), sql, false)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return outcome
}

func (s *suite) out() string { return filepath.Join(s.folder, "out") }

func (s *suite) state(t *testing.T) string {
	tables, err := s.db.Schema(t.Context())
	must(t, err)
	_, err = os.Stat(s.out())
	state := fmt.Sprint(len(tables.Tables), s.rows(t, "SELECT count(*), sum(amount) FROM orders"), err == nil)
	for _, path := range s.files {
		content, err := os.ReadFile(path)
		must(t, err)
		neighbours, _ := os.ReadDir(filepath.Dir(path))
		state += fmt.Sprintf(" %.4x %d", sha256.Sum256(content), len(neighbours))
	}
	return state
}

func (s *suite) catalogue(t *testing.T) {
	tables, err := s.db.Schema(t.Context())
	must(t, err)
	orders := tables.Table("orders")
	var names []string
	for _, column := range orders.Columns {
		names = append(names, column.Name)
	}
	got := strings.Join(names, " ")
	if got != "id customer_id status amount placed_at" || !orders.Column("status").MayHoldText() {
		t.Errorf("orders has %+v", orders.Columns)
	}
	hasKeys := fmt.Sprint(orders.PrimaryKey(), orders.ForeignKeys) == "[id] [{[customer_id] customers [id]}]"
	if s.declares && (!hasKeys || !tables.Table("contacts").View || orders.View) {
		t.Errorf("keys or views are amiss in %+v", tables.Tables)
	}
}

func (s *suite) exactValues(t *testing.T) {
	s.values["9007199254740993"], s.values["NULL"], s.values["-1.5"] = "9007199254740993", "null", "-1.5"
	s.values["(SELECT name FROM customers WHERE id = 1)"], s.values["'it''s 😀'"] = `"Zoë"`, `"it's 😀"`
	s.values["(SELECT placed_at FROM orders WHERE id = 1)"] = `"2024-01-01 12:00:00"`
	for expression, want := range s.values {
		if got, _ := json.Marshal(s.rows(t, "SELECT "+expression)[0][0]); string(got) != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
	for sql, want := range map[string]string{
		"SELECT 1 AS a, 2 AS a":                    "[a a] [[1 2]]",
		"SELECT id, name FROM customers WHERE 1=0": "[id name] []",
		"SELECT count(*), 1 + 1 FROM customers":    "[count(*) 1 + 1] [[4 2]]",
	} {
		if got := s.try(t, sql); fmt.Sprint(got.Columns, got.Rows) != want {
			t.Errorf("%s gave %v %v %s", sql, got.Columns, got.Rows, got.Error)
		}
	}
}

// vast is a FROM clause that gives a hundred million rows, and endless a hundred times as many. Oracle's MySQL
// joins all tables but the last before it sends a row, so only vast gives its first rows at once.
const (
	vast    = " FROM orders a, orders b, orders c, orders d"
	endless = vast + ", orders e"
)

func (s *suite) limits(t *testing.T) {
	for range 6 {
		rows, err := s.db.Rows(t.Context(), "SELECT a.id, b.id, c.id, d.id"+vast, 700)
		if err != nil || len(rows) != 700 {
			t.Fatalf("got %d rows: %v", len(rows), err)
		}
	}
	rows, err := s.db.Rows(t.Context(), "SELECT a.id FROM orders a, orders b", 20_000)
	if err != nil || len(rows) != 101*101 {
		t.Errorf("got %d rows: %v", len(rows), err)
	}
	if got := s.try(t, "SELECT '"+strings.Repeat("x", 2<<20)+"'"); got.Fault != source.TooLarge {
		t.Errorf("a huge query: %.200s", got.Error)
	}
	failed := errors.New("the sink's own")
	begin := func([]string) error { return nil }
	visit := func([]source.Value) error { return failed }
	if err := s.db.Feed("SELECT id FROM orders").Each(t.Context(), begin, visit); !errors.Is(err, failed) {
		t.Errorf("a sink's error became %v", err)
	}
	s.awaitQuiet(t)
}

func (s *suite) stopping(t *testing.T) {
	const slow = "SELECT max(a.amount * b.id + c.amount * d.id + e.id * f.amount)" + endless + ", orders f"
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(700*time.Millisecond, cancel)
	if _, err := s.db.Rows(ctx, slow, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped: %v", err)
	}
	s.awaitQuiet(t)
	hurried := s.open(t, config.Overrides{Timeout: 500 * time.Millisecond})
	if got, err := hurried.Query(t.Context(), slow, false); err != nil || got.Fault != source.TimedOut {
		t.Errorf("past its time: %+v, %v", got, err)
	}
	s.awaitQuiet(t)
}

// awaitQuiet waits until the server runs no query, and fails if it carries on with one that was abandoned.
func (s *suite) awaitQuiet(t *testing.T) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for s.running != "" && s.rows(t, s.running)[0][0].Text != "0" {
		if time.Now().After(deadline) {
			t.Fatal("a query is still running on the server")
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s *suite) writes(t *testing.T) {
	for _, sql := range append(s.refused,
		"DELETE FROM orders", "UPDATE orders SET amount = 0", "INSERT INTO customers (id) VALUES (9)",
		"DROP TABLE orders", "CREATE TABLE t (a INTEGER)",
		"SELECT 1; DELETE FROM orders", "/* SELECT */ DELETE FROM orders", "BEGIN", "",
		"SELECT 1\x00; DELETE FROM orders",
	) {
		if got := s.try(t, strings.ReplaceAll(sql, "{out}", s.out())); got.Fault != source.Refused {
			t.Errorf("%q was not refused: %v %s", sql, got.Rows, got.Error)
		}
	}
	for _, sql := range []string{
		"WITH x AS (SELECT 1) DELETE FROM orders", "SELECT 1.0INTO OUTFILE '" + s.out() + "'",
		`SELECT \NINTO OUTFILE '` + s.out() + "'",
	} {
		if got := s.try(t, sql); got.Error == "" {
			t.Errorf("%q ran", sql)
		}
	}
	for _, sql := range append(s.allowed,
		`SELECT 'drop table' AS "delete", replace(name, 'x', 'y') FROM customers; -- done`,
		"WITH x AS (SELECT 1 AS n) SELECT n FROM x", "EXPLAIN SELECT 1") {
		if got := s.try(t, sql); got.Error != "" || len(got.Rows) == 0 {
			t.Errorf("%q: %s", sql, got.Error)
		}
	}
}

func (s *suite) faults(t *testing.T) {
	for sql, want := range map[string]struct {
		fault source.Fault
		hint  string
	}{
		`SELECT sum("amout") FROM orders`:  {source.UnknownColumn, "Did you mean amount?"},
		"SELECT o.amout FROM orders o":     {source.UnknownColumn, "Did you mean amount?"},
		"SELECT id FROM order_s":           {source.UnknownTable, "Did you mean orders?"},
		"SELECT id FROM orders, customers": {source.AmbiguousColumn, "orders.id or customers.id"},
		"SELECT nonesuch(id) FROM orders":  {source.UnknownFunction, s.tables(t).Dialect.Tips},
		"SELECT id FROM orders WHERE AND":  {source.Syntax, s.tables(t).Dialect.Tips},
	} {
		if got := s.try(t, sql); got.Fault != want.fault || !strings.Contains(got.Error, want.hint) {
			t.Errorf("%s: %s: %s", sql, got.Fault, got.Error)
		}
	}
}

// grouping checks that a server never answers with the value of whichever row it met first.
func (s *suite) grouping(t *testing.T) {
	if s.server == nil {
		return
	}
	for sql, want := range map[string]source.Fault{
		"SELECT status, customer_id, sum(amount) FROM orders GROUP BY status":              source.Ungrouped,
		"SELECT status, max(amount) FROM orders":                                           source.Ungrouped,
		"SELECT status, customer_id, sum(amount) FROM orders GROUP BY status, customer_id": "",
	} {
		if got := s.try(t, sql); got.Fault != want {
			t.Errorf("%s: %s: %s", sql, got.Fault, got.Error)
		}
	}
}

// answerBy runs a query as a model's would be run, and so cannot read hidden columns.
func answerBy(t *testing.T, db *service.Database, sql string) *agent.Answer {
	t.Helper()
	runner, err := db.Runner(t.Context(), true, false)
	must(t, err)
	return db.Restate(t.Context(), runner, "", agent.Method{SQL: sql})
}

func (s *suite) hiddenColumns(t *testing.T) {
	db := s.open(t, config.Overrides{Hide: []string{"customers.secret"}})
	for _, sql := range append(s.revealing,
		"SELECT secret FROM customers", "SELECT * FROM customers", "SELECT c.* FROM customers c",
		`SELECT name FROM customers c WHERE c."secret" LIKE 'a%'`, "SELECT code FROM contacts",
		"SELECT name FROM customers ORDER BY SECRET", "SELECT n FROM (SELECT secret AS n FROM customers) x",
		"SELECT a.id FROM customers a JOIN customers b USING (secret)",
		"SELECT id FROM customers NATURAL JOIN (SELECT 'a-111' AS secret) x",
		"SELECT (SELECT min(c.secret) FROM customers c) FROM (SELECT 1 AS secret) c", "SELECT secre FROM customers",
	) {
		answer := answerBy(t, db, sql)
		answer.Close()
		if answer.Error == "" || strings.Contains(answer.Error, "secret") && !strings.Contains(sql, "secret") {
			t.Errorf("%s: %s%s", sql, answer.Text, answer.Error)
		}
	}
	for _, sql := range []string{
		"SELECT count(*) FROM customers", "SELECT * FROM orders", "SELECT customers.name FROM customers",
		"WITH buyers AS (SELECT id, country FROM customers) SELECT * FROM buyers",
		"SELECT c.country, sum(o.amount) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id " +
			"GROUP BY c.country",
		"SELECT sum(c.id) FROM customers c JOIN orders o ON c.id = o.customer_id",
	} {
		answer := answerBy(t, db, sql)
		if answer.Close(); answer.Error != "" || !answer.FinalQuery().Checked {
			t.Errorf("%s was refused or not checked: %s", sql, answer.Error)
		}
	}
}

func kinds(outcome *query.Outcome) []string {
	var found []string
	for _, warning := range outcome.Warnings {
		found = append(found, warning.Kind)
	}
	return slices.Compact(found)
}
