package source

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// Kind is the type of one cell.
type Kind uint8

// The kinds of cell.
const (
	Null Kind = iota
	Integer
	Real
	Text
	Blob
)

var kindNames = [...]string{"null", "integer", "real", "text", "blob"}

func (k Kind) String() string { return kindNames[k] }

// Value is one cell, from the engine to the screen, the terminal and the model.
// Text is always valid UTF-8 and exact: a number's digits, a date as it was
// stored, a blob's length in bytes. The zero Value is NULL.
type Value struct {
	Kind Kind
	Text string
}

// IntegerValue keeps all 64 bits.
func IntegerValue(n int64) Value { return Value{Integer, strconv.FormatInt(n, 10)} }

// RealValue keeps the shortest digits that read back as f, or "Infinity", "-Infinity" or "NaN".
func RealValue(f float64) Value {
	size := math.Abs(f)
	switch {
	case math.IsInf(f, 0):
		return Value{Real, strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+") + "inity"}
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return Value{Real, strconv.FormatFloat(f, 'e', -1, 64)}
	}
	return Value{Real, strconv.FormatFloat(f, 'f', -1, 64)}
}

// TextValue replaces invalid UTF-8 with U+FFFD.
func TextValue(s string) Value { return Value{Text, strings.ToValidUTF8(s, "\uFFFD")} }

// BlobValue stands for a blob, whose bytes never leave the engine.
func BlobValue(size int) Value { return Value{Blob, strconv.Itoa(size)} }

// Float returns a finite number's value, which is rounded for integers past 2^53.
func (v Value) Float() (float64, bool) {
	if v.Kind != Integer && v.Kind != Real {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	return f, err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
}

// String is the value for reading. Reals are cut to 13 digits, which hides the
// noise that adding binary fractions leaves (2328.600000000004).
func (v Value) String() string {
	switch v.Kind {
	case Null:
		return "NULL"
	case Blob:
		return "<" + v.Text + " bytes>"
	case Real:
		if f, ok := v.Float(); ok && math.Abs(f) < 1e11 {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 13, 64), 64)
			return RealValue(rounded).Text
		}
	}
	return v.Text
}

// MarshalJSON gives the form that scripts read: null, a number with its exact
// digits, a string (also for Infinity and NaN) or {"bytes": n}.
func (v Value) MarshalJSON() ([]byte, error) {
	if _, finite := v.Float(); finite {
		return []byte(v.Text), nil
	}
	switch v.Kind {
	case Null:
		return []byte("null"), nil
	case Blob:
		return []byte(`{"bytes":` + v.Text + `}`), nil
	}
	return json.Marshal(v.Text)
}
