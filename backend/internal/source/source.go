// Package source defines what the rest of the program knows about a database:
// its catalogue, its values and how a query is run. Each engine is a subpackage
// that implements Source. The other subpackages read spreadsheets (sheet, imported),
// parse SQL (sqltoken, sqltree), or hold what engines share (guard, conceal, server, worker).
package source

import (
	"context"
	"errors"
)

// Source is an open database that can only be read. It is safe for concurrent
// use, and holds no lock on the data between calls.
type Source interface {
	Dialect() Dialect

	// Catalog reads the tables and views as they are now, without counting rows.
	Catalog(ctx context.Context) (*Catalog, error)

	// Query runs one statement and hands its rows to sink, on the calling goroutine.
	// When ctx ends it returns ctx's error within a second, whatever the engine is doing.
	// A statement that is refused or fails gives a *QueryError; a database that can no
	// longer be read gives a *problem.Problem; an error from sink is passed through.
	Query(ctx context.Context, sql string, sink Sink) error

	// Version returns a text that changes whenever the data may have changed. It is cheap to call.
	Version() string

	// Close ends running queries and releases every process and temporary file.
	Close() error
}

// Sink receives a result.
type Sink interface {
	// Begin is called once, before any row, also for an empty result. Names may repeat.
	Begin(columns []string) error
	// Row may keep the slice that it is given. Returning ErrEnough ends the query early, and Query returns nil.
	Row(row []Value) error
}

// ErrEnough is how a Sink says that it wants no more rows.
var ErrEnough = errors.New("enough rows")
