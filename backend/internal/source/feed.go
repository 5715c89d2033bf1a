package source

import (
	"context"
	"errors"
)

// Feed hands rows to a sink, as Source.Query does. It may be called more than once.
type Feed func(ctx context.Context, sink Sink) error

// QueryFeed returns a feed that runs the statement anew on each call.
func QueryFeed(src Source, sql string) Feed {
	return func(ctx context.Context, sink Sink) error { return src.Query(ctx, sql, sink) }
}

// RowsFeed returns a feed of rows that are already in memory.
func RowsFeed(columns []string, rows [][]Value) Feed {
	return func(_ context.Context, sink Sink) error {
		err := sink.Begin(columns)
		for i := 0; err == nil && i < len(rows); i++ {
			err = sink.Row(rows[i])
		}
		return Enough(err)
	}
}

// Enough returns nil if err is ErrEnough, which is not a failure. Otherwise it returns err.
func Enough(err error) error {
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

// Each calls begin with the columns, and then visit with each row.
func (f Feed) Each(ctx context.Context, begin func(columns []string) error, visit func(row []Value) error) error {
	return f(ctx, sinkFuncs{begin, visit})
}

type sinkFuncs struct {
	begin func([]string) error
	visit func([]Value) error
}

func (s sinkFuncs) Begin(columns []string) error { return s.begin(columns) }
func (s sinkFuncs) Row(row []Value) error        { return s.visit(row) }
