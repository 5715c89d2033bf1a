//go:build unix

package conformance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/testing/servers"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// awkwardTable writes a table of values on which engines disagree: letter case, spaces, midnights and NULLs.
func awkwardTable(random *rand.Rand, name, moment string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var rows []string
	for i := range 40 {
		rows = append(rows, fmt.Sprintf("(%d, %s, %s, %s, %s)", i, pick("NULL", "0", "1", "2", "-3"),
			pick("NULL", "'a'", "'A'", "'a '", "'ä'", "''", "'b'"), pick("NULL", "0.5", "1", "2.25", "-3"),
			pick("NULL", "'2023-12-31 23:59:59'", "'2024-01-01 00:00:00'", "'2024-01-05 12:00:00'")))
	}
	return fmt.Sprintf("CREATE TABLE %s (id INTEGER, n INTEGER, s VARCHAR(9), x DECIMAL(6, 2), m %s);"+
		"INSERT INTO %[1]s VALUES %[3]s;", name, moment, strings.Join(rows, ", "))
}

func randomJoin(random *rand.Rand, tables []string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var condition func(depth int) string
	condition = func(depth int) string {
		if depth > 0 && random.IntN(2) == 0 {
			return pick("(", "(", "NOT (") + condition(depth-1) + pick(" AND ", " OR ") + condition(depth-1) + ")"
		}
		return strings.ReplaceAll(pick(
			"@n ? 1", "0 ? @n", "@x ? 1", "@x ? 0.5", "@s ? 'a'", "@s = 'ä'", "@s IN ('A', '')", "@n NOT IN (1, 2)",
			"@n BETWEEN 0 AND 1", "@n IS NULL", "@s IS NOT NULL", "@m ? DATE '2024-01-01'", "year(@m) ? 2023",
			"CAST(@m AS DATE) ? '2024-01-05'", "coalesce(@n, 1) = 1", "@s LIKE 'a%'",
		), "@", pick("a.", "b."))
	}
	relation := func() string {
		return fmt.Sprintf(pick("%s", "%s", "(SELECT * FROM %s)", "(SELECT * FROM %s ORDER BY id LIMIT 20)",
			"(SELECT id, coalesce(n, 1) AS n, s, x, m FROM %s)"), pick(tables...))
	}
	sql := fmt.Sprintf("SELECT count(*), sum(a.id), sum(b.id) FROM %s a %s JOIN %s b ON %s AND %s WHERE %s",
		relation(), pick("", "LEFT", "RIGHT", "FULL"), relation(), pick("a.n = b.n", "a.s = b.s", "a.x = b.n"),
		condition(1), condition(2))
	for strings.Contains(sql, "?") {
		sql = strings.Replace(sql, "?", pick("=", "<", "<=", ">", ">=", "<>"), 1)
	}
	return sql
}

// TestJoinsGiveTheRowsOfOneDatabase checks that no condition which is pushed down to a source loses a row.
func TestJoinsGiveTheRowsOfOneDatabase(t *testing.T) {
	isolate(t)
	testkit.WithDuckDB(t)
	random, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var whole string
	table := func(name, moment string) string {
		script := awkwardTable(random, name, moment)
		whole += strings.Replace(script, "m "+moment, "m TIMESTAMP", 1)
		return script
	}
	create := func(name, script string) string {
		must(t, duckdb.Create(t.Context(), filepath.Join(folder, name), strings.NewReader(script)))
		return filepath.Join(folder, name)
	}
	postgres, mariaDB, parquet := servers.Postgres(t), servers.MariaDB(t), filepath.Join(folder, "pq.parquet")
	must(t, postgres.Exec(table("pg", "TIMESTAMP")))
	must(t, mariaDB.Exec(table("my", "DATETIME")))
	create("scrap.duckdb", table("pq", "TIMESTAMP")+"COPY pq TO '"+parquet+"'")
	apart := suite{subject: subject{location: testkit.Database(t, table("lite", "TEXT")), added: []string{
		postgres.URL("postgresql", "admin"), mariaDB.URL("mysql", "admin"), parquet,
		create("duck.duckdb", table("duck", "TIMESTAMP")),
	}}}
	together := suite{subject: subject{location: create("whole.duckdb", whole)}}
	apart.db, together.db = apart.open(t, config.Overrides{}), together.open(t, config.Overrides{})
	for range 150 {
		// A new catalogue keeps the rows that were read for one query from serving the next.
		apart.tables(t)
		sql := randomJoin(random, []string{"pg", "my", "lite", "pq", "duck"})
		if got, want := fmt.Sprint(apart.rows(t, sql)), fmt.Sprint(together.rows(t, sql)); got != want {
			t.Errorf("%s gives %s, want %s", sql, got, want)
		}
	}
}

func TestAJoinAcrossSourcesIsSuggestedByItsValues(t *testing.T) {
	isolate(t)
	testkit.WithDuckDB(t)
	server, targets := servers.Postgres(t), filepath.Join(t.TempDir(), "targets.csv")
	must(t, server.Exec(`CREATE TABLE shops (code TEXT PRIMARY KEY, town TEXT);
		INSERT INTO shops SELECT 'S-' || n, 'Town ' || n % 3 FROM generate_series(1, 30) n`))
	content := "outlet,planner,target\n"
	for n := range 24 {
		content += fmt.Sprintf("S-%d,P-%d,%d\n", n/2+1, n, 100+n)
	}
	must(t, os.WriteFile(targets, []byte(content), 0o600))
	s := suite{subject: subject{location: server.URL("postgresql", "admin"), added: []string{targets}}}
	s.db = s.open(t, config.Overrides{})
	s.db.Study(t.Context())()
	runner, err := s.db.Runner(t.Context(), true, false)
	must(t, err)
	tables := runner.Schema
	if prompt := tables.Describe(tables.Readable()); !strings.Contains(prompt, "references shops(code)") ||
		strings.Count(prompt, "references") != 1 || strings.Contains(prompt, "127.0.0.1") {
		t.Error(prompt)
	}

	const total = "SELECT sum(target) FROM targets JOIN shops ON code = outlet"
	before := s.try(t, total)
	must(t, server.Exec("DELETE FROM shops WHERE code = 'S-1'"))
	if after := s.try(t, total); fmt.Sprint(before.Rows, before.Warnings, after.Rows, kinds(after)) !=
		"[[2676]] [] [[2475]] [dropped_rows]" {
		t.Errorf("got %v %v, and after a change %v %v", before.Rows, before.Warnings, after.Rows, after.Warnings)
	}
}
