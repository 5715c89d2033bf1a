//go:build cgo

package engine

import (
	"context"
	"errors"
	"unsafe"

	bindings "github.com/duckdb/duckdb-go-bindings"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
)

// conn is a connection made through duckdb-go's thin layer over the C interface. The database/sql driver is not used,
// because it would run several statements and gathers a whole result in memory that no limit counts.
type conn struct {
	db     mapping.Database
	handle mapping.Connection
}

// failure is an error message from DuckDB.
type failure struct {
	message string
	// running is set if the statement had begun to read rows.
	running bool
}

func (f failure) Error() string { return f.message }

func connect(path string, settings map[string]string) (*conn, error) {
	var config mapping.Config
	mapping.CreateConfig(&config)
	defer mapping.DestroyConfig(&config)
	for name, value := range settings {
		if mapping.SetConfig(config, name, value) == mapping.StateError {
			return nil, errors.New("DuckDB does not take the setting " + name)
		}
	}
	c := &conn{}
	var message string
	if bindings.OpenExt(path, &c.db, config, &message) == mapping.StateError {
		return nil, failure{message: message}
	}
	if mapping.Connect(c.db, &c.handle) == mapping.StateError {
		mapping.Close(&c.db)
		return nil, errors.New("DuckDB gave no connection")
	}
	return c, nil
}

func (c *conn) close() {
	mapping.Disconnect(&c.handle)
	mapping.Close(&c.db)
}

// exec runs a script without guarding it, so the script must be the app's own.
func (c *conn) exec(script string) error {
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	if bindings.Query(c.handle, script, &result) == mapping.StateError {
		return failure{message: mapping.ResultError(&result)}
	}
	return nil
}

// prepare compiles exactly one statement. The caller must destroy it.
func (c *conn) prepare(sql string) (statement mapping.PreparedStatement, err error) {
	var all mapping.ExtractedStatements
	defer mapping.DestroyExtracted(&all)
	switch count := mapping.ExtractStatements(c.handle, sql, &all); {
	case count == 0:
		return statement, failure{message: mapping.ExtractStatementsError(all)}
	case count > 1:
		return statement, guard.ErrSeveral
	}
	if mapping.PrepareExtractedStatement(c.handle, all, 0, &statement) == mapping.StateError {
		err = failure{message: mapping.PrepareError(statement)}
		mapping.DestroyPrepare(&statement)
	}
	return statement, err
}

// each streams a statement whose columns are all text. A cell is nil for NULL, and valid only during visit.
func (c *conn) each(ctx context.Context, sql string, visit func(cells [][]byte) error) error {
	statement, err := c.prepare(sql)
	if err != nil {
		return err
	}
	defer mapping.DestroyPrepare(&statement)
	interrupted := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { mapping.Interrupt(c.handle); close(interrupted) })
	defer func() {
		if !spare() {
			<-interrupted
		}
	}()
	var result mapping.Result
	defer mapping.DestroyResult(&result)
	for more := bindings.ExecutePreparedStreaming(statement, &result) != mapping.StateError; more && ctx.Err() == nil; {
		chunk := mapping.FetchChunk(result)
		if more = chunk.Ptr != nil; more {
			err = visitChunk(chunk, visit)
			mapping.DestroyDataChunk(&chunk)
		}
		if err != nil {
			return err
		}
	}
	if message := mapping.ResultError(&result); message != "" {
		return failure{message, true}
	}
	return ctx.Err()
}

// inlined is the length of the longest string that is stored within a text, starting at its prefix.
const inlined = 12

// text mirrors duckdb_string_t in the C interface.
type text struct {
	length  uint32
	prefix  [4]byte
	pointer uintptr
}

func (t *text) bytes() []byte {
	if t.length <= inlined {
		return unsafe.Slice(&t.prefix[0], t.length)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&t.pointer)), t.length)
}

func visitChunk(chunk mapping.DataChunk, visit func([][]byte) error) error {
	size, width := int(mapping.DataChunkGetSize(chunk)), int(mapping.DataChunkGetColumnCount(chunk))
	texts, valid, cells := make([][]text, width), make([][]uint64, width), make([][]byte, width)
	for i := range width {
		vector := mapping.DataChunkGetVector(chunk, mapping.IdxT(i))
		texts[i] = unsafe.Slice((*text)(mapping.VectorGetData(vector)), size)
		if mask := mapping.VectorGetValidity(vector); mask != nil {
			valid[i] = unsafe.Slice((*uint64)(mask), (size+63)/64)
		}
	}
	for row := range size {
		for i := range cells {
			if cells[i] = nil; valid[i] == nil || valid[i][row/64]>>(row%64)&1 == 1 {
				cells[i] = texts[i][row].bytes()
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	return nil
}

// all runs one of the app's own queries and returns its rows, with every cell as text.
func (c *conn) all(ctx context.Context, sql string) (rows [][]source.Value, err error) {
	err = c.each(ctx, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ("+sql+")", func(cells [][]byte) error {
		row := make([]source.Value, len(cells))
		for i, cell := range cells {
			row[i] = source.TextValue(string(cell))
		}
		rows = append(rows, row)
		return nil
	})
	return rows, err
}
