//go:build measure

package schema_test

import (
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func profiled(t *testing.T, path string) schema.Schema {
	t.Helper()
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	profiler := profile.NewProfiler(src, t.TempDir(), path)
	defer profiler.Close()
	profiler.Start()
	profiler.Wait(t.Context())
	return schema.New(catalog, src.Dialect(), profiler.Current(t.Context()))
}

func TestNarrowingKeepsTheTablesOfGoldQueries(t *testing.T) {
	all, narrowed, lacking := 0, 0, 0
	for _, name := range []string{"spider", "bird", "defog"} {
		set, err := bench.Load(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		schemas := map[string]schema.Schema{}
		for _, q := range set.Questions {
			if _, ok := schemas[q.Database]; !ok {
				schemas[q.Database] = profiled(t, set.DatabasePath(q))
			}
			s := schemas[q.Database]
			shown := s.Narrow(s.Read(q.Text), s.Readable())
			tree, err := s.Parse(q.SQL)
			if all++; err != nil || len(shown) == len(s.Readable()) {
				continue
			}
			narrowed++
			for _, from := range tree.Selects {
				isLeftOut := func(table *source.Table) bool { return !slices.Contains(shown, table) }
				if slices.ContainsFunc(from.Tables(), isLeftOut) {
					t.Logf("%s: %s\n%s", q.ID, q.Text, q.SQL)
					lacking++
					break
				}
			}
		}
	}
	t.Logf("%d of %d questions are shown fewer tables, and %d of those lack one that the gold query reads",
		narrowed, all, lacking)
	if 10*narrowed < all || 50*lacking > narrowed {
		t.Error("narrowing helps too few questions, or misleads too many")
	}
}
