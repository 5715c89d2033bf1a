package worker

import (
	"context"
	"encoding/binary"
	"math"
	"strconv"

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

// Value adds a value of any kind.
func (r *Row) Value(value source.Value) {
	switch whole, err := strconv.ParseInt(value.Text, 10, 64); {
	case value.Kind == source.Null:
		r.Null()
	case value.Kind == source.Text:
		r.Text([]byte(value.Text))
	case value.Kind == source.Boolean:
		r.Boolean(value.Text == "true")
	case value.Kind == source.Real:
		fraction, _ := strconv.ParseFloat(value.Text, 64)
		r.Real(fraction)
	case value.Kind == source.Decimal || err != nil:
		r.Exact([]byte(value.Text))
	default:
		r.add(value.Kind, uint64(whole))
	}
}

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

// Cell is a cell as it travels. Number is an integer, the bits of a real, a blob's size, 1 for true, or the
// length of Bytes, which holds a text or a decimal.
type Cell struct {
	Kind   source.Kind
	Number uint64
	Bytes  []byte
}

// ReadCell decodes the cell at the start of cells, which must not be empty, and returns the rest. The cell's Bytes
// are a part of cells.
func ReadCell(cells []byte, cell *Cell) (rest []byte, err error) {
	if *cell = (Cell{Kind: source.Kind(cells[0])}); cell.Kind == source.Null {
		return cells[1:], nil
	}
	number, size := binary.Uvarint(cells[1:])
	if size <= 0 || !cell.Kind.IsKnown() || cell.Kind == source.Blob && number > math.MaxInt {
		return nil, errMalformed
	}
	cell.Number, rest = number, cells[1+size:]
	if cell.Kind != source.Text && cell.Kind != source.Decimal {
		return rest, nil
	}
	if number > uint64(len(rest)) {
		return nil, errMalformed
	}
	cell.Bytes = rest[:number]
	return rest[number:], nil
}

// decodeCells returns values that share no memory with payload.
func decodeCells(payload []byte, expected int) (values []source.Value, err error) {
	values = make([]source.Value, 0, min(expected, len(payload)))
	// All of the frame's texts share this one allocation.
	texts := string(payload)
	var cell Cell
	for rest := payload; len(rest) > 0; {
		if rest, err = ReadCell(rest, &cell); err != nil {
			return nil, err
		}
		end := len(payload) - len(rest)
		var value source.Value
		switch text := texts[end-len(cell.Bytes) : end]; cell.Kind {
		case source.Integer:
			value = source.IntegerValue(int64(cell.Number))
		case source.Real:
			value = source.RealValue(math.Float64frombits(cell.Number))
		case source.Blob:
			value = source.BlobValue(int(cell.Number))
		case source.Text:
			value = source.TextValue(text)
		case source.Decimal:
			value = source.ExactValue(text)
		case source.Boolean:
			value = source.BooleanValue(cell.Number != 0)
		}
		values = append(values, value)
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
	if direct, ok := d.sink.(cellSink); ok && kind == frameRows {
		return direct.takeCells(payload)
	}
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
