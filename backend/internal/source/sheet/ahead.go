package sheet

import "sqlqueryagent/backend/internal/base/applog"

// A batch is handed over once it has so many rows, cells, or bytes of text.
const batchRows, batchCells, batchBytes = 256, 4096, 1 << 20

// delivery is a row on its way to a stream.
type delivery struct {
	to  *stream
	row row
}

// batch is some deliveries. Their rows keep their memory from one use of the batch to the next.
type batch struct {
	deliveries   []delivery
	cells, bytes int
}

// next returns a row to fill in, which is to go to a stream.
func (b *batch) next(to *stream, cells []string) *row {
	if len(b.deliveries) == cap(b.deliveries) {
		b.deliveries = append(b.deliveries, delivery{})
	} else {
		b.deliveries = b.deliveries[:len(b.deliveries)+1]
	}
	b.cells += len(cells)
	for _, text := range cells {
		b.bytes += len(text)
	}
	last := &b.deliveries[len(b.deliveries)-1]
	last.to = to
	return &last.row
}

// deliver adds rows to their streams while another goroutine reads the next ones, since the two take about as long.
// It calls read until that fails, and returns its error.
func deliver(read func(*batch) error) (err error) {
	full, spare := make(chan *batch, 3), make(chan *batch, 3)
	for range cap(spare) {
		spare <- &batch{}
	}
	defer func() {
		// If a stream panics, the reader must still end before its file is closed.
		close(spare)
		for open := true; open; {
			_, open = <-full
		}
	}()
	go func() {
		defer close(full)
		defer applog.Recover(&err)
		for b := range spare {
			*b = batch{deliveries: b.deliveries[:0]}
			for err == nil && len(b.deliveries) < batchRows && b.cells < batchCells && b.bytes < batchBytes {
				err = read(b)
			}
			if full <- b; err != nil {
				return
			}
		}
	}()
	for b := range full {
		for i := range b.deliveries {
			b.deliveries[i].to.add(&b.deliveries[i].row)
		}
		spare <- b
	}
	return err
}
