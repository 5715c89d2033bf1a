// Package chart chooses a chart from the shape of a result, with no model call.
// Where no chart would be honest, it chooses none.
package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// MaxRows is how many rows Choose can use.
const MaxRows = 5000

const (
	maxFigures = 4
	maxBars    = 30
	maxSeries  = 6
)

// Kind is a type of chart.
type Kind string

// The kinds.
const (
	Figure Kind = "figure"
	Bar    Kind = "bar"
	Line   Kind = "line"
)

// Chart is all that is needed to draw one.
type Chart struct {
	Kind   Kind
	Axis   string
	Labels []string
	// Times holds each label's instant, in Unix milliseconds, when Grain is set.
	Times  []int64
	Grain  Grain
	Series []Series
	// Note says what the chart leaves out.
	Note string
}

// Series is one value for each label. A NULL is a gap.
type Series struct {
	Name   string
	Values []source.Value
}

// Choose returns the chart for a result's first rows, or nil.
func Choose(columns []Column, page result.Page) *Chart {
	dimensions, measures := split(columns, page.Rows)
	switch {
	case len(measures) == 0:
		return nil
	case page.Total == 1 && page.Whole():
		if len(measures) > maxFigures {
			return nil
		}
		return &Chart{Kind: Figure, Series: measures}
	case len(dimensions) == 0:
		return nil
	}

	series := onOneScale(measures)
	chart := &Chart{Series: series}
	if len(series) < len(measures) {
		chart.Note = fmt.Sprintf("Shows %s. The other figures are in the table.", strings.ToLower(series[0].Name))
	}
	axis, ok := chart.arrange(dimensions)
	if !ok {
		return nil
	}
	chart.Axis, chart.Labels = axis.title, axis.labels
	if axis.ordered && len(axis.labels) > 2 && direction(axis.labels) != 0 {
		return chart.asLine(axis, page)
	}
	return chart.asBars(page)
}

func split(columns []Column, rows [][]source.Value) (dimensions []dimension, measures []Series) {
	for i, column := range columns {
		values := cells(rows, i)
		// In "rating, count" the first of two numbers is what was grouped by.
		groups := i == 0 && len(columns) == 2 && columns[1].Role == Measure && len(rows) > 1 &&
			!slices.ContainsFunc(values, func(v source.Value) bool { return v.Kind != source.Integer })
		if column.Role == Measure && !groups {
			measures = append(measures, Series{column.Title, values})
		} else {
			dimensions = append(dimensions, newDimension(column, values))
		}
	}
	dimensions = joinYearAndMonth(dimensions)
	// A column with one value tells no rows apart, and a name is a better label than an id.
	dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return len(distinct(d.labels)) < 2 })
	if slices.ContainsFunc(dimensions, func(d dimension) bool { return !d.isID && !d.ordered }) {
		dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return d.isID })
	}
	return dimensions, measures
}

// onOneScale returns the measures that can share an axis with the leading one:
// that by which the rows are ranked, or else the last.
func onOneScale(measures []Series) []Series {
	lead := measures[len(measures)-1]
	if i := slices.IndexFunc(measures, isRanked); i >= 0 {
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

func peak(s Series) (largest float64) {
	for _, value := range s.Values {
		if f, ok := value.Float(); ok {
			largest = max(largest, math.Abs(f))
		}
	}
	return largest
}

func isRanked(s Series) bool {
	var numbers []float64
	for _, value := range s.Values {
		if f, ok := value.Float(); ok {
			numbers = append(numbers, f)
		}
	}
	if len(numbers) < 2 || numbers[0] == numbers[len(numbers)-1] {
		return false
	}
	ascending := slices.IsSorted(numbers)
	slices.Reverse(numbers)
	return ascending || slices.IsSorted(numbers)
}

// arrange finds the axis that gives each row a place of its own, spreading the
// rows over several series where two dimensions form a grid.
func (c *Chart) arrange(dimensions []dimension) (dimension, bool) {
	if len(dimensions) == 2 && len(c.Series) == 1 {
		axis, group := dimensions[0], dimensions[1]
		if group.ordered && !axis.ordered && len(distinct(axis.labels)) <= maxSeries {
			axis, group = group, axis
		}
		if labels, series, ok := pivot(axis.labels, group.labels, c.Series[0].Values); ok {
			if axis.grain != "" {
				sortByLabel(labels, series)
			}
			c.Note = strings.TrimSpace(fmt.Sprintf("%s by %s. %s", c.Series[0].Name, strings.ToLower(group.title), c.Note))
			axis.labels, c.Series = labels, series
			return axis, true
		}
	}
	// A wide result is a list of records, and a chart of one of its fields would be arbitrary.
	if len(dimensions) > 3 {
		return dimension{}, false
	}
	if len(dimensions) > 1 && slices.ContainsFunc(dimensions, func(d dimension) bool { return !d.ordered && isUnique(d.labels) }) {
		dimensions = slices.DeleteFunc(dimensions, func(d dimension) bool { return d.ordered })
	}
	axis := dimensions[0]
	if len(dimensions) > 1 && (!isUnique(axis.labels) || strings.EqualFold(axis.title, "first name")) {
		second := dimensions[1]
		axis = dimension{title: axis.title + " and " + strings.ToLower(second.title), labels: slices.Clone(axis.labels)}
		for row := range axis.labels {
			axis.labels[row] += " " + second.labels[row]
		}
	}
	return axis, isUnique(axis.labels)
}

func (c *Chart) asLine(axis dimension, page result.Page) *Chart {
	if len(page.Rows) < page.Total || !page.Whole() {
		return nil
	}
	c.Kind, c.Grain = Line, axis.grain
	if c.Grain != "" {
		sortByLabel(c.Labels, c.Series)
		for _, label := range c.Labels {
			t, _, _ := parseTime(label)
			c.Times = append(c.Times, t.UnixMilli())
		}
	}
	return c
}

func (c *Chart) asBars(page result.Page) *Chart {
	c.Kind = Bar
	if len(c.Labels) <= maxBars && len(page.Rows) == page.Total && page.Whole() {
		return c
	}
	// Only of a ranking do the first rows say something by themselves.
	if len(c.Labels) < len(page.Rows) || !slices.ContainsFunc(c.Series, isRanked) {
		return nil
	}
	shown := min(len(c.Labels), maxBars/2)
	c.Labels = c.Labels[:shown]
	for i := range c.Series {
		c.Series[i].Values = c.Series[i].Values[:shown]
	}
	of := words.Count(page.Total, "row")
	if !page.Whole() {
		of = "at least " + of
	}
	c.Note = strings.TrimSpace(fmt.Sprintf("The first %d of %s. %s", shown, of, c.Note))
	return c
}
