//go:build measure

package agent_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// eachGoldDatabase runs a test on each database of the public question sets, with its questions.
func eachGoldDatabase(t *testing.T, test func(*testing.T, *query.Runner, []bench.Question)) {
	for _, name := range []string{"spider", "bird", "defog"} {
		set, err := bench.Load(testkit.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		byPath := map[string][]bench.Question{}
		for _, q := range set.Questions {
			byPath[set.DatabasePath(q)] = append(byPath[set.DatabasePath(q)], q)
		}
		for path, questions := range byPath {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, harnessOn(t, runnerOn(t, path)).profiled().Runner, questions)
			})
		}
	}
}

func TestAModelThatWritesAGoldQueryGetsItsRows(t *testing.T) {
	eachGoldDatabase(t, func(t *testing.T, runner *query.Runner, questions []bench.Question) {
		inEachWay(t, runner, func(h *harness) {
			for _, q := range questions {
				h.getsItsRows(q)
			}
		})
	})
}

func (h *harness) getsItsRows(q bench.Question) {
	sql := strings.TrimSpace(q.SQL)
	want, err := source.Collect(h.Context(), h.Runner.Source, sql, h.Runner.MaxRows)
	if err != nil {
		h.Fatalf("%s: %v", q.ID, err)
	}
	h.insistOn(sql)
	answer := h.ask(strings.TrimSpace(q.Text + " " + q.Evidence))
	defer answer.Close()
	switch final := answer.FinalQuery(); {
	case final == nil:
		h.Errorf("%s has no result: %s", q.ID, answer.Error)
	case final.SQL != sql || fmt.Sprint(final.Rows) != fmt.Sprint(want):
		h.Errorf("%s was changed from\n%s\nto\n%s", q.ID, sql, final.SQL)
	}
	if h.Mode == agent.Direct && h.Limits.Context > 8192 {
		return // Double-check treats this model as it does the small one.
	}
	check, err := h.agent.DoubleCheck(h.Context(), h.Question, agent.Shown{SQL: sql, Rows: want})
	if err != nil {
		h.Fatalf("%s: %v", q.ID, err)
	}
	// The query is found to be the same one only if it was left alone, and gave the same rows.
	if way := check.Ways[0]; way.SQL != sql || !strings.Contains(way.Summary, "same query") {
		h.Errorf("%s in Double-check: %s\n%s", q.ID, way.Summary, way.SQL)
	}
}
