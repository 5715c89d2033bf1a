package standing

import (
	"context"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
)

type filtered struct {
	source.Source
	defined *definitions.Bound
}

// Over returns a source that applies the filters to each query.
func Over(src source.Source, defined *definitions.Bound) source.Source { return filtered{src, defined} }

func (f filtered) Query(ctx context.Context, sql string, sink source.Sink) error {
	applied, err := Apply(f.defined, sql)
	if err != nil {
		return &source.QueryError{Fault: source.Failed, Message: err.Error()}
	}
	return f.Source.Query(ctx, applied.SQL, sink)
}
