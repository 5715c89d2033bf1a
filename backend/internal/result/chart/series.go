package chart

import (
	"math"
	"slices"
	"strconv"

	"sqlqueryagent/backend/internal/source"
)

// Series holds one value for each label of a chart. A NULL is a gap.
type Series struct {
	Name   string
	Values []source.Value
	// Column and Rows say where each value stands in the result. A row is -1 for a gap or a sum of several.
	Column int
	Rows   []int
	// Summed holds the rows of each such sum, by its place.
	Summed map[int][]int
	// Fraction is that of the column.
	Fraction bool
}

func (d Data) series(column int) Series {
	about := d.Columns[column]
	return Series{
		Name: about.Title, Values: cells(d.Page.Rows, column), Column: column, Rows: indices(len(d.Page.Rows)),
		Fraction: about.Fraction,
	}
}

func (s Series) rowsAt(place int) []int {
	if s.Rows[place] >= 0 {
		return []int{s.Rows[place]}
	}
	return s.Summed[place]
}

func indices(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// gathered returns a series with one value for each list of places: a gap for an empty list, and otherwise the sum.
func (s Series) gathered(places [][]int) Series {
	next := Series{Name: s.Name, Column: s.Column, Fraction: s.Fraction, Summed: map[int][]int{}}
	for place, from := range places {
		value, row := source.Value{}, -1
		var rows []int
		for _, i := range from {
			value, rows = plus(value, s.Values[i]), append(rows, s.rowsAt(i)...)
		}
		if len(rows) == 1 {
			row = rows[0]
		} else if len(rows) > 1 {
			next.Summed[place] = rows
		}
		next.Values, next.Rows = append(next.Values, value), append(next.Rows, row)
	}
	return next
}

func plus(a, b source.Value) source.Value {
	x, _ := a.Float()
	y, _ := b.Float()
	switch {
	case a.Kind == source.Null:
		return b
	case b.Kind == source.Null:
		return a
	case a.Kind == source.Integer && b.Kind == source.Integer && math.Abs(x+y) < 1<<62:
		m, _ := strconv.ParseInt(a.Text, 10, 64)
		n, _ := strconv.ParseInt(b.Text, 10, 64)
		return source.IntegerValue(m + n)
	}
	return source.RealValue(x + y)
}

func numbers(values []source.Value) (all []float64) {
	for _, value := range values {
		if f, ok := value.Float(); ok {
			all = append(all, f)
		}
	}
	return all
}

func (s Series) size(at int) float64 {
	f, _ := s.Values[at].Float()
	return math.Abs(f)
}

func peak(s Series) (largest float64) {
	for _, f := range numbers(s.Values) {
		largest = max(largest, math.Abs(f))
	}
	return largest
}

func isRanked(s Series) bool {
	all := numbers(s.Values)
	if len(all) < 2 || all[0] == all[len(all)-1] {
		return false
	}
	ascending := slices.IsSorted(all)
	slices.Reverse(all)
	return ascending || slices.IsSorted(all)
}

// onOneScale returns all of the measures if they can share an axis, and otherwise only the leading one. Over time
// that is the first. Elsewhere it is the measure by which the rows are ranked, or else the last.
func onOneScale(measures []Series, overTime bool) []Series {
	lead := measures[len(measures)-1]
	if overTime {
		lead = measures[0]
	} else if i := slices.IndexFunc(measures, isRanked); i >= 0 {
		lead = measures[i]
	}
	kept := slices.DeleteFunc(slices.Clone(measures), func(s Series) bool {
		return peak(s) > 10*peak(lead) || peak(lead) > 10*peak(s)
	})
	if len(kept) < len(measures) || len(kept) > maxSeries {
		return []Series{lead}
	}
	return kept
}
