package chart

import (
	"slices"
	"strings"
)

const maxSeries = 6

// layout is a result arranged along one axis, before it becomes a particular kind of chart.
type layout struct {
	Chart
	data Data
	axis dimension
	// pivoted is set if the series are groups of one measure, and not different measures.
	pivoted bool
}

// layOut arranges the result along an axis. It returns nil unless each row gets a place of its own.
func (d Data) layOut() *layout {
	dimensions, measures := d.dimensions(), d.measures()
	if len(measures) == 0 || len(dimensions) == 0 {
		return nil
	}
	l := &layout{Chart: Chart{Series: slices.Clone(measures)}, data: d}
	if _, wereNamed := d.picked(true); !wereNamed || len(measures) > maxSeries {
		l.Series = onOneScale(l.Series, dimensions[0].runsInOrder())
	}
	if len(l.Series) < len(measures) {
		l.note("Shows %s. The other figures are in the table.", strings.ToLower(l.Series[0].Name))
	}
	l.dropUndated(dimensions)
	if _, wereNamed := d.picked(false); wereNamed && l.adds() && d.allAtHand() {
		l.regroup(dimensions, alike(dimensions))
	}
	if !l.arrange(dimensions) {
		return nil
	}
	l.Axis, l.Labels = l.axis.title, l.axis.labels
	// Unless a query ranks them, periods may come in any order, such as that of their names.
	if l.axis.ordered && !l.runsInOrder() && (d.Unsorted || !slices.ContainsFunc(measures, isRanked)) {
		l.inTimeOrder()
	}
	if l.missingIsEmpty() {
		l.fillPeriods()
	}
	return l
}

func (d Data) dimensions() (dimensions []dimension) {
	columns, wereNamed := d.picked(false)
	for _, i := range columns {
		dimensions = append(dimensions, newDimension(d.Columns[i], cells(d.Page.Rows, i), d.Groupings[i]))
	}
	dimensions = joinWithYear(dimensions)
	// A column with only one value cannot tell rows apart, and a name is a better label than an ID.
	dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return len(distinct(d.labels)) < 2 })
	if !wereNamed && slices.ContainsFunc(dimensions, func(d dimension) bool { return !d.isID && !d.ordered }) {
		dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return d.isID })
	}
	return dimensions
}

// alike lists the rows that have the same labels.
func alike(dimensions []dimension) (rows [][]int) {
	found := map[string]int{}
	for row := range dimensions[0].labels {
		key := ""
		for _, d := range dimensions {
			key += d.labels[row] + "\x00"
		}
		if _, known := found[key]; !known {
			found[key], rows = len(rows), append(rows, nil)
		}
		rows[found[key]] = append(rows[found[key]], row)
	}
	return rows
}

// regroup makes one row of each list of rows, before they have an axis.
func (l *layout) regroup(dimensions []dimension, rows [][]int) {
	for i, d := range dimensions {
		dimensions[i].labels = nil
		for _, members := range rows {
			dimensions[i].labels = append(dimensions[i].labels, d.labels[members[0]])
		}
	}
	for i, series := range l.Series {
		l.Series[i] = series.gathered(rows)
	}
}

// arrange finds the axis, spreading the rows over several series where two dimensions form a grid.
func (l *layout) arrange(dimensions []dimension) bool {
	if len(dimensions) == 2 && len(l.Series) == 1 {
		axis, group := dimensions[0], dimensions[1]
		if _, wereNamed := l.data.picked(false); !wereNamed && group.ordered && !axis.ordered &&
			(len(distinct(axis.labels)) <= maxSeries || len(distinct(group.labels)) > maxSeries) {
			axis, group = group, axis
		}
		if l.pivot(axis, group) {
			return true
		}
	}
	// A wide result is a list of records, and a chart of one of its fields would be arbitrary.
	if len(dimensions) > 3 {
		return false
	}
	if len(dimensions) > 1 &&
		slices.ContainsFunc(dimensions, func(d dimension) bool { return !d.ordered && isUnique(d.labels) }) {
		dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return d.ordered })
	}
	l.axis = dimensions[0]
	if len(dimensions) > 1 && (!isUnique(l.axis.labels) || strings.EqualFold(l.axis.title, "first name")) {
		second := dimensions[1]
		l.axis = dimension{
			title: l.axis.title + " and " + strings.ToLower(second.title), labels: slices.Clone(l.axis.labels),
		}
		for row := range l.axis.labels {
			l.axis.labels[row] += " " + second.labels[row]
		}
	}
	return isUnique(l.axis.labels)
}

// adds reports whether the chart's values may be added up.
func (l *layout) adds() bool {
	return !slices.ContainsFunc(l.Series, func(s Series) bool { return !l.data.Columns[s.Column].Adds })
}

// stacks reports whether the series may be drawn on top of each other. A subset may not stand on its whole.
func (l *layout) stacks() bool {
	for i, series := range l.Series {
		for _, below := range l.Series[:i] {
			if !l.pivoted && !l.data.Stacks(below.Column, series.Column) {
				return false
			}
		}
	}
	return l.adds()
}

// gather rebuilds the axis, with one new place for each list of old places. A list
// of several is summed, and labelled "Other".
func (l *layout) gather(places [][]int) {
	var labels []string
	for _, from := range places {
		if labels = append(labels, l.Labels[from[0]]); len(from) > 1 {
			labels[len(labels)-1] = others(len(from))
		}
	}
	l.Labels = labels
	for i, series := range l.Series {
		l.Series[i] = series.gathered(places)
	}
}

func each(order []int) [][]int { return slices.Collect(slices.Chunk(order, 1)) }

func (l *layout) inTimeOrder() {
	compare := periodOrder(l.Labels)
	l.gather(each(slices.SortedFunc(slices.Values(indices(len(l.Labels))), func(a, b int) int {
		return compare(l.Labels[a], l.Labels[b])
	})))
}
