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
	// EXPLAIN ANALYZE would run it, and a second EXPLAIN makes that fail.
	tokens := slices.Collect(c.Dialect().Syntax.All(sql))
	if len(tokens) > 0 && (!tokens[0].Is(
		"EXPLAIN") || slices.ContainsFunc(tokens, func(t sqltoken.Token) bool { return t.Is("ANALYZE", "ANALYSE") })) {
		sql = "EXPLAIN " + sql
	}
	if _, err := source.Collect(ctx, c.Source, sql, 1); err != nil {
		return err
	}
	return sink.Begin([]string{})
}
