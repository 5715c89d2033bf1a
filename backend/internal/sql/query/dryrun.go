package query

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// compileOnly puts each statement through the guard and the engine's compiler, and gives no rows.
type compileOnly struct{ source.Source }

func (c compileOnly) Query(ctx context.Context, sql string, sink source.Sink) error {
	// A statement that begins with EXPLAIN needs no second one, unless it has ANALYZE, which would run it. A
	// second EXPLAIN makes such a statement fail instead.
	tokens := slices.Collect(c.Dialect().Syntax.All(sql))
	analyses := slices.ContainsFunc(tokens, func(t sqltoken.Token) bool { return t.Is("ANALYZE", "ANALYSE") })
	if len(tokens) > 0 && (!tokens[0].Is("EXPLAIN") || analyses) {
		sql = "EXPLAIN " + sql
	}
	if _, err := source.Collect(ctx, c.Source, sql, 1); err != nil {
		return err
	}
	return sink.Begin([]string{})
}
