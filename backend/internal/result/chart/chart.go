// Package chart chooses and lays out a chart from the shape of a result, without calling a model. The
// page does the actual drawing. Where any chart would mislead, it gives none.
package chart

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
)

// MaxRows is how many rows a chart other than a histogram can use.
const MaxRows = 5000

// Kind is a type of chart. Stored answers depend on its text.
type Kind string

// The kinds of chart. A Figure shows the numbers of a single row.
const (
	Figure     Kind = "figure"
	Bar        Kind = "bar"
	Horizontal Kind = "horizontal"
	Stacked    Kind = "stacked"
	Line       Kind = "line"
	Area       Kind = "area"
	Pie        Kind = "pie"
	Scatter    Kind = "scatter"
	Histogram  Kind = "histogram"
	None       Kind = "none"
)

// Wish is what was asked of a chart. Either part may be empty.
type Wish struct {
	Kind Kind `json:"kind" tstype:"Kind | ''"`
	// Picks names the columns to draw.
	Picks []string `json:"picks,omitempty"`
}

// Chart holds all that is needed to draw a chart. A scatter chart has two series: its x values and its y values.
type Chart struct {
	Kind Kind
	// Title is set if the names of the series do not say what is measured.
	Title  string
	Axis   string
	Labels []string
	// Times holds each label's instant, in Unix milliseconds, when Grain is set.
	Times []int64
	Grain Grain
	// Edges are the boundaries of a histogram's bars, which have no labels.
	Edges  []source.Value
	Series []Series
	// Note says what the chart leaves out.
	Note string
	// Picks are those of the Data.
	Picks []string
}

func (c *Chart) note(format string, args ...any) {
	c.Note = strings.TrimSpace(c.Note + " " + fmt.Sprintf(format, args...))
}

// Data is a result, as far as a chart needs it.
type Data struct {
	Columns []Column
	// Page holds the first rows, up to MaxRows.
	Page result.Page
	// Numbers returns the numbers in one column from all of the result's rows, including those beyond Page.
	Numbers func(column int) []float64
	// Stacks reports whether two columns are separate parts of one whole.
	Stacks func(a, b int) bool
	// Partial is set if the query leaves some groups out.
	Partial bool
	// Unsorted is set if the query asks for no order.
	Unsorted bool
	// Groupings has an entry for each column by which the query groups.
	Groupings map[int]*Grouping
	// Picks names the columns that were chosen for the chart. If it names no measure, or no group, those are
	// chosen here. The first group makes the axis.
	Picks []string
	Today time.Time
}

func (d Data) allAtHand() bool { return len(d.Page.Rows) == d.Page.Total && d.Page.Whole() }

func (d Data) size() string {
	if d.Page.Whole() {
		return words.Count(d.Page.Total, "row")
	}
	return "at least " + words.Count(d.Page.Total, "row")
}

// Draw lays the data out as the given kind of chart. It returns nil if that kind does not suit the data.
func (d Data) Draw(kind Kind) *Chart {
	drawn := d.draw(kind)
	if drawn != nil {
		drawn.Picks = d.Picks
	}
	return drawn
}

func (d Data) draw(kind Kind) *Chart {
	switch kind {
	case Figure:
		return d.figure()
	case Scatter:
		return d.scatter()
	case Histogram:
		return d.histogram()
	}
	laid := d.layOut()
	switch {
	case laid == nil:
		return nil
	case kind == Line || kind == Area:
		return laid.asLine(kind)
	case kind == Pie:
		return laid.asPie()
	case kind == Bar || kind == Horizontal || kind == Stacked:
		return laid.asBars(kind)
	}
	return nil
}

// Kinds lists the kinds of chart that suit the data.
func (d Data) Kinds() []Kind {
	d.Numbers = func(column int) []float64 { return numbers(cells(d.Page.Rows, column)) }
	return slices.DeleteFunc([]Kind{Figure, Bar, Horizontal, Stacked, Line, Area, Pie, Scatter, Histogram},
		func(kind Kind) bool { return d.Draw(kind) == nil })
}

// Choose returns what a careful analyst would draw, or nil.
func (d Data) Choose() *Chart {
	preferred := []Kind{Figure}
	if laid := d.layOut(); laid != nil {
		preferred = append(preferred, laid.preferred())
	}
	// A wide result is a list of records, and a chart of one of its fields would be arbitrary.
	if measures := len(d.measures()); len(d.Columns) <= measures+1 && d.Page.Total >= minCloud {
		preferred = append(preferred, map[int]Kind{1: Histogram, 2: Scatter}[measures])
	}
	for _, kind := range preferred {
		if chart := d.Draw(kind); chart != nil {
			return chart
		}
	}
	return nil
}

// picked lists the measures, or the other columns, that Picks names. If it names none, it lists them all.
func (d Data) picked(measures bool) (columns []int, wereNamed bool) {
	all := slices.DeleteFunc(indices(len(d.Columns)), func(i int) bool {
		return (d.Columns[i].Role == Measure) != measures
	})
	for _, name := range d.Picks {
		at := slices.IndexFunc(all, func(i int) bool { return strings.EqualFold(d.Columns[i].Name, name) })
		if at >= 0 && !slices.Contains(columns, all[at]) {
			columns = append(columns, all[at])
		}
	}
	if columns == nil {
		return all, false
	}
	return columns, true
}

func (d Data) measures() (all []Series) {
	columns, _ := d.picked(true)
	for _, column := range columns {
		all = append(all, d.series(column))
	}
	return all
}

func (d Data) figure() *Chart {
	const most = 4
	if measures := d.measures(); d.Page.Total == 1 && d.Page.Whole() && len(measures) > 0 && len(measures) <= most {
		return &Chart{Kind: Figure, Series: measures}
	}
	return nil
}
