package query

import (
	"context"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sqltoken"
)

// compileOnly puts each statement through the guard and the engine's compiler, and gives no rows.
type compileOnly struct{ source.Source }

func (c compileOnly) Query(ctx context.Context, sql string, sink source.Sink) error {
	for first := range sqltoken.All(sql) {
		if !first.Is("EXPLAIN") {
			sql = "EXPLAIN " + sql
		}
		break
	}
	if _, err := source.Collect(ctx, c.Source, sql, 1); err != nil {
		return err
	}
	return sink.Begin([]string{})
}
