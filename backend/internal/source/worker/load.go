package worker

import (
	"context"
	"encoding/json"

	"sqlqueryagent/backend/internal/source"
)

// Loader is an Engine that can be filled with rows. A table is begun, given its cells, and ended.
type Loader interface {
	BeginTable(name string, width int) error
	// AddCells takes whole rows, which ReadCell decodes, and returns how many they were.
	AddCells(cells []byte) (rows int, err error)
	// EndTable returns a description of what was stored, which is sent as JSON.
	EndTable() (any, error)
}

type newTable struct {
	Name  string
	Width int
}

// Load stores a feed's rows as a table, and decodes the Loader's description of it into stored. The pool must have
// a single worker, and no other user meanwhile. onRows is told the size of each batch, and its error ends the work.
func (pool *Pool) Load(
	ctx context.Context, name string, feed source.Feed, onRows func(rows, bytes int) error, stored any,
) error {
	sink := &loading{ctx: ctx, pool: pool, name: name, onRows: onRows}
	if err := feed(ctx, sink); err != nil {
		return err
	}
	if err := sink.flush(); err != nil {
		return err
	}
	return pool.ask(ctx, frameEndTable, nil, stored)
}

// cellSink is a source.Sink that takes another worker's rows as they are, which saves decoding each cell.
type cellSink interface {
	takeCells(cells []byte) error
}

type loading struct {
	ctx    context.Context
	pool   *Pool
	name   string
	onRows func(rows, bytes int) error
	batch  Row
}

func (l *loading) Begin(columns []string) error {
	payload, _ := json.Marshal(newTable{l.name, len(columns)})
	return l.pool.ask(l.ctx, frameBeginTable, payload, nil)
}

func (l *loading) Row(row []source.Value) error {
	for _, value := range row {
		l.batch.Value(value)
	}
	if !l.batch.fits() {
		return messageTooLarge("One row")
	}
	if len(l.batch.cells) < batchSize {
		return nil
	}
	return l.flush()
}

func (l *loading) flush() error {
	defer l.batch.Reset()
	return l.takeCells(l.batch.cells)
}

func (l *loading) takeCells(cells []byte) error {
	var count int
	if err := l.pool.ask(l.ctx, frameCells, cells, &count); err != nil {
		return err
	}
	return l.onRows(count, len(cells))
}
