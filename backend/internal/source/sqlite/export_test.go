package sqlite

import (
	"context"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite/engine"
)

// OpenWithLimits lets tests reach the caps with small queries.
func OpenWithLimits(ctx context.Context, path, tempDir string, limits engine.Limits) (source.Source, error) {
	return open(ctx, path, tempDir, setup{Limits: limits})
}
