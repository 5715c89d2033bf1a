package engine

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

type (
	rowFunc    = func(tls *libc.TLS, context uintptr, count int32, arguments uintptr)
	resultFunc = func(tls *libc.TLS, context uintptr)
)

// aggregate is a function over many rows, which also works over a window.
type aggregate struct {
	add, remove  rowFunc
	value, final resultFunc
}

// A variant is a set of flags that tells apart the functions which share an aggregate.
type variant uintptr

const (
	// inPercent means that a percentile's position runs from 0 to 100, and not from 0 to 1.
	inPercent variant = 1 << iota
	// discrete means that the result is one of the values, and never between two.
	discrete
	// ofPopulation means that the rows are the whole population, and not a sample.
	ofPopulation
	squareRoot
)

// addFunctions adds the SQL functions that models know from other databases, and that this build of SQLite lacks.
func (c *conn) addFunctions() error {
	percentile := aggregate{addToPercentile, removeFromPercentile, percentileValue, percentileFinal}
	spread := aggregate{addToSpread, removeFromSpread, spreadValue, spreadValue}
	// Innocuous functions may be used by the file's views too.
	const flags = lib.SQLITE_UTF8 | lib.SQLITE_DETERMINISTIC | lib.SQLITE_INNOCUOUS

	type function struct {
		name      string
		arguments int32
		aggregate
		variant
	}
	functions := []function{
		{"median", 1, percentile, 0},
		{"percentile", 2, percentile, inPercent},
		{"percentile_cont", 2, percentile, 0},
		{"percentile_disc", 2, percentile, discrete},
		{"variance", 1, spread, 0},
		{"var_samp", 1, spread, 0},
		{"var_pop", 1, spread, ofPopulation},
		{"stddev", 1, spread, squareRoot},
		{"stdev", 1, spread, squareRoot},
		{"stddev_samp", 1, spread, squareRoot},
		{"stddev_pop", 1, spread, squareRoot | ofPopulation},
	}
	if c.imported != "" {
		functions = append(functions, function{"sum", 1, aggregate{addToSum, removeFromSum, sumValue, sumValue}, 0})
	}
	for _, f := range functions {
		name, pop := pushString(c.tls, f.name)
		code := lib.Xsqlite3_create_window_function(c.tls, c.db, name, f.arguments, flags, uintptr(f.variant),
			callback(f.add), callback(f.final), callback(f.value), callback(f.remove), 0)
		pop()
		if err := c.check(code); err != nil {
			return err
		}
	}
	scalar := func(title string, arguments int32, function uintptr) error {
		name, pop := pushString(c.tls, title)
		defer pop()
		return c.check(lib.Xsqlite3_create_function_v2(c.tls, c.db, name, arguments, flags, 0, function, 0, 0, 0))
	}
	return cmp.Or(scalar("regexp", 2, callback(matchRegexp)), scalar("loose_key", 1, callback(looseKey)))
}

// call is one call of a function by SQLite.
type call struct {
	tls     *libc.TLS
	context uintptr
}

func (c call) is(flag variant) bool {
	return variant(lib.Xsqlite3_user_data(c.tls, c.context))&flag != 0
}

func (c call) fail(format string, args ...any) {
	message, pop := pushString(c.tls, fmt.Sprintf(format, args...))
	defer pop()
	lib.Xsqlite3_result_error(c.tls, c.context, message, -1)
}

func (c call) outOfMemory() { lib.Xsqlite3_result_error_nomem(c.tls, c.context) }

// number reads a number, or text that spells one. It reports false for NULL. For any other value it reports
// false and fails the query, since counting that value as 0 would give a wrong figure.
func (c call) number(value uintptr) (float64, bool) {
	switch lib.Xsqlite3_value_numeric_type(c.tls, value) {
	case lib.SQLITE_NULL:
		return 0, false
	case lib.SQLITE_INTEGER, lib.SQLITE_FLOAT:
		if x := lib.Xsqlite3_value_double(c.tls, value); !math.IsInf(x, 0) {
			return x, true
		}
	}
	c.fail("median, percentile, stddev and variance need finite numbers, and one value is not; filter such values out")
	return 0, false
}

// stateOf returns an aggregate's state for the current group, zeroed at first, or nil if memory ran out. The
// state lives in SQLite's heap, where it counts towards the cap, so T must hold no Go pointer.
func stateOf[T any](c call) *T {
	var state T
	address := lib.Xsqlite3_aggregate_context(c.tls, c.context, int32(unsafe.Sizeof(state)))
	if address == 0 {
		c.outOfMemory()
	}
	return at[T](address)
}
