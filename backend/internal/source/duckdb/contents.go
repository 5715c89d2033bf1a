package duckdb

import (
	"bytes"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/worker"
)

// A Lane holds those of a loaded column's values that are of one type. A column of SQLite may hold values of any
// type, and a column of DuckDB may not. A row has a value in at most one lane, and unused lanes do not exist.
type Lane uint8

// The lanes.
const (
	Integers Lane = iota
	Reals
	// Texts also holds decimals, as their digits.
	Texts
	// Others only marks the rows that have a blob, or text that is not valid UTF-8 or has a NUL in it.
	Others
	LaneCount
)

// Name is what the lane is called in a loaded table, for the column at an index.
func (l Lane) Name(column int) string { return fmt.Sprintf("%c%d", "irto"[l], column) }

// Type is the lane's type in DuckDB.
func (l Lane) Type() string { return [...]string{"BIGINT", "DOUBLE", "VARCHAR", "BIGINT"}[l] }

// MaxPlaces is the most decimal places that Contents tells apart.
const MaxPlaces = 6

// Contents says what holds for every value of a loaded column.
type Contents struct {
	Uses     [LaneCount]bool
	HasNulls bool
	// Size is the largest magnitude of the finite numbers. NotFinite is set if there are others.
	Size      float64
	NotFinite bool
	// Places is how many decimal places the numbers need, or MaxPlaces + 1 if they need more.
	Places int
	// NotASCII is set if some text has other characters, and NotDates if some text fails IsISODate.
	NotASCII, NotDates bool
	// HasTimes is set if some text is longer than a day's ISO date.
	HasTimes bool
	// Scale is the most places that a decimal has. NotDecimals is set if the lane of texts has more than decimals.
	Scale       int
	NotDecimals bool
}

// Add takes in a cell, and returns its lane. That is LaneCount for NULL.
func (c *Contents) Add(cell *worker.Cell) (lane Lane) {
	switch cell.Kind {
	case source.Null:
		c.HasNulls = true
		return LaneCount
	case source.Integer, source.Boolean:
		c.addSize(float64(int64(cell.Number)))
	case source.Real:
		lane = Reals
		c.addReal(math.Float64frombits(cell.Number))
	case source.Decimal:
		_, places, _ := bytes.Cut(cell.Bytes, []byte("."))
		lane, c.Scale = c.addText(cell.Bytes), max(c.Scale, len(places))
	case source.Text:
		lane, c.NotDecimals = c.addText(cell.Bytes), true
	default:
		lane = Others
	}
	c.Uses[lane] = true
	return lane
}

func (c *Contents) addSize(x float64) {
	if size := math.Abs(x); size > c.Size {
		c.Size = size
	}
}

func (c *Contents) addReal(x float64) {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		c.NotFinite = true
		return
	}
	c.addSize(x)
	for c.Places <= MaxPlaces {
		if scale := math.Pow10(c.Places); math.Round(x*scale)/scale == x {
			return
		}
		c.Places++
	}
}

func (c *Contents) addText(text []byte) Lane {
	for _, b := range text {
		if b == 0 || b >= utf8.RuneSelf {
			if bytes.IndexByte(text, 0) >= 0 || !utf8.Valid(text) {
				return Others
			}
			c.NotASCII = true
			break
		}
	}
	c.NotDates, c.HasTimes = c.NotDates || !IsISODate(text), c.HasTimes || len(text) > len(time.DateOnly)
	return Texts
}

// IsISODate reports whether text is a real day from the year 1000 on, as YYYY-MM-DD. After a space or a T it may
// have a time as HH:MM or HH:MM:SS, and after the seconds a fraction and a Z.
func IsISODate(text []byte) bool {
	const form, dayEnd, minuteEnd = "0000-00-00 00:00:00", 10, 16
	if len(text) > len(form) {
		fraction, hasPoint := bytes.CutPrefix(bytes.TrimSuffix(text[len(form):], []byte("Z")), []byte("."))
		if hasPoint != (len(fraction) > 0) || len(fraction) > 9 || len(bytes.Trim(fraction, "0123456789")) > 0 {
			return false
		}
		text = text[:len(form)]
	}
	if len(text) != dayEnd && len(text) != minuteEnd && len(text) != len(form) {
		return false
	}
	var parts [6]int
	for at, i := 0, 0; i < len(text); i++ {
		switch b := text[i]; {
		case form[i] == '0' && '0' <= b && b <= '9':
			parts[at] = 10*parts[at] + int(b-'0')
		case form[i] != '0' && b == form[i], i == dayEnd && b == 'T':
			at++
		default:
			return false
		}
	}
	year, month, day := parts[0], parts[1], parts[2]
	return year >= 1000 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || day <= daysIn(year, month)) &&
		parts[3] < 24 && parts[4] < 60 && parts[5] < 60
}

func daysIn(year, month int) int {
	return time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}
