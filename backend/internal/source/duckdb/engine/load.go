//go:build cgo

package engine

import (
	"errors"
	"fmt"
	"unsafe"

	bindings "github.com/duckdb/duckdb-go-bindings"
	"github.com/duckdb/duckdb-go/v2/mapping"

	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/worker"
)

// maxStagedBytes is how much text waits for a chunk to fill.
const maxStagedBytes = 8 << 20

// load is a table that is being filled. Rows are staged until they fill a chunk, and a lane is added to the table
// when its first value comes.
type load struct {
	conn     *conn
	name     string
	contents []duckdb.Contents

	// cells and lanes hold the staged rows, one after another.
	cells       []worker.Cell
	lanes       []duckdb.Lane
	stagedBytes int

	stored   []storedLane
	exists   [][duckdb.LaneCount]bool
	appender mapping.Appender
	chunk    mapping.DataChunk
}

type storedLane struct {
	duckdb.Lane
	column int
}

// beginLoad starts a table. One transaction holds all of it, because DuckDB then writes the rows straight to the
// file instead of to its log.
func (c *conn) beginLoad(name string, width int) (*load, error) {
	staged := width * int(mapping.VectorSize())
	l := &load{
		conn: c, name: name, contents: make([]duckdb.Contents, width), exists: make([][duckdb.LaneCount]bool, width),
		cells: make([]worker.Cell, 0, min(staged, 256*1024/width*width)), stored: []storedLane{{duckdb.Others, 0}},
	}
	// A table needs some column, so it begins with one lane that is seldom used.
	l.exists[0][duckdb.Others] = true
	return l, c.exec(fmt.Sprintf("BEGIN; CREATE OR REPLACE TABLE %s (%s %s)", name, duckdb.Others.Name(0),
		duckdb.Others.Type()))
}

// add keeps parts of payload until they are stored.
func (l *load) add(payload []byte) (rows int, err error) {
	for len(payload) > 0 {
		for column := range l.contents {
			if len(payload) == 0 {
				return 0, errors.New("a row lacks some cells")
			}
			l.cells = l.cells[:len(l.cells)+1]
			cell := &l.cells[len(l.cells)-1]
			if payload, err = worker.ReadCell(payload, cell); err != nil {
				return 0, err
			}
			l.lanes = append(l.lanes, l.contents[column].Add(cell))
			l.stagedBytes += len(cell.Bytes)
		}
		if rows++; len(l.cells) == cap(l.cells) || l.stagedBytes > maxStagedBytes {
			if err := l.store(); err != nil {
				return 0, err
			}
		}
	}
	return rows, nil
}

func (l *load) store() error {
	if err := l.addLanes(); err != nil {
		return err
	}
	rows := len(l.cells) / len(l.contents)
	mapping.DataChunkReset(l.chunk)
	for i, lane := range l.stored {
		l.fill(mapping.DataChunkGetVector(l.chunk, mapping.IdxT(i)), lane, rows)
	}
	mapping.DataChunkSetSize(l.chunk, mapping.IdxT(rows))
	l.cells, l.lanes, l.stagedBytes = l.cells[:0], l.lanes[:0], 0
	return l.check(mapping.AppendDataChunk(l.appender, l.chunk))
}

func (l *load) fill(vector mapping.Vector, lane storedLane, rows int) {
	mapping.VectorEnsureValidityWritable(vector)
	valid := unsafe.Slice((*uint64)(mapping.VectorGetValidity(vector)), (rows+63)/64)
	data := mapping.VectorGetData(vector)
	for row, at := 0, lane.column; row < rows; row, at = row+1, at+len(l.contents) {
		switch cell := &l.cells[at]; {
		case l.lanes[at] != lane.Lane:
			valid[row/64] &^= 1 << (row % 64)
		case lane.Lane != duckdb.Texts:
			unsafe.Slice((*uint64)(data), rows)[row] = cell.Number
		case len(cell.Bytes) <= inlined:
			target := &unsafe.Slice((*text)(data), rows)[row]
			*target = text{length: uint32(len(cell.Bytes))}
			copy(target.bytes(), cell.Bytes)
		default:
			bindings.UnsafeVectorAssignStringElementLen(vector, mapping.IdxT(row), cell.Bytes)
		}
	}
}

// addLanes makes the table, the appender and the chunk hold every lane that has been used so far.
func (l *load) addLanes() error {
	script := ""
	for column := range l.contents {
		for lane := range duckdb.LaneCount {
			if l.contents[column].Uses[lane] && !l.exists[column][lane] {
				script += fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s;", l.name, lane.Name(column), lane.Type())
				l.exists[column][lane], l.stored = true, append(l.stored, storedLane{lane, column})
			}
		}
	}
	if script == "" && l.appender.Ptr != nil {
		return nil
	}
	if err := l.closeAppender(); err != nil {
		return err
	}
	if err := l.conn.exec(script); err != nil {
		return err
	}
	if err := l.check(mapping.AppenderCreate(l.conn.handle, "", l.name, &l.appender)); err != nil {
		return err
	}
	types := make([]mapping.LogicalType, len(l.stored))
	for i := range types {
		types[i] = mapping.AppenderColumnType(l.appender, mapping.IdxT(i))
		defer mapping.DestroyLogicalType(&types[i])
	}
	l.chunk = mapping.CreateDataChunk(types)
	return nil
}

func (l *load) closeAppender() error {
	if l.appender.Ptr == nil {
		return nil
	}
	defer mapping.AppenderDestroy(&l.appender)
	defer mapping.DestroyDataChunk(&l.chunk)
	return l.check(mapping.AppenderClose(l.appender))
}

func (l *load) check(state mapping.State) error {
	if state == mapping.StateError {
		return failure{message: mapping.AppenderError(l.appender)}
	}
	return nil
}

func (l *load) end() ([]duckdb.Contents, error) {
	if err := errors.Join(l.store(), l.closeAppender()); err != nil {
		return nil, err
	}
	return l.contents, l.conn.exec("COMMIT; CHECKPOINT")
}

// abandon drops a table that was begun and not ended.
func (l *load) abandon() {
	// Either may fail because of the error that ended the load.
	_, _ = l.closeAppender(), l.conn.exec("ROLLBACK")
}
