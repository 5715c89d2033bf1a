package records

import (
	"fmt"
	"io"
	"maps"
	"slices"
)

// These limit a file that is held in memory while it is read: its bytes, and its cells with the gaps between them.
const (
	maxHeldSize  = 256 << 20
	maxHeldCells = 10_000_000
)

var errTooLargeToHold = Flaw(fmt.Sprintf("is larger than the %d MB or %d million cells allowed for its format. "+
	"Save it as .xlsx or CSV.", maxHeldSize>>20, maxHeldCells/1_000_000))

// heldBook is a book in memory, for the formats that cannot be read a row at a time.
type heldBook struct {
	grids       []*grid
	cells, size int
	remarks     []string
}

// grid is one sheet of a heldBook.
type grid struct {
	Sheet
	omissions
	book   *heldBook
	rows   map[int]*Record
	merges []Area
}

func (b *heldBook) add(sheet Sheet) *grid {
	b.grids = append(b.grids, &grid{Sheet: sheet, book: b, rows: map[int]*Record{}})
	return b.grids[len(b.grids)-1]
}

func (g *grid) row(line int) *Record {
	if g.rows[line] == nil {
		g.rows[line], g.book.cells = &Record{Line: line, Exact: []bool{}}, g.book.cells+1
	}
	return g.rows[line]
}

func (g *grid) set(line, column int, text string, exact bool) error {
	if text == "" {
		return nil
	} else if column >= MaxColumns {
		return tooWide(line)
	}
	row, b := g.row(line), g.book
	b.cells, b.size = b.cells+max(column+1-len(row.Cells), 0), b.size+len(text)
	if b.cells > maxHeldCells || b.size > maxHeldSize {
		return errTooLargeToHold
	}
	row.set(column, text, exact)
	return nil
}

// merge notes that a cell spans several lines or columns, if it does.
func (g *grid) merge(line, column, lines, columns int) {
	if (lines > 1 || columns > 1) && len(g.merges) < maxMerges {
		g.merges = append(g.merges, Area{line, line + max(lines, 1) - 1, column, column + max(columns, 1) - 1})
	}
}

func (b *heldBook) Sheets() (sheets []Sheet) {
	for _, g := range b.grids {
		sheets = append(sheets, g.Sheet)
	}
	return sheets
}

func (b *heldBook) Open(sheet int) (Reader, error) {
	g := b.grids[sheet]
	return &gridReader{grid: g, lines: slices.Sorted(maps.Keys(g.rows))}, nil
}

func (*heldBook) Close() error { return nil }

type gridReader struct {
	*grid
	lines []int
	next  int
}

func (r *gridReader) Next() (Record, error) {
	if r.next == len(r.lines) {
		return Record{}, io.EOF
	}
	r.next++
	return *r.rows[r.lines[r.next-1]], nil
}

func (r *gridReader) Structure() Structure { return Structure{Merges: r.merges} }

func (r *gridReader) Done() float64 { return float64(r.next) / float64(max(len(r.lines), 1)) }

func (r *gridReader) Remarks() []string { return append(r.omissions.Remarks(), r.book.remarks...) }

func (*gridReader) Close() error { return nil }
