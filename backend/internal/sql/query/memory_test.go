package query_test

import (
	"context"
	"database/sql"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// countingSearches counts the searches of a whole column for dates of another shape.
type countingSearches struct {
	source.Source
	searches atomic.Int32
}

func (c *countingSearches) Query(ctx context.Context, statement string, sink source.Sink) error {
	if strings.Contains(statement, "WHERE NOT (") {
		c.searches.Add(1)
		// Only slow probes are kept.
		time.Sleep(30 * time.Millisecond)
	}
	return c.Source.Query(ctx, statement, sink)
}

func TestAColumnIsSearchedOnceUntilTheFileChanges(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := testkit.Database(t, `CREATE TABLE sales(sold_on TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 6000)
		INSERT INTO sales SELECT date('2024-01-01', (i % 300) || ' days') FROM n`)
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	must(err)
	defer src.Close()
	catalog, err := src.Catalog(t.Context())
	must(err)
	counted := &countingSearches{Source: src}
	cache := t.TempDir()
	// Each runner has a Memory of its own, as if the program had been started again.
	newRunner := func() *query.Runner {
		return &query.Runner{
			Source: counted, Schema: schema.New(catalog, src.Dialect(), nil), Memory: query.NewMemory(cache, path),
			Version: src.Version(), MaxRows: 2, Timeout: time.Minute, SpoolDir: t.TempDir(),
		}
	}
	early := newRunner()
	const since = "SELECT count(*) FROM sales WHERE sold_on >= "
	for _, day := range []string{"'2024-03-01'", "'2024-06-01'"} {
		if got := run(t, newRunner(), since+day); len(got.Warnings) > 0 || !got.Checked ||
			counted.searches.Load() != 1 {
			t.Errorf("after %d searches: %+v", counted.searches.Load(), got)
		}
	}

	owner, err := sql.Open("sqlite", path)
	must(err)
	defer owner.Close()
	_, err = owner.Exec("INSERT INTO sales SELECT '25/01/2024' FROM sales LIMIT 1000")
	must(err)
	for _, runner := range []*query.Runner{early, newRunner()} {
		if got := run(t, runner, since+"'2024-03-01'").Warnings; len(got) != 1 || got[0].Kind != verify.DateFormat {
			t.Errorf("dates of another shape were added, and the warnings are %+v", got)
		}
	}
}
