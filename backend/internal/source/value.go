package source

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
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
	// Decimal is a fraction whose every digit counts. A Real's last digits may be noise.
	Decimal
	Boolean
)

var kindNames = [...]string{"null", "integer", "real", "text", "blob", "decimal", "boolean"}

func (k Kind) String() string { return kindNames[k] }

// KindNamed is the reverse of String. It gives Null for an unknown name.
func KindNamed(name string) Kind { return Kind(max(slices.Index(kindNames[:], name), 0)) }

// IsKnown reports whether k is one of the kinds.
func (k Kind) IsKnown() bool { return int(k) < len(kindNames) }

// IsNumber reports whether k is Integer, Real or Decimal.
func (k Kind) IsNumber() bool { return k == Integer || k.IsFraction() }

// IsFraction reports whether k is Real or Decimal.
func (k Kind) IsFraction() bool { return k == Real || k == Decimal }

// Value is one cell, from the engine to the screen, the terminal and the model.
// Text is always valid UTF-8 and exact: a number's digits, a date as it was
// stored, a blob's length in bytes. The zero Value is NULL.
type Value struct {
	Kind Kind
	Text string
}

// IntegerValue makes an Integer that keeps all 64 bits.
func IntegerValue(n int64) Value { return Value{Integer, strconv.FormatInt(n, 10)} }

// RealValue makes a Real. Its text is the shortest that parses back to f, or "Infinity", "-Infinity" or "NaN".
func RealValue(f float64) Value {
	size := math.Abs(f)
	switch {
	case f == 0:
		// A negative zero is equal to zero, and would only puzzle a reader.
		return Value{Real, "0"}
	case math.IsInf(f, 0):
		return Value{Real, strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+") + "inity"}
	case size < 1e-6 || size >= 1e21:
		return Value{Real, strconv.FormatFloat(f, 'e', -1, 64)}
	}
	return Value{Real, strconv.FormatFloat(f, 'f', -1, 64)}
}

// ExactValue reads the digits that an engine gives for a whole or decimal number.
// Anything else, such as NaN, is read by ApproximateValue.
func ExactValue(digits string) Value {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
	if digits == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return ApproximateValue(digits)
	}
	// JSON allows neither .5 nor 007.
	digits = digits[:strings.Count(digits[:1], "-")] + cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if !hasPoint || fraction == "" {
		return Value{Integer, digits}
	}
	return Value{Decimal, digits + "." + fraction}
}

// ApproximateValue reads the text that an engine gives for a floating-point number.
func ApproximateValue(text string) Value {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return TextValue(text)
	}
	return RealValue(f)
}

// BooleanValue makes a Boolean, whose text is "true" or "false".
func BooleanValue(b bool) Value { return Value{Boolean, strconv.FormatBool(b)} }

// TextValue makes a Text, replacing invalid UTF-8 with U+FFFD.
func TextValue(s string) Value { return Value{Text, strings.ToValidUTF8(s, "\uFFFD")} }

// BlobValue makes a Blob, which records only its size. A blob's bytes never leave the engine.
func BlobValue(size int) Value { return Value{Blob, strconv.Itoa(size)} }

// Float returns a finite number's value, which is rounded for integers past 2^53.
func (v Value) Float() (float64, bool) {
	if !v.Kind.IsNumber() {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	return f, err == nil && !math.IsInf(f, 0) && !math.IsNaN(f)
}

// String formats the value for a person to read. Reals are cut to 13 digits, which hides
// the noise that adding binary fractions leaves (2328.600000000004).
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
// digits, a boolean, a string (also for Infinity and NaN) or {"bytes": n}.
func (v Value) MarshalJSON() ([]byte, error) {
	if _, finite := v.Float(); finite || v.Kind == Boolean {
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
