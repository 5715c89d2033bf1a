package engine

import (
	"math"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// maxPlaces is the most decimal places that a number may have and still be treated
// as an exact decimal, such as a person would type.
const maxPlaces = 6

// tally is the state of a sum that rounds its result to the decimal places of its terms. With SQLite's own sum, 0.10 +
// 0.20 differs from 0.30, and someone who reconciles spreadsheets would be shown a false difference.
type tally struct {
	count, reals int64
	whole        int64
	overflowed   bool
	places       int
	all          wide
}

func addToSum(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	addTerm(call{tls, context}, *at[uintptr](argv), 1)
}

func removeFromSum(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	addTerm(call{tls, context}, *at[uintptr](argv), -1)
}

func addTerm(c call, value uintptr, sign int64) {
	t, kind := stateOf[tally](c), lib.Xsqlite3_value_numeric_type(c.tls, value)
	if t == nil || kind == lib.SQLITE_NULL {
		return
	}
	x := lib.Xsqlite3_value_double(c.tls, value)
	t.count, t.all = t.count+sign, t.all.plus(wide{high: float64(sign) * x})
	if kind == lib.SQLITE_INTEGER {
		n := sign * lib.Xsqlite3_value_int64(c.tls, value)
		t.overflowed = t.overflowed || (t.whole+n > t.whole) != (n > 0)
		t.whole += n
		return
	}
	for t.reals += sign; t.places <= maxPlaces && rounded(x, t.places) != x; {
		t.places++
	}
}

func rounded(x float64, places int) float64 {
	scale := math.Pow10(places)
	if math.Abs(x)*scale >= 1<<52 {
		return x
	}
	return math.Round(x*scale) / scale
}

func sumValue(tls *libc.TLS, context uintptr) {
	switch t := stateOf[tally](call{tls, context}); {
	case t == nil || t.count == 0:
	case t.reals == 0 && !t.overflowed:
		lib.Xsqlite3_result_int64(tls, context, t.whole)
	case t.reals == 0 || math.IsNaN(t.all.high):
		call{tls, context}.fail("the values are too large to add up")
	case t.places <= maxPlaces:
		lib.Xsqlite3_result_double(tls, context, rounded(t.all.high, t.places))
	default:
		lib.Xsqlite3_result_double(tls, context, t.all.high)
	}
}
