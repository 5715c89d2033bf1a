package translate

import (
	"math"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
)

// arithmetic is one of + - * / %. Where an integer overflows, SQLite goes on with a real and DuckDB fails.
func arithmetic(a value, operator string, b value) value {
	if a, b = a.asNumber(), b.asNumber(); a.isNull() || b.isNull() {
		return value{}
	}
	switch {
	case operator == "%":
		declineIf(a.form != integers || b.form != integers, "the remainder of a real")
		return integer(sql("(%s %% %s)", a.number, unless(b.number, "0")), b.size)
	case a.form == integers && b.form == integers && operator == "/":
		return integer(sql("(%s // %s)", a.number, unless(b.number, "0")), a.size)
	case a.form == integers && b.form == integers:
		return integer(sql("(%s %s %s)", a.number, operator, b.number), sizeOf(a, operator, b))
	}
	divisor := b.double()
	if operator == "/" {
		divisor = unless(divisor, "0")
	}
	result := fraction(sql("(%s %s %s)", a.double(), operator, divisor), sizeOf(a, operator, b))
	if math.IsInf(a.size+b.size, 0) {
		// An infinity can give NaN, which SQLite turns into NULL.
		result.number = unless(result.number, "CAST('NaN' AS DOUBLE)")
	}
	if a.form == reals || b.form == reals {
		return result
	}
	bothWhole := sql("(%s AND %s)", a.isWhole(), b.isWhole())
	return choose([]string{bothWhole}, []value{arithmetic(a.asInteger(), operator, b.asInteger()), result})
}

// unless is nullif, written out. DuckDB would write it out itself, where maxSQL does not see the doubling.
func unless(number, unwanted string) string {
	return sql("CASE WHEN %s <> %s THEN %[1]s END", number, unwanted)
}

func sizeOf(a value, operator string, b value) float64 {
	switch {
	case math.IsInf(a.size+b.size, 0):
	case operator == "+" || operator == "-":
		return a.size + b.size
	case operator == "*":
		return a.size * b.size
	case b.constant != nil && b.size > 0:
		return a.size / b.size
	}
	return math.Inf(1)
}

func negative(v value) value { return arithmetic(constant(source.IntegerValue(0)), "-", v) }

func absolute(v value) value {
	if v.text != "" {
		v = firstPresent(v.numbers(), v.texts().asReal())
	}
	if v = v.computed(); v.number != "" {
		v.number, v.truth, v.constant = sql("abs(%s)", v.number), "", nil
	}
	return v
}

// wholePart is floor or ceil, which keep a number's type.
func wholePart(function string, v value) value {
	declineIf(v.text != "", function+" of text")
	if v = v.computed(); v.number != "" && v.form != integers {
		v.number, v.size, v.constant = sql("%s(%s)", function, v.number), v.size+1, nil
	}
	return v
}

// round follows SQLite, which rounds the decimal digits of a real's exact value. So 2.675, which is stored as a little
// less, gives 2.67, although multiplying it by 100 gives exactly 267.5.
func round(v value, places int) value {
	if v = v.asReal(); v.isNull() {
		return v
	}
	declineIf(places > duckdb.MaxPlaces, "rounding to many places")
	size := sql("abs(%s)", v.number)
	rounded := sql("trunc(%s + 0.5)", size)
	if places > 0 {
		scale := sql("CAST(%v AS DOUBLE)", math.Pow10(places))
		scaled := sql("(%s * %s)", size, scale)
		// The size is split into two halves of its bits, whose products with the scale are exact. That gives what
		// the multiplication lost. SQLite works with 18 digits, so it may not see the very least of losses.
		spread := sql("(%s * 134217729)", size)
		high := sql("(%s - (%[1]s - %s))", spread, size)
		lost := sql("((%s * %s - %s) + (%s - %[1]s) * %[2]s)", high, scale, scaled, size)
		rounded = sql("CASE WHEN %s - floor(%[1]s) <> 0.5 OR %s >= 0 THEN round(%[1]s) "+
			"WHEN %[2]s < -1e-17 * %[1]s THEN floor(%[1]s) "+
			"WHEN %[1]s IS NOT NULL THEN error('a close rounding') END / %[3]s",
			scaled, lost, scale)
	}
	rounded = failUnless(sql("%s < %v", size, 1e15/math.Pow10(places)), rounded, "rounding a large number")
	result := fraction(sql("(sign(%s) * (%s))", v.number, rounded), min(v.size+1, 1e15))
	result.places = places
	return result
}
