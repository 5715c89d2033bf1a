package sheet

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet/cell"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Cell is a value that is ready to store: NULL, an Integer or Real in Number, or Text.
type Cell struct {
	Kind   source.Kind
	Number float64
	Text   string
}

// Value converts the cell to a source.Value.
func (c Cell) Value() source.Value {
	switch c.Kind {
	case source.Integer:
		return source.IntegerValue(int64(c.Number))
	case source.Real:
		return source.RealValue(c.Number)
	}
	return source.Value{Kind: c.Kind, Text: c.Text}
}

// Read calls load for each of the given tables of a file, passing it a function that
// visits the table's rows. A row is valid only during visit.
func Read(
	ctx context.Context, path string, choices Choices, tables []*Table, progress Progress,
	load func(table *Table, each func(visit func([]Cell) error) error) error,
) error {
	return eachSheet(path, choices, func(sheet records.Sheet, rows records.Reader, place, of int) error {
		at := slices.IndexFunc(tables, func(table *Table) bool { return table.Sheet.Name == sheet.Name })
		if at < 0 {
			return nil
		}
		return load(tables[at], func(visit func([]Cell) error) error {
			return tables[at].each(&pacer{ctx: ctx, rows: rows, progress: progress, place: place, of: of}, visit)
		})
	})
}

func (t *Table) each(rows *pacer, visit func([]Cell) error) error {
	cells, leftOut := make([]Cell, len(t.Columns)), t.LeftOut
	for count := 0; ; {
		record, err := rows.next()
		switch {
		case errors.Is(err, io.EOF) && count != t.Rows:
			return records.Flaw("was changed by another program while it was being read. Try again.")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(leftOut) > 0 && leftOut[0] == record.Line:
			leftOut = leftOut[1:]
		case slices.ContainsFunc(record.Cells, func(text string) bool { return tidy(text) != "" }):
			count++
			if err := visit(t.convert(record, cells)); err != nil {
				return err
			}
		}
	}
}

// FirstRows returns the table's first few rows, converted as they will be stored.
func (t *Table) FirstRows() (rows [][]source.Value) {
	for _, record := range t.Sample {
		var row []source.Value
		for _, c := range t.convert(record, make([]Cell, len(t.Columns))) {
			row = append(row, c.Value())
		}
		rows = append(rows, row)
	}
	return rows
}

func (t *Table) convert(record records.Record, cells []Cell) []Cell {
	for i := range t.Columns {
		column := &t.Columns[i]
		if cells[i] = (Cell{}); column.from < len(record.Cells) {
			if text := tidy(record.Cells[column.from]); text != "" {
				cells[i] = column.convert(text, record.Exact != nil && record.Exact[column.from])
			}
		}
	}
	return cells
}

func textCell(text string) Cell {
	return Cell{Kind: source.Text, Text: norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD"))}
}

func (c *Column) convert(text string, exact bool) Cell {
	var typed Cell
	switch c.Reading {
	case Point, Comma:
		n, ok := cell.ParseNumber(text)
		if c.takes == theUnit && ok && n.Unit != "" {
			return textCell(n.Unit)
		}
		if ok && c.takes != theUnit {
			// Adding zero turns -0 into 0.
			typed = Cell{Kind: source.Real, Number: (&value{number: n}).amount(c.Reading == Comma && !exact) + 0}
			if c.Type == "INTEGER" && typed.Number == math.Trunc(typed.Number) && math.Abs(typed.Number) < 1e18 {
				typed.Kind = source.Integer
			}
		}
	case DayFirst, MonthFirst:
		if day := c.date(text); day != "" {
			typed = Cell{Kind: source.Text, Text: day}
		}
	default:
		return textCell(text)
	}
	switch {
	case c.takes != theRest:
		return typed
	case typed.Kind == source.Null && !cell.IsMissing(text):
		return textCell(text)
	}
	return Cell{}
}

// date converts a cell to an ISO date, with its time if the column has times. It returns "" if the cell is not a date.
func (c *Column) date(text string) string {
	d, ok := cell.ParseDate(text)
	if !ok && c.countsDays {
		n, _ := cell.ParseNumber(text)
		if days := (&value{number: n}).amount(false); isSerial(days) {
			d, ok = cell.ParseDate(records.FromSerial(days, false).Format(time.DateTime))
		} else {
			d, ok = cell.Date{DayFirst: compactDay(days), MonthFirst: compactDay(days)}, n.Plain
		}
	}
	day := d.DayFirst
	if c.Reading == MonthFirst {
		day = d.MonthFirst
	}
	switch {
	case !ok || day == 0:
		return ""
	case c.Type != "DATETIME" || day%100 == 0:
		return cell.ISO(day)
	case d.Clock == "":
		d.Clock = cell.Midnight
	}
	return cell.ISO(day) + " " + d.Clock
}
