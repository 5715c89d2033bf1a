//go:build measure

package fastcopy_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func isAggregate(sql string) bool {
	tree, err := sqltree.Parse(sql, &source.Catalog{}, sqlite.Dialect())
	return err == nil && slices.ContainsFunc(tree.Selects, func(s *sqltree.Select) bool {
		return len(s.GroupBy) > 0 || len(s.Aggregates()) > 0
	})
}

func TestGoldQueriesGiveTheSameRowsOnTheCopy(t *testing.T) {
	testkit.WithDuckDB(t)
	var all, compared, aggregates, translated, fast int
	reasons := map[string]int{}
	for _, name := range []string{"spider", "bird", "defog"} {
		set, err := bench.Load(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		slices.SortStableFunc(set.Questions,
			func(a, b bench.Question) int { return cmp.Compare(a.Database, b.Database) })
		var p *pair
		for i, q := range set.Questions {
			if i == 0 || q.Database != set.Questions[i-1].Database {
				if p != nil {
					_ = p.fast.Close()
				}
				p = copied(t, set.DatabasePath(q))
			}
			all++
			p.beEager(false)
			wasFast := p.compare(q.SQL, false)
			reason := p.declined
			p.beEager(true)
			wasCompared := wasFast || p.compare(q.SQL, false)
			if wasCompared {
				compared++
			}
			if !isAggregate(q.SQL) {
				continue
			}
			if aggregates++; wasCompared {
				translated++
			}
			if wasFast {
				fast++
			} else {
				reasons[reason.Error()]++
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Logf("%4d aggregates stay on SQLite: %s", reasons[reason], reason)
	}
	t.Logf("%d of %d queries were compared; of %d aggregates, %d can run on the copy and %d do (%.1f%%)",
		compared, all, aggregates, translated, fast, 100*float64(fast)/float64(aggregates))
	if 100*fast < 85*aggregates {
		t.Error("fewer than 85% of the aggregates ran on the copy")
	}
}
