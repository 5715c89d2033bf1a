// Package records reads the rows of CSV and XLSX files as text, one at a time, in flat memory.
package records

import (
	"fmt"
	"io"
)

// The limits. SQLite holds no more columns.
const (
	MaxColumns = 2000
	maxRowSize = 16 << 20
)

// Record is a row. Its slices are valid until the next is read, and its texts may hold on to more memory than their own.
type Record struct {
	// Line is the one on which it begins, from 1.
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
	// Remarks are what the user should know of how it was read so far.
	Remarks() []string
	io.Closer
}

// Flaw is why a file cannot be read, as the end of a sentence that starts with its name.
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
