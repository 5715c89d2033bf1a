package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/testkit"
)

type database struct {
	*testing.T
	source.Source
	catalog *source.Catalog
	keys    *joins.Map
}

func open(t *testing.T, path string) database {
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
	return database{t, src, catalog, joins.New(catalog, nil)}
}

func (d database) parse(sql string) *sqltree.Tree {
	d.Helper()
	tree, err := sqltree.Parse(sql, d.catalog, sqlite.Dialect())
	if err != nil {
		d.Fatalf("%s: %v", sql, err)
	}
	return tree
}

func (d database) check(sql, question string) verify.Report {
	d.Helper()
	return verify.Check(d.Context(),
		verify.Subject{Source: d.Source, Keys: d.keys, Tree: d.parse(sql), Question: question, Budget: time.Minute})
}

// rows gives a result as text, or "" if the query fails.
func (d database) rows(sql string) string {
	rows, err := source.Collect(d.Context(), d.Source, sql, 2000)
	if err != nil {
		return ""
	}
	return fmt.Sprint(rows)
}

func eachGoldQuery(t *testing.T, visit func(database, bench.Question)) {
	for _, name := range []string{"spider", "bird", "defog"} {
		set, err := bench.Load(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		opened := map[string]database{}
		for _, q := range set.Questions {
			if _, ok := opened[q.Database]; !ok {
				opened[q.Database] = open(t, set.DatabasePath(q))
			}
			visit(opened[q.Database], q)
		}
		for _, d := range opened {
			_ = d.Close()
		}
	}
}

// Each gold query is checked twice: with its question, as in an answer, and without it, as in `sql-agent query`.
// A warning from either check counts.
func TestGoldQueriesDrawFewFalseWarnings(t *testing.T) {
	total, warned, incomplete, advised := 0, 0, 0, 0
	var falsely []string
	eachGoldQuery(t, func(d database, q bench.Question) {
		report := d.check(q.SQL, "")
		asked := d.check(q.SQL, q.Text)
		report.Findings = append(report.Findings, asked.Findings...)
		total++
		if len(asked.Advice) > 0 {
			advised++
			t.Logf("caveat on %s %s: %s", q.ID, q.Text, asked.Caveats)
		}
		if report.Incomplete {
			incomplete++
			t.Logf("incomplete %s: %s", q.ID, q.SQL)
		}
		if len(report.Findings) == 0 {
			return
		}
		warned++
		if !slices.ContainsFunc(report.Findings, func(f verify.Finding) bool {
			return !slices.Contains(trueWarnings[f.Kind], q.ID)
		}) {
			return
		}
		falsely = append(falsely, q.ID)
		t.Logf("%s %s\n%s\n%s: %s", q.ID, q.Text, strings.Join(strings.Fields(q.SQL), " "), report.Findings[0].Kind,
			report.Findings[0].Message)
	})
	t.Logf("%d gold queries: %d warned, %d of them falsely; %d not fully checked; %d with a caveat that goes back",
		total, warned, len(falsely), incomplete, advised)
	if 100*max(len(falsely), incomplete) > total {
		t.Errorf("more than 1%% were warned falsely, or not fully checked: %v", falsely)
	}
}
