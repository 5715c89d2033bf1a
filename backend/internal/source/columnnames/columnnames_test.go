package columnnames_test

import (
	"context"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/columnnames"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// engine answers every query with the same names and no rows.
type engine struct {
	source.Source
	names []string
}

func (engine) Dialect() source.Dialect {
	return source.Dialect{Syntax: sqltoken.Postgres, QuoteName: source.QuoteWith(`"`, true), Typed: true}
}

func (e engine) Query(_ context.Context, _ string, sink source.Sink) error {
	return sink.Begin(e.names)
}

type heading struct {
	source.Sink
	names []string
}

func (h *heading) Begin(names []string) error {
	h.names = names
	return nil
}

func TestOnlyAComputedColumnWithoutAnAliasIsRenamed(t *testing.T) {
	for _, c := range []struct{ sql, given, want string }{
		{"SELECT a + 1, round(avg(b), 2) FROM t", "?column?|round", "a + 1|round(avg(b), 2)"},
		{"SELECT t.Name, count(*) AS Orders, sum(b) FROM t", "name|orders|sum", "name|orders|sum(b)"},
		{"SELECT day::date, CAST(a + 1 AS text) FROM t", "day|text", "day|CAST(a + 1 AS text)"},
		{"WITH w AS (SELECT min(a) AS m FROM t) SELECT max(m) FROM w", "max", "max(m)"},
		{"SELECT min(a) FROM t UNION ALL SELECT max(a) FROM t", "min", "min(a)"},
		// Where the columns cannot be paired with the select list for certain, the engine's names stay.
		{"SELECT *, a + 1 FROM t", "a|?column?", "a|?column?"},
		{"SELECT unnest(pair) FROM t", "x|y", "x|y"},
		{"EXPLAIN SELECT a + 1 FROM t", "QUERY PLAN", "QUERY PLAN"},
	} {
		var got heading
		src := columnnames.Source{Source: engine{names: strings.Split(c.given, "|")}}
		if err := src.Query(t.Context(), c.sql, &got); err != nil || strings.Join(got.names, "|") != c.want {
			t.Errorf("%s: got %q (%v), want %s", c.sql, got.names, err, c.want)
		}
	}
}
