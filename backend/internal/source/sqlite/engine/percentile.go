package engine

import (
	"math"
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// sample holds a group's values in SQLite's heap.
type sample struct {
	address         uintptr
	count, capacity int
	// sorted is set when the first result is computed. The values are kept in order from
	// then on, because a window asks for a result at every row.
	sorted   bool
	fraction float64
}

func (s *sample) values() []float64 { return view[float64](s.address, s.count) }

func (s *sample) sortedValues() []float64 {
	if !s.sorted {
		slices.Sort(s.values())
		s.sorted = true
	}
	return s.values()
}

// add inserts a value. It reports false if memory ran out.
func (s *sample) add(tls *libc.TLS, x float64) bool {
	if s.count == s.capacity {
		const valueSize = 8
		capacity := s.capacity + s.capacity/2 + 16
		address := lib.Xsqlite3_realloc64(tls, s.address, uint64(capacity)*valueSize)
		if address == 0 {
			return false
		}
		s.address, s.capacity = address, capacity
	}
	i := s.count
	if s.sorted {
		i, _ = slices.BinarySearch(s.values(), x)
	}
	s.count++
	values := s.values()
	copy(values[i+1:], values[i:])
	values[i] = x
	return true
}

func addToPercentile(tls *libc.TLS, context uintptr, count int32, argv uintptr) {
	c, arguments := call{tls, context}, view[uintptr](argv, int(count))
	fraction, ok := c.fraction(arguments)
	if !ok {
		return
	}
	x, ok := c.number(arguments[0])
	s := stateOf[sample](c)
	switch {
	case !ok || s == nil:
	case s.count > 0 && s.fraction != fraction:
		c.fail("the second argument of a percentile must be the same for every row")
	case !s.add(tls, x):
		c.outOfMemory()
	default:
		s.fraction = fraction
	}
}

// fraction reads the position that is asked for, from 0 to 1, or fails the query.
func (c call) fraction(arguments []uintptr) (float64, bool) {
	if len(arguments) == 1 {
		return 0.5, true
	}
	position, ok := c.number(arguments[1])
	switch percent := c.is(inPercent); {
	case !percent && ok && 0 <= position && position <= 1:
		return position, true
	case !percent:
		c.fail("the second argument of percentile_cont and percentile_disc must be from 0 to 1")
	case ok && (position == 0 || 1 <= position && position <= 100):
		return position / 100, true
	default:
		// percentile(x, 0.9) nearly always means the 90th, and would silently give the 0.9th.
		c.fail("the second argument of percentile must be 0, or from 1 to 100; " +
			"for a fraction such as 0.9 use percentile_cont")
	}
	return 0, false
}

func removeFromPercentile(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	c := call{tls, context}
	x, ok := c.number(*at[uintptr](argv))
	s := stateOf[sample](c)
	if !ok || s == nil {
		return
	}
	values := s.sortedValues()
	if i, found := slices.BinarySearch(values, x); found {
		copy(values[i:], values[i+1:])
		s.count--
	}
}

func percentileValue(tls *libc.TLS, context uintptr) {
	c := call{tls, context}
	s := stateOf[sample](c)
	if s == nil || s.count == 0 {
		return
	}
	pick := interpolate
	if c.is(discrete) {
		pick = firstToReach
	}
	lib.Xsqlite3_result_double(tls, context, pick(s.sortedValues(), s.fraction))
}

func percentileFinal(tls *libc.TLS, context uintptr) {
	percentileValue(tls, context)
	if s := stateOf[sample](call{tls, context}); s != nil {
		lib.Xsqlite3_free(tls, s.address)
	}
}

func interpolate(sorted []float64, fraction float64) float64 {
	whole, part := math.Modf(fraction * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if part == 0 {
		return below
	}
	return below + part*(sorted[int(whole)+1]-below)
}

// firstToReach computes standard SQL's discrete percentile: the least value such
// that the given fraction of all values is at or below it.
func firstToReach(sorted []float64, fraction float64) float64 {
	// In floating point 0.07 * 100 is a little over 7, and must not be rounded up to 8.
	const rounding = 1 - 1e-15
	rank := int(math.Ceil(fraction * float64(len(sorted)) * rounding))
	return sorted[max(rank, 1)-1]
}
