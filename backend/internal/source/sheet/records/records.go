// Package records reads the rows of spreadsheets and their like as text, without interpreting them. Every format
// gives the same kind of Record, with what it knows of the layout. Text files and XLSX are read one row at a time, so
// that memory use does not grow with the number of rows.
package records

import (
	"fmt"
	"io"
)

// These limit a row's columns and its size in bytes. MaxColumns is the most that a SQLite table can have.
const (
	MaxColumns = 2000
	maxRowSize = 16 << 20
)

// Record is a row. Its slices are valid only until the next row is read. Its
// strings may share a large buffer, so clone any that are kept.
type Record struct {
	// Line is the number of the line on which the row begins, counting from 1.
	Line  int
	Cells []string
	// Exact marks the cells that are stored as numbers, whose point is always a decimal point. It is nil in a text
	// file,
	// which is also the only kind that gives a Record for an empty line.
	Exact []bool
	Style
}

// Style is what a file says of a row beside its values.
type Style struct {
	// Bold and Indent are those of the first cell that holds something. Outline is the row's level in an outline.
	Bold, Hidden    bool
	Indent, Outline int
	// Sums lists the columns in which a formula adds up other rows of that same column.
	Sums []int
}

// set stores a cell, which must not lie beyond MaxColumns.
func (r *Record) set(column int, text string, exact bool) {
	for len(r.Cells) <= column {
		r.Cells, r.Exact = append(r.Cells, ""), append(r.Exact, false)
	}
	r.Cells[column], r.Exact[column] = text, exact
}

// Area is a block of cells. Lines count from 1 and columns from 0, and all four ends are included.
type Area struct{ Top, Bottom, Left, Right int }

// NamedTable is an area that a workbook declares to be a table.
type NamedTable struct {
	Area
	Name string
	// Headed and Totalled say that its first line holds headings, and its last line totals.
	Headed, Totalled bool
}

// Structure is what a sheet declares of its layout.
type Structure struct {
	Merges []Area
	Tables []NamedTable
}

// Sheet identifies one sheet of a Book.
type Sheet struct {
	// Name is empty for the only sheet of a text file.
	Name   string
	Hidden bool
	// Tidy is set if line 1 is known to hold the headings, and every other line data.
	Tidy bool
	// Dependent is set if Name means nothing without the file's name.
	Dependent bool
}

// Book is an open file.
type Book interface {
	Sheets() []Sheet
	// Open begins to read the rows of one of the Sheets. It may be called again for the same one.
	Open(sheet int) (Reader, error)
	io.Closer
}

// Reader reads one sheet.
type Reader interface {
	// Next gives io.EOF after the last row, and a Flaw for a file that cannot be read.
	Next() (Record, error)
	Structure() Structure
	// Done is the share that has been read, from 0 to 1.
	Done() float64
	// Remarks returns what the user should know about how the rows so far were read.
	Remarks() []string
	io.Closer
}

// Flaw says why a file cannot be read, as the end of a sentence that starts with the file's name.
type Flaw string

func (f Flaw) Error() string { return "the file " + string(f) }

func tooWide(line int) error {
	return Flaw(fmt.Sprintf("has more than the %d columns allowed, on line %d. Keep only the columns that you need.",
		MaxColumns, line))
}

// counted knows how much of its input has been read.
type counted struct {
	io.ReadCloser
	read, size int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.read += int64(n)
	return n, err
}

func (c *counted) Done() float64 { return min(float64(c.read)/float64(max(c.size, 1)), 1) }
