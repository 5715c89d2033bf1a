package sheet

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/cell"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

const (
	sampleRows   = 8
	topRows      = 20
	exampleRunes = 60
)

// Survey is what Study found in a file. It may be cached as JSON, which only this package reads.
type Survey struct {
	// Separator is empty for a workbook.
	Separator string
	Sheets    []*Sheet
}

// Sheet is what Study found in one sheet.
type Sheet struct {
	Name   string
	Hidden bool
	// Heading is the line of the Headings, or NoHeadings.
	Heading  int
	Headings []string
	Rows     int
	Columns  []Evidence
	// LeftOut holds the numbers of the lines that are not data, and Omissions counts
	// them by reason. Empty lines are in neither.
	LeftOut   []int
	Omissions map[Reason]*Tally
	// Doubtful is the line of the first row that is labelled as a total but was kept as data, or zero.
	Doubtful int
	// Overlong counts the rows with a value beyond the last heading.
	Overlong Tally
	Remarks  []string
	// Top holds the first lines, and Sample the first rows of data.
	Top    []Line
	Sample []records.Record
}

// Line is a line of the file: its number, and the start of its text.
type Line struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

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

	DayFirst, MonthFirst     int
	EitherOrder              Tally
	Dotted, ShortYear, Timed int
}

// Study reads the whole of a file and surveys it. Of the choices, it uses only their Layout.
func Study(ctx context.Context, path string, choices Choices, progress Progress) (*Survey, error) {
	survey := &Survey{}
	err := eachSheet(path, choices, func(found records.Sheet, rows records.Reader, place, of int) error {
		if text, isText := rows.(*records.Text); isText {
			survey.Separator = string(rune(text.Separator))
		}
		sheet := &Sheet{Name: found.Name, Hidden: found.Hidden, Heading: NoHeadings, Omissions: map[Reason]*Tally{}}
		paced := &pacer{ctx: ctx, rows: rows, progress: progress, place: place, of: of}
		err := sheet.study(paced, choices.Sheets[found.Name])
		if sheet.Remarks = rows.Remarks(); len(sheet.Top) > 0 {
			survey.Sheets = append(survey.Sheets, sheet)
		}
		return err
	})
	if err == nil && len(survey.Sheets) == 0 {
		err = Explain(path, records.Flaw("is empty. If it was being copied or downloaded, get it again."))
	}
	return survey, err
}

func (s *Sheet) study(rows *pacer, choices TableChoices) error {
	var head []row
	var current row
	var below *body
	for lastLine, gap := 0, false; ; {
		record, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		// A workbook does not store empty rows, so a jump in the line numbers is a gap.
		gap, lastLine = gap || record.Exact != nil && record.Line > lastLine+1, record.Line
		if current.read(record); current.filled == 0 {
			gap = true
			continue
		}
		if current.afterGap, gap = gap, false; below != nil {
			below.add(&current)
		} else if head = append(head, current.clone()); len(head) == headRows {
			below = s.begin(head, choices)
		}
	}
	if below == nil && len(head) > 0 {
		below = s.begin(head, choices)
	}
	if below != nil {
		below.end()
	}
	slices.Sort(s.LeftOut)
	return nil
}

func (s *Sheet) begin(head []row, choices TableChoices) *body {
	below := &body{frame: findFrame(head, choices.Heading), sheet: s, keepAll: choices.KeepAll}
	var spanning bool
	if s.Headings, spanning = below.names(head); below.heading >= 0 {
		s.Heading, below.headings = head[below.heading].line, head[below.heading].texts()
	}
	for i := range head {
		if i < topRows {
			s.Top = append(s.Top, Line{head[i].line, words.Clip(head[i].summary(), exampleRunes)})
		}
		switch {
		case i >= below.body:
			below.add(&head[i])
		case i == below.heading, spanning && i == below.heading-1:
			s.LeftOut = append(s.LeftOut, head[i].line)
		case i > below.heading && below.heading >= 0:
			s.leaveOut(&head[i], ofUnits)
		default:
			s.leaveOut(&head[i], aboveTable)
		}
	}
	return below
}

func (r *row) summary() string {
	return strings.Join(slices.DeleteFunc(r.texts(), func(text string) bool { return text == "" }), ", ")
}

func (s *Sheet) leaveOut(r *row, why Reason) {
	if s.Omissions[why] == nil {
		s.Omissions[why] = &Tally{}
	}
	s.Omissions[why].add(r.line, r.summary())
	s.LeftOut = append(s.LeftOut, r.line)
}

// count adds a row of data to the survey.
func (s *Sheet) count(r *row) {
	if s.Rows++; len(s.Sample) < sampleRows {
		sample := records.Record{Line: r.line}
		for _, v := range r.values {
			sample.Cells = append(sample.Cells, strings.Clone(words.Clip(v.text, 2*exampleRunes)))
			sample.Exact = append(sample.Exact, v.class == number && v.number.Point == v.number.Comma)
		}
		s.Sample = append(s.Sample, sample)
	}
	for len(s.Columns) < len(r.values) {
		s.Columns = append(s.Columns, Evidence{})
	}
	if len(r.values) > len(s.Headings) && s.Headings != nil {
		s.Overlong.add(r.line, r.values[len(r.values)-1].text)
	}
	for i := range r.values {
		s.Columns[i].add(r.line, &r.values[i])
	}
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
