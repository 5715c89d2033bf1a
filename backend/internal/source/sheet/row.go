package sheet

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/source/sheet/cell"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

type class uint8

const (
	blank class = iota
	missing
	word
	number
	date
)

// value is a cell's text, with its class and the numbers or dates that it could stand for.
type value struct {
	class  class
	text   string
	padded bool
	number cell.Number
	date   cell.Date
}

func (v *value) isTyped() bool { return v.class >= number }

// tidy trims a cell. It also unwraps ="007", which programs write to keep Excel from dropping leading zeros.
func tidy(text string) string {
	if text = strings.TrimSpace(text); strings.HasSuffix(text, "\x00") {
		// Some programs pad cells to a fixed width with NUL characters.
		text = strings.TrimRight(text, "\x00 ")
	}
	if len(text) >= 3 && text[0] == '=' && text[1] == '"' && strings.IndexByte(text[2:], '"') == len(text)-3 {
		return text[2 : len(text)-1]
	}
	return text
}

func (v *value) read(raw string, exact bool) {
	v.text = tidy(raw)
	v.padded = len(v.text) < len(raw)
	var ok bool
	if v.text == "" {
		v.class = blank
	} else if v.number, ok = cell.ParseNumber(v.text); ok {
		if v.class = number; exact {
			v.number.Comma = v.number.Point
		}
	} else if v.date, ok = cell.ParseDate(v.text); ok {
		v.class = date
	} else if cell.IsMissing(v.text) {
		v.class = missing
	} else {
		v.class = word
	}
}

// row is a record whose cells have been classified. Blank cells at its end are dropped.
type row struct {
	line   int
	values []value
	// width counts the cells that were written, blank or not, and filled those that hold something.
	width, filled int
	afterGap      bool
}

func (r *row) read(record records.Record) {
	r.line, r.width, r.filled = record.Line, len(record.Cells), 0
	r.values = slices.Grow(r.values[:0], r.width)[:r.width]
	end := 0
	for i, text := range record.Cells {
		if r.values[i].read(text, record.Exact != nil && record.Exact[i]); r.values[i].class != blank {
			r.filled, end = r.filled+1, i+1
		}
	}
	r.values = r.values[:end]
}

func (r row) clone() row {
	r.values = slices.Clone(r.values)
	for i := range r.values {
		r.values[i].text = strings.Clone(r.values[i].text)
	}
	return r
}

var noValue value

func (r *row) at(column int) *value {
	if column >= len(r.values) {
		return &noValue
	}
	return &r.values[column]
}

// label is the first cell that holds something.
func (r *row) label() *value {
	for i := range r.values {
		if r.values[i].class != blank {
			return &r.values[i]
		}
	}
	return &noValue
}

func (r *row) texts() []string {
	texts := make([]string, len(r.values))
	for i, v := range r.values {
		texts[i] = v.text
	}
	return texts
}

// isRule reports whether a row is only a line drawn with dashes or their like.
func (r *row) isRule() bool {
	return len(r.label().text) >= 3 &&
		!slices.ContainsFunc(r.values, func(v value) bool { return strings.Trim(v.text, "-=_—+` ") != "" })
}

// isComment reports whether a row is a comment that begins with #, as programs write them.
func (r *row) isComment() bool {
	text := r.label().text
	return strings.HasPrefix(text, "#") && r.label().class == word &&
		(len(text) == 1 || text[1] == '#' || unicode.IsSpace(rune(text[1])))
}

// amount returns the value's number. If it can be read with either decimal mark,
// the point is used unless commaFirst is set.
func (v *value) amount(commaFirst bool) float64 {
	if math.IsNaN(v.number.Point) || commaFirst && !math.IsNaN(v.number.Comma) {
		return v.number.Comma
	}
	return v.number.Point
}
