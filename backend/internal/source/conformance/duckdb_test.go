//go:build unix

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/sample"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestParquet(t *testing.T) {
	isolate(t)
	testkit.WithDuckDB(t)
	folder := t.TempDir()
	path, other := filepath.Join(folder, "orders [1].parquet"), filepath.Join(folder, "other.csv")
	write := func(rows string) {
		copies := fmt.Sprintf("COPY (FROM orders %s) TO '%s'; COPY customers TO '%s'", rows, path, other)
		input := strings.NewReader(script("TIMESTAMP", false) + copies)
		must(t, duckdb.Create(t.Context(), filepath.Join(t.TempDir(), "x.duckdb"), input))
	}
	write("")
	s := suite{subject: subject{location: path}}
	s.db = s.open(t, config.Overrides{})
	const total = `SELECT count(*), sum(amount) FROM "orders [1]"`
	if table := s.tables(t).Tables[0]; table.Name != "orders [1]" || table.View || len(table.Columns) != 5 {
		t.Errorf("%+v", table)
	}
	for _, sql := range []string{
		"WITH d AS (COPY (SELECT 1) TO '" + path + "' (FORMAT csv, use_tmp_file false)) SELECT 1",
		"FROM '" + other + "'", `DROP VIEW "orders [1]"`,
	} {
		if got := s.try(t, sql); got.Fault != source.Refused {
			t.Errorf("%s: %v %s", sql, got.Rows, got.Error)
		}
	}
	if got := fmt.Sprint(s.rows(t, total)); got != "[[101 307.10]]" {
		t.Error(got)
	}
	write("LIMIT 2")
	if got := fmt.Sprint(s.rows(t, total)); got != "[[2 1.20]]" {
		t.Errorf("after a change: %s", got)
	}
	must(t, os.Truncate(path, 100))
	if _, err := s.db.Rows(t.Context(), total, 1); !problem.Is(err, problem.BadFile) {
		t.Errorf("cut short: %v", err)
	}
}

func TestSamplesAreTheSameInDuckDB(t *testing.T) {
	isolate(t)
	testkit.WithDuckDB(t)
	for name, sql := range map[string]string{
		"shop": "SELECT count(*) FROM order_items", "company": "SELECT count(*), min(name) FROM employees",
		"finance": "SELECT count(*), CAST(round(100 * sum(amount)) AS BIGINT), max(booked_date) FROM transactions",
	} {
		kind, _ := sample.Find(name)
		var results []string
		for _, file := range []string{name + ".db", name + ".duckdb"} {
			s := suite{subject: subject{location: filepath.Join(t.TempDir(), file)}}
			must(t, kind.Write(t.Context(), s.location, time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), false))
			s.db = s.open(t, config.Overrides{})
			results = append(results, fmt.Sprint(s.rows(t, sql)), s.tables(t).Dialect.Name)
		}
		if results[0] != results[2] || results[3] != "DuckDB" {
			t.Errorf("%s: %v", name, results)
		}
	}
}

func TestWithoutTheDuckDBWorker(t *testing.T) {
	isolate(t)
	path := duckDBSubject(t).location
	t.Setenv("PATH", "")
	_, err := newService(t, config.Overrides{}).Open(t.Context(), service.Opening{Location: path})
	if !problem.Is(err, problem.BadFile) || !strings.Contains(err.Error(), "sql-agent-duckdb, which is missing") {
		t.Error(err)
	}
}
