// Package records reads the rows of CSV and XLSX files as text, without interpreting them. It reads
// one row at a time, so that memory use does not grow with the number of rows.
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
	// Exact marks the cells that a workbook stores as numbers, whose point is always a decimal point. It may be nil.
	Exact []bool
}

// Reader reads one file or sheet.
type Reader interface {
	// Next gives io.EOF after the last row, and a Flaw for a file that cannot be read.
	Next() (Record, error)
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
