package source

import "context"

// Querier is the part of a Source that runs statements.
type Querier interface {
	Query(ctx context.Context, sql string, sink Sink) error
}

// Collect runs a query and returns its first rows, at most limit of them.
func Collect(ctx context.Context, src Querier, sql string, limit int) ([][]Value, error) {
	sink := &collector{limit: limit}
	err := src.Query(ctx, sql, sink)
	return sink.rows, err
}

type collector struct {
	rows  [][]Value
	limit int
}

func (*collector) Begin([]string) error { return nil }

func (c *collector) Row(row []Value) error {
	if len(c.rows) == c.limit {
		return ErrEnough
	}
	c.rows = append(c.rows, row)
	return nil
}
