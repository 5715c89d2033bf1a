package sheet

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/base/words"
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
	// isDuration is set for a word such as 7:30, whose hours are in number.
	isDuration bool
	number     cell.Number
	date       cell.Date
}

func (v *value) isTyped() bool { return v.class >= number }

func (v *value) isAmount() bool { return v.class == number || v.isDuration }

// tidy trims a cell. It also unwraps ="007", which programs write to keep Excel from dropping leading zeros.
func tidy(text string) string {
	if text == "" || isPlain(text[0]) && isPlain(text[len(text)-1]) {
		return text
	}
	if text = strings.TrimSpace(text); strings.HasSuffix(text, "\x00") {
		// Some programs pad cells to a fixed width with NUL characters.
		text = strings.TrimRight(text, "\x00 ")
	}
	if len(text) >= 3 && text[0] == '=' && text[1] == '"' && strings.IndexByte(text[2:], '"') == len(text)-3 {
		return text[2 : len(text)-1]
	}
	return text
}

func isPlain(b byte) bool { return '"' < b && b <= 'z' }

func (v *value) read(raw string, exact bool) {
	v.text = tidy(raw)
	v.padded, v.isDuration = len(v.text) < len(raw), false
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
		v.number.Point, v.isDuration = cell.ParseDuration(v.text)
		v.number.Comma = v.number.Point
	}
}

// row is a record whose cells have been classified. Blank cells at its end are dropped.
type row struct {
	line   int
	values []value
	// width counts the cells that were written, blank or not, and filled those that hold something.
	width, filled int
	afterGap      bool
	style         records.Style
	// chosen is what the user has said of the row, if anything.
	chosen Use
	// leads is set if the row holds the sums of the more deeply indented rows below it.
	leads bool
}

func (r *row) read(record records.Record) {
	*r = row{line: record.Line, width: len(record.Cells), style: record.Style, values: r.values}
	r.values, r.style.Sums = slices.Grow(r.values[:0], r.width)[:r.width], slices.Clone(r.style.Sums)
	for i, text := range record.Cells {
		r.values[i].read(text, record.Exact != nil && record.Exact[i])
	}
	if r.trim(); r.filled > 0 && r.values[0].padded {
		r.style.Indent += len(record.Cells[0]) - len(strings.TrimLeftFunc(record.Cells[0], unicode.IsSpace))
	}
}

func (r *row) trim() {
	end := 0
	for i := range r.values {
		if r.values[i].class != blank {
			r.filled, end = r.filled+1, i+1
		}
	}
	r.values = r.values[:end]
}

// part returns the row as it is between two columns, both included. It shares the row's values.
func (r row) part(left, right int) row {
	part := row{line: r.line, afterGap: r.afterGap, style: r.style, width: max(min(r.width, right+1)-left, 0)}
	part.values, part.style.Sums = r.values[min(left, len(r.values)):min(right+1, len(r.values))], nil
	for _, column := range r.style.Sums {
		if left <= column && column <= right {
			part.style.Sums = append(part.style.Sums, column-left)
		}
	}
	if r.labelColumn() < left {
		part.style.Bold, part.style.Indent = false, 0
	}
	part.trim()
	return part
}

// level is lower for a row that stands out from the others, by its place in an outline, its indent or its weight.
func (r *row) level() int { return r.style.Outline<<10 + r.style.Indent<<1 + one(!r.style.Bold) }

// words counts the cells that hold a label, and amounts those that hold a figure other than zero.
func (r *row) words() (count int) {
	for i := range r.values {
		count += one(r.values[i].class == word && !r.values[i].isDuration || r.values[i].class == date)
	}
	return count
}

func (r *row) amounts() (count int) {
	for i := range r.values {
		count += one(r.values[i].isAmount() && r.values[i].amount(false) != 0)
	}
	return count
}

// isLone reports whether a row holds one piece of text and nothing else.
func (r *row) isLone() bool { return r.filled == 1 && r.label().class == word }

func (r *row) summary() string {
	return strings.Join(slices.DeleteFunc(r.texts(), func(text string) bool { return text == "" }), ", ")
}

// mark is what a row is known by in next month's file: its text, without the figures.
func (r *row) mark() string {
	var labels []string
	for _, v := range r.values {
		if v.class >= word && (!v.isAmount() || r.words() == 0) {
			labels = append(labels, v.text)
		}
	}
	return strings.Clone(words.Clip(strings.Join(labels, ", "), 2*exampleRunes))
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
func (r *row) label() *value { return r.at(r.labelColumn()) }

func (r *row) labelColumn() (column int) {
	for column < len(r.values) && r.values[column].class == blank {
		column++
	}
	return column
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
	return !r.label().isTyped() && len(r.label().text) >= 3 &&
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
