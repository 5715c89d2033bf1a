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
	return withBook(ctx, path, choices, func(book records.Book) error {
		for i, table := range tables {
			err := load(table, func(visit func([]Cell) error) error {
				return table.eachRecord(ctx, book, progress.part(i, len(tables)), table.converter(visit))
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

var errChanged = records.Flaw("was changed by another program while it was being read. Try again.")

// eachRecord visits the table's rows of data as text, with their labels filled in.
func (t *Table) eachRecord(
	ctx context.Context, book records.Book, progress Progress, visit func(records.Record) error,
) error {
	if t.Place >= len(book.Sheets()) {
		return errChanged
	}
	rows, err := openLines(ctx, book, t.Place, progress)
	if err != nil {
		return err
	}
	defer rows.Close()
	complete, leftOut := t.completer(), t.LeftOut
	for count := 0; ; {
		record, err := rows.next()
		isPast := errors.Is(err, io.EOF) || err == nil && record.Line > t.Area.Bottom
		switch {
		case isPast && count != t.Rows:
			return errChanged
		case isPast:
			return nil
		case err != nil:
			return err
		case len(leftOut) > 0 && leftOut[0] == record.Line:
			leftOut = leftOut[1:]
		case record.Line >= t.Area.Top:
			record = cropped(without(record, t.Holes), t.Area)
			if slices.ContainsFunc(record.Cells, func(text string) bool { return tidy(text) != "" }) {
				count++
				if err := visit(complete(record)); err != nil {
					return err
				}
			}
		}
	}
}

// FirstRows returns the table's first few rows, converted as they will be stored.
func (t *Table) FirstRows() (rows [][]source.Value) {
	complete, convert := t.completer(), t.converter(func(cells []Cell) error {
		row := make([]source.Value, len(cells))
		for i, c := range cells {
			row[i] = c.Value()
		}
		rows = append(rows, row)
		return nil
	})
	for _, record := range t.Sample {
		_ = convert(complete(record)) // Only the function above could fail.
	}
	return rows[:min(len(rows), sampleRows)]
}

// converter returns a function that turns a record into the table's rows. There are several if it is unpivoted.
func (t *Table) converter(visit func([]Cell) error) func(records.Record) error {
	cells, own := make([]Cell, len(t.Columns)), len(t.Columns)-2*one(t.periods != nil)
	return func(record records.Record) error {
		for i := range own {
			cells[i] = t.Columns[i].cellOf(&record)
		}
		if t.periods == nil {
			return visit(cells)
		}
		for i := range t.periods {
			cells[own], cells[own+1] = textCell(t.periods[i].Name), t.periods[i].cellOf(&record)
			if cells[own+1].Kind == source.Null {
				continue
			}
			if err := visit(cells); err != nil {
				return err
			}
		}
		return nil
	}
}

func (c *Column) cellOf(record *records.Record) Cell {
	if c.from < len(record.Cells) {
		if text := tidy(record.Cells[c.from]); text != "" {
			return c.convert(text, record.Exact != nil && record.Exact[c.from])
		}
	}
	return Cell{}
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
			amount := (&value{number: n}).amount(c.Reading == Comma && !exact)
			if n.Credit {
				amount = c.credit * math.Abs(amount)
			} else if n.Debit {
				amount = c.debit * math.Abs(amount)
			}
			// Adding zero turns -0 into 0.
			typed = Cell{Kind: source.Real, Number: amount + 0}
			if c.Type == "INTEGER" && typed.Number == math.Trunc(typed.Number) && math.Abs(typed.Number) < 1e18 {
				typed.Kind = source.Integer
			}
		}
	case Hours:
		if hours, ok := cell.ParseDuration(text); ok {
			typed = Cell{Kind: source.Real, Number: hours}
		} else if n, ok := cell.ParseNumber(text); ok {
			typed = Cell{Kind: source.Real, Number: (&value{number: n}).amount(false)}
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
	if c.isPast && d.ShortYear && cell.ISO(day) > time.Now().Format(time.DateOnly) {
		day -= 100_00_00
	}
	switch {
	case !ok || day == 0:
		return ""
	case c.Type != "DATETIME" && cell.IsISO(text):
		return text
	case c.Type != "DATETIME" || day%100 == 0:
		return cell.ISO(day)
	case d.Clock == "":
		d.Clock = cell.Midnight
	}
	return cell.ISO(day) + " " + d.Clock
}
