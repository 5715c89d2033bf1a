package chart

import (
	"math"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

const (
	// minCloud is the fewest rows for which Choose picks a histogram or a scatter chart.
	minCloud   = 20
	minBinned  = 8
	minPoints  = 3
	targetBins = 20
)

func (d Data) scatter() *Chart {
	measures := d.measures()
	if len(measures) < 2 || len(d.Page.Rows) < minPoints {
		return nil
	}
	c := &Chart{Kind: Scatter, Series: measures[:2], Labels: make([]string, len(d.Page.Rows))}
	if named := slices.IndexFunc(d.Columns, func(column Column) bool { return column.Role == Text }); named >= 0 {
		c.Labels = newDimension(d.Columns[named], cells(d.Page.Rows, named), nil).labels
	}
	if !d.allAtHand() {
		c.note("The first %s of %s.", words.Number(len(d.Page.Rows)), d.size())
	}
	return c
}

// histogram shows how the values of the last measure are distributed over all rows, in bars of a round width.
func (d Data) histogram() *Chart {
	measures := d.measures()
	if len(measures) == 0 || d.Page.Total < minBinned {
		return nil
	}
	measure := measures[len(measures)-1]
	values := d.Numbers(measure.Column)
	if len(values) < minBinned {
		return nil
	}
	low, high := slices.Min(values), slices.Max(values)
	width := RoundStep((high - low) / min(math.Ceil(math.Sqrt(float64(len(values)))), targetBins))
	if !slices.ContainsFunc(values, func(f float64) bool { return f != math.Trunc(f) }) {
		width = max(width, 1)
	}
	if high == low || !(width > max(-low, high)*1e-9) || math.IsInf(width, 0) {
		return nil
	}
	// The small addition keeps 0.3, which as a float is just under three times 0.1, in the bar that starts at 0.3.
	bin := func(f float64) int { return int(math.Floor(f/width + 1e-9)) }
	counts := make([]int64, bin(high)-bin(low)+1)
	for _, f := range values {
		counts[bin(f)-bin(low)]++
	}
	c, bars := &Chart{Kind: Histogram, Axis: measure.Name}, Series{Name: "Rows", Column: measure.Column}
	for i := range len(counts) + 1 {
		c.Edges = append(c.Edges, source.RealValue(float64(bin(low)+i)*width))
	}
	for _, count := range counts {
		bars.Values, bars.Rows = append(bars.Values, source.IntegerValue(count)), append(bars.Rows, -1)
	}
	if c.Series = []Series{bars}; !d.Page.Whole() {
		c.note("Only the first %s are counted.", words.Count(d.Page.Total, "row"))
	}
	if missing := d.Page.Total - len(values); missing > 0 {
		c.note("Leaves out %s with no number.", words.Count(missing, "row"))
	}
	return c
}

// RoundStep rounds a width up to 1, 2 or 5 times a power of ten.
func RoundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, step := range []float64{1, 2, 5} {
		if step*power >= least {
			return step * power
		}
	}
	return 10 * power
}
