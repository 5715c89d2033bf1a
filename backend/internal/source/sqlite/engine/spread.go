package engine

import (
	"math"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// moments are the sums behind a variance. They have twice a float's precision, so that
// large, close values do not cancel out, and a window can take a value out again.
type moments struct {
	count        float64
	sum, squares wide
}

func addToSpread(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	weigh(call{tls, context}, *at[uintptr](argv), 1)
}

func removeFromSpread(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	weigh(call{tls, context}, *at[uintptr](argv), -1)
}

func weigh(c call, value uintptr, weight float64) {
	x, ok := c.number(value)
	if m := stateOf[moments](c); ok && m != nil {
		m.count += weight
		m.sum = m.sum.plus(wide{high: weight * x})
		m.squares = m.squares.plus(wide{high: weight * x}.times(wide{high: x}))
	}
}

func spreadValue(tls *libc.TLS, context uintptr) {
	c := call{tls, context}
	m := stateOf[moments](c)
	if m == nil {
		return
	}
	divisor := m.count - 1
	if c.is(ofPopulation) {
		divisor = m.count
	}
	if divisor <= 0 {
		return
	}
	scaled := m.squares.times(wide{high: m.count})
	difference := scaled.plus(m.sum.times(wide{-m.sum.high, -m.sum.low})).high
	// A difference this small is only rounding error, and equal values must have a spread of exactly zero.
	if difference < scaled.high*m.count*0x1p-104 {
		difference = 0
	}
	result := difference / (m.count * divisor)
	if math.IsNaN(result) {
		c.fail("the values are too large for stddev or variance")
		return
	}
	if c.is(squareRoot) {
		result = math.Sqrt(result)
	}
	lib.Xsqlite3_result_double(tls, context, result)
}

// wide is a number with twice a float's precision: high + low, where low is the part that was lost in rounding high.
type wide struct{ high, low float64 }

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	// The conversion keeps the compiler from fusing this product into a later sum.
	product := float64(a.high * b.high)
	return exactSum(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}
