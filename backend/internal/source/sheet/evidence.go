package sheet

import (
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/cell"
)

// Tally counts cells or rows of one sort, and keeps the first as an example.
type Tally struct {
	Count int
	First Line
}

func (t *Tally) add(line int, text string) {
	if t.Count++; t.Count == 1 {
		t.First = Line{line, strings.Clone(words.Clip(text, exampleRunes))}
	}
}

// Evidence counts what a column's cells could be, so that its type can be decided.
type Evidence struct {
	Missing, Words, Numbers, Dates Tally
	Padded, Garbled                int

	// Point and Comma count the numbers that can be read only with that decimal mark. EitherMark
	// counts those that can be read with both, giving different values.
	Point, Comma                   int
	EitherMark                     Tally
	Codes, Plain, Marked, Fraction int
	// Compact and Serial count the numbers that could be dates, as 20240131 and 45322 are.
	Compact, Serial int
	Units           []string
	// Huge counts the numbers with more digits than can be kept. Credits and Debits count those marked CR and DR.
	Huge, Credits, Debits int
	// Sum is that of the numbers.
	Sum float64
	// Durations counts the words such as 7:30, and Overlong those of them that are no time of day.
	Durations, Overlong int

	DayFirst, MonthFirst     int
	EitherOrder              Tally
	Dotted, ShortYear, Timed int
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (e *Evidence) add(line int, v *value) {
	switch v.class {
	case missing:
		e.Missing.add(line, v.text)
	case word:
		e.Words.add(line, v.text)
		if v.isDuration {
			e.Durations, e.Overlong = e.Durations+1, e.Overlong+one(v.number.Point > 24 || v.number.Point < 0)
		}
		e.Padded += one(v.padded)
		e.Garbled += one(strings.Contains(v.text, "\uFFFD"))
	case number:
		e.addNumber(line, v)
	case date:
		d := &v.date
		e.Dates.add(line, v.text)
		e.DayFirst, e.MonthFirst = e.DayFirst+one(d.MonthFirst == 0), e.MonthFirst+one(d.DayFirst == 0)
		e.ShortYear, e.Timed = e.ShortYear+one(d.ShortYear), e.Timed+one(d.Clock != "" && d.Clock != cell.Midnight)
		if d.DayFirst != d.MonthFirst && d.DayFirst*d.MonthFirst != 0 {
			e.EitherOrder.add(line, v.text)
			e.Dotted += one(d.Dotted)
		}
	}
}

func (e *Evidence) addNumber(line int, v *value) {
	const maxUnits = 20
	n := &v.number
	e.Numbers.add(line, v.text)
	e.Codes, e.Plain, e.Marked = e.Codes+one(n.Code), e.Plain+one(n.Plain), e.Marked+one(n.Marked)
	switch {
	case math.IsNaN(n.Comma):
		e.Point++
	case math.IsNaN(n.Point):
		e.Comma++
	case n.Point != n.Comma:
		e.EitherMark.add(line, v.text)
	}
	amount := v.amount(false)
	e.Fraction += one(amount != math.Trunc(amount) || math.Abs(amount) >= 1e15)
	e.Huge, e.Credits, e.Debits = e.Huge+one(math.Abs(amount) >= 1e15), e.Credits+one(n.Credit), e.Debits+one(n.Debit)
	if math.Abs(amount) < 1e15 {
		e.Sum += amount
	}
	e.Serial += one(isSerial(amount) && n.Unit == "")
	e.Compact += one(n.Plain && compactDay(amount) != 0)
	if n.Unit != "" && len(e.Units) < maxUnits && !slices.Contains(e.Units, n.Unit) {
		e.Units = append(e.Units, strings.Clone(n.Unit))
	}
}

// isSerial reports whether a number could be a spreadsheet's count of days, for a date from 1954 to 2064.
func isSerial(n float64) bool { return n >= 20_000 && n < 60_000 }

func compactDay(n float64) int {
	if n < 1800_00_00 || n >= 2200_00_00 {
		return 0
	}
	return cell.Day(int(n)/10000, int(n)/100%100, int(n)%100)
}
