package worker

import (
	"context"
	"encoding/binary"
	"math"

	"sqlqueryagent/backend/internal/source"
)

// Row builds one row of a result. Numbers travel in binary and are formatted by the main
// program, which leaves the worker's processor time to the engine.
//
// A cell is encoded as its source.Kind and, unless it is NULL, a varint: the number, the bits of
// a real, or a length. The bytes of a text or a decimal follow its length.
type Row struct {
	cells    []byte
	tooLarge bool
}

// Reset empties the row for reuse.
func (r *Row) Reset() { *r = Row{cells: r.cells[:0]} }

func (r *Row) Null()           { r.cells = append(r.cells, byte(source.Null)) }
func (r *Row) Integer(n int64) { r.add(source.Integer, uint64(n)) }
func (r *Row) Real(f float64)  { r.add(source.Real, math.Float64bits(f)) }
func (r *Row) Blob(size int)   { r.add(source.Blob, uint64(size)) }

func (r *Row) Boolean(b bool) { r.add(source.Boolean, map[bool]uint64{true: 1}[b]) }

// Text copies text, which need not be valid UTF-8.
func (r *Row) Text(text []byte) { r.addBytes(source.Text, text) }

// Exact copies the digits of a whole or decimal number of any size.
func (r *Row) Exact(digits []byte) { r.addBytes(source.Decimal, digits) }

func (r *Row) addBytes(kind source.Kind, text []byte) {
	if len(r.cells)+len(text) > MaxMessage {
		r.tooLarge = true
		return
	}
	r.add(kind, uint64(len(text)))
	r.cells = append(r.cells, text...)
}

func (r *Row) add(kind source.Kind, number uint64) {
	r.cells = binary.AppendUvarint(append(r.cells, byte(kind)), number)
}

func (r *Row) fits() bool { return !r.tooLarge && len(r.cells) <= MaxMessage }

// decodeCells returns values that share no memory with payload.
func decodeCells(payload []byte, expected int) ([]source.Value, error) {
	values := make([]source.Value, 0, min(expected, len(payload)))
	// All of the frame's texts share this one allocation.
	texts := string(payload)
	for at := 0; at < len(payload); {
		kind := source.Kind(payload[at])
		at++
		if kind == source.Null {
			values = append(values, source.Value{})
			continue
		}
		number, size := binary.Uvarint(payload[at:])
		if size <= 0 {
			return nil, errMalformed
		}
		at += size
		switch {
		case kind == source.Integer:
			values = append(values, source.IntegerValue(int64(number)))
		case kind == source.Real:
			values = append(values, source.RealValue(math.Float64frombits(number)))
		case kind == source.Blob && number <= math.MaxInt:
			values = append(values, source.BlobValue(int(number)))
		case kind == source.Text && number <= uint64(len(payload)-at):
			values = append(values, source.TextValue(texts[at:at+int(number)]))
			at += int(number)
		case kind == source.Decimal && number <= uint64(len(payload)-at):
			values = append(values, source.ExactValue(texts[at:at+int(number)]))
			at += int(number)
		case kind == source.Boolean:
			values = append(values, source.BooleanValue(number != 0))
		default:
			return nil, errMalformed
		}
	}
	return values, nil
}

// resultDecoder hands the frames of one result to a sink.
type resultDecoder struct {
	sink source.Sink
	// done is checked between rows, because a slow sink may take a long time over one frame.
	done  <-chan struct{}
	width int
	// lastCount is the number of cells in the last frame, a good guess for the next.
	lastCount int
}

func (d *resultDecoder) receive(kind frameKind, payload []byte) error {
	cells, err := decodeCells(payload, d.lastCount+d.lastCount/16)
	if err != nil {
		return err
	}
	d.lastCount = len(cells)
	switch {
	case kind == frameColumns && d.width == 0 && len(cells) > 0:
		d.width = len(cells)
		names := make([]string, d.width)
		for i, cell := range cells {
			names[i] = cell.Text
		}
		return d.sink.Begin(names)
	case kind == frameRows && d.width > 0 && len(cells)%d.width == 0:
		for ; len(cells) > 0; cells = cells[d.width:] {
			select {
			case <-d.done:
				return context.Canceled
			default:
			}
			if err := d.sink.Row(cells[:d.width:d.width]); err != nil {
				return err
			}
		}
		return nil
	}
	return errMalformed
}
