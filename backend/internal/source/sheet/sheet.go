// Package sheet reads CSV, TSV and XLSX files as the tables that their authors meant. It finds the
// headings, leaves out titles, notes and totals, and works out the type of each column.
//
// A file is read twice. First Study looks at every cell and returns a Survey, and Survey.Tables combines that with the
// user's Choices into a Table for each sheet. Then Read goes through the file again to convert the values.
package sheet

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Reading is a way to read a column.
type Reading string

// The ways to read a column. The zero Reading lets the column's values decide.
const (
	AsText     Reading = "text"
	Point      Reading = "point"
	Comma      Reading = "comma"
	DayFirst   Reading = "dmy"
	MonthFirst Reading = "mdy"
)

// Choices are the user's corrections for one file. They are stored as JSON, so the field names must not change.
type Choices struct {
	Encoding  string `json:"encoding"`
	Separator string `json:"separator"`
	// DateOrder and Decimal apply only to columns whose own values could be read either way.
	DateOrder Reading `json:"date_order"`
	Decimal   Reading `json:"decimal"`
	// Sheets is keyed by the sheet's name, which is empty for a text file.
	Sheets map[string]TableChoices `json:"sheets" tstype:"{ [sheet: string]: TableChoices } | null"`
}

// NoHeadings is the TableChoices.Heading of a sheet that has none.
const NoHeadings = -1

// TableChoices are the corrections for one sheet.
type TableChoices struct {
	Skip bool `json:"skip"`
	// Heading is the number of the line that names the columns. Zero means that it is found automatically.
	Heading int `json:"heading"`
	// KeepAll keeps the rows that look like totals or notes.
	KeepAll bool `json:"keep_all"`
	// Readings is keyed by the column's name.
	Readings map[string]Reading `json:"readings" tstype:"{ [column: string]: Reading } | null"`
}

// Layout is the part of the choices on which a Survey depends.
func (c Choices) Layout() Choices {
	layout := Choices{Encoding: c.Encoding, Separator: c.Separator, Sheets: map[string]TableChoices{}}
	for name, own := range c.Sheets {
		if own.Heading != 0 || own.KeepAll {
			layout.Sheets[name] = TableChoices{Heading: own.Heading, KeepAll: own.KeepAll}
		}
	}
	return layout
}

// IsFile reports whether this package should read a file: a workbook of any name,
// or a file whose name ends in .csv, .tsv, .tab or .txt.
func IsFile(path string) bool {
	ending := strings.ToLower(filepath.Ext(path))
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".txt"}, ending) || records.IsWorkbook(path)
}

// Progress is told the share of a pass that is done, from 0 to 1.
type Progress func(share float64)

// eachSheet opens the sheets of a file in turn. Any failure goes through Explain.
func eachSheet(
	path string, choices Choices, visit func(sheet records.Sheet, rows records.Reader, place, of int) error,
) error {
	return Explain(path, visitSheets(path, choices, visit))
}

func visitSheets(path string, choices Choices, visit func(records.Sheet, records.Reader, int, int) error) error {
	if !records.IsWorkbook(path) {
		rows, err := records.OpenText(path, choices.Encoding, choices.Separator)
		if err != nil {
			return err
		}
		defer rows.Close()
		return visit(records.Sheet{}, rows, 0, 1)
	}
	book, err := records.OpenWorkbook(path)
	if err != nil {
		return err
	}
	defer book.Close()
	for i, sheet := range book.Sheets {
		rows, err := book.Open(sheet)
		if err != nil {
			return err
		}
		err = visit(sheet, rows, i, len(book.Sheets))
		if _ = rows.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Explain turns a failure to read the file at path into a problem for the user. Other errors pass through.
func Explain(path string, err error) error {
	flaw, isFlaw := errors.AsType[records.Flaw](err)
	_, isFile := errors.AsType[*fs.PathError](err)
	switch {
	case isFlaw:
	case errors.Is(err, fs.ErrNotExist):
		flaw = "could not be found. Check that it has not been moved, renamed or deleted, then open it again."
	case isFile:
		flaw = records.Flaw("could not be read (" + errors.Unwrap(err).Error() + "). " +
			"Check that you may read it, close it in any other program, and try again.")
	default:
		return err
	}
	return problem.New(problem.BadFile, "“%s” %s", filepath.Base(path), string(flaw))
}

// pacer reads rows, and every so often reports progress and checks whether the context has ended.
type pacer struct {
	ctx       context.Context
	rows      records.Reader
	progress  Progress
	place, of int
	count     int
}

func (p *pacer) next() (records.Record, error) {
	if p.count++; p.count%2048 == 0 {
		if p.progress((float64(p.place) + p.rows.Done()) / float64(p.of)); p.ctx.Err() != nil {
			return records.Record{}, p.ctx.Err()
		}
	}
	return p.rows.Next()
}
