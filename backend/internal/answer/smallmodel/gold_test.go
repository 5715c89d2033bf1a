//go:build measure

package smallmodel_test

import (
	"testing"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// A doubt about a gold query is nearly always a false one, though a few gold queries are wrong.
func TestFewGoldQueriesAreDoubted(t *testing.T) {
	const mostDoubted = 0.1
	set, err := bench.Load(testkit.Shared(t, "spider"))
	if err != nil {
		t.Fatal(err)
	}
	runners, doubted := map[string]*query.Runner{}, 0
	for _, q := range set.Questions {
		if runners[q.Database] == nil {
			runners[q.Database] = open(t, set.DatabasePath(q))
		}
		if doubts := doubtsOn(t, runners[q.Database], q.Text, q.SQL); len(doubts) > 0 {
			doubted++
			t.Logf("%s: %s", q.ID, doubts[0].Message)
		}
	}
	t.Logf("%d of %d gold queries are doubted", doubted, len(set.Questions))
	if float64(doubted) > mostDoubted*float64(len(set.Questions)) {
		t.Error("too many gold queries are doubted")
	}
}
