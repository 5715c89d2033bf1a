package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/mattn/go-runewidth"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
)

type point struct{ x, y float64 }

// anchor is the share of a text's width that lies to the left of its place.
type anchor float64

const atStart, atMiddle, atEnd anchor = 0, 0.5, 1

// canvas is what a chart is drawn on, in points from its top left corner.
type canvas interface {
	fill(colour string, outline ...point)
	stroke(colour string, width float64, line ...point)
	// text has its middle at the given height.
	text(at point, a anchor, text string)
}

const (
	labelSize = 8.0
	// letterWidth is a generous mean, since a page's fonts are not known here.
	letterWidth = labelSize * 0.56
	lineHeight  = 14.0
)

func widthOf(text string) float64 { return letterWidth * float64(runewidth.StringWidth(text)) }

func fitted(text string, width float64) string {
	return runewidth.Truncate(text, max(int(width/letterWidth), 2), "…")
}

func box(x, y, width, height float64) []point {
	return []point{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
}

// plot draws one chart. The area that is still free shrinks as the key and the axes take their room.
type plot struct {
	canvas
	*chart.Chart
	labels                   []string
	left, top, right, bottom float64
}

// liesFlat reports whether bars are drawn lying, as they are where their names would not fit under them.
func liesFlat(c *chart.Chart, width float64) bool {
	if c.Kind != chart.Bar && c.Kind != chart.Stacked {
		return c.Kind == chart.Horizontal
	}
	const mostNamed = 30
	return len(c.Labels) <= mostNamed && slices.ContainsFunc(c.Labels, func(label string) bool {
		return widthOf(label) > 0.85*width/float64(len(c.Labels))
	})
}

func heightOf(c *chart.Chart, width float64) float64 {
	if !liesFlat(c, width) {
		return 190
	}
	band := lineHeight + 2
	if c.Kind != chart.Stacked {
		band = max(band, 8*float64(len(c.Series))+6)
	}
	return min(float64(len(c.Labels))*band+3*lineHeight, 600)
}

func draw(on canvas, c *chart.Chart, width float64) {
	p := &plot{canvas: on, Chart: c, labels: labelsOf(c), top: lineHeight, right: width, bottom: heightOf(c, width)}
	switch c.Kind {
	case chart.Pie:
		p.pie()
	case chart.Scatter:
		p.scatter()
	default:
		if p.key(); liesFlat(c, width) {
			p.lyingBars()
		} else {
			p.upright()
		}
	}
}

func (p *plot) key() {
	for i, x := 0, 0.0; i < len(p.Series) && len(p.Series) > 1; i++ {
		name := fitted(p.Series[i].Name, p.right/float64(len(p.Series))-22)
		p.fill(colourOf(i), box(x, 2, 7, 7)...)
		p.text(point{x + 10, 5.5}, atStart, name)
		x, p.top = x+widthOf(name)+22, 1.7*lineHeight
	}
}

// scale has round steps, and maps a value to a share of its length.
type scale struct {
	low, high, step float64
	isFraction      bool
}

func newScale(values []float64, isFraction bool) scale {
	low, high := slices.Min(values), slices.Max(values)
	if low == high {
		high++
	}
	step := chart.RoundStep((high - low) / 5)
	if !slices.ContainsFunc(values, func(f float64) bool { return f != math.Trunc(f) }) && !isFraction {
		step = max(step, 1)
	}
	return scale{math.Floor(low/step) * step, math.Ceil(high/step) * step, step, isFraction}
}

func (s scale) share(value float64) float64 { return (value - s.low) / (s.high - s.low) }

func (s scale) ticks() (values []float64) {
	for i := 0; i < 12 && float64(i) <= math.Round((s.high-s.low)/s.step); i++ {
		values = append(values, s.low+float64(i)*s.step)
	}
	return values
}

func (s scale) label(value float64) string {
	short := func(f float64) string { return strconv.FormatFloat(math.Round(f*1000)/1000, 'f', -1, 64) }
	switch size := max(-s.low, s.high); {
	case s.isFraction:
		return short(100*value) + "%"
	case size >= 1e6 && value != 0:
		return short(value/1e6) + "M"
	}
	return words.Amount(value)
}

func (p *plot) isStacked() bool {
	return p.Kind == chart.Stacked || p.Kind == chart.Area && len(p.Series) > 1
}

// extent gives where a value's bar begins and ends. Stacked values stand on those of the same sign before them.
func (p *plot) extent(series, place int) (from, to float64, ok bool) {
	value, ok := p.Series[series].Values[place].Float()
	for i := 0; i < series && p.isStacked(); i++ {
		if below, _ := p.Series[i].Values[place].Float(); (below < 0) == (value < 0) {
			from += below
		}
	}
	return from, from + value, ok
}

// valueScale always includes zero, so that no difference looks larger than it is.
func (p *plot) valueScale() scale {
	values := []float64{0}
	for series := range p.Series {
		for place := range p.labels {
			_, to, _ := p.extent(series, place)
			values = append(values, to)
		}
	}
	return newScale(values, p.Series[0].Fraction)
}

// valueAxis draws the scale up the left side, and returns the height of a value.
func (p *plot) valueAxis(s scale) func(float64) float64 {
	p.bottom -= 1.3 * lineHeight
	for _, tick := range s.ticks() {
		p.left = max(p.left, widthOf(s.label(tick))+6)
	}
	height := func(value float64) float64 { return p.bottom - s.share(value)*(p.bottom-p.top) }
	for _, tick := range s.ticks() {
		p.stroke(rule, 0.6, point{p.left, height(tick)}, point{p.right, height(tick)})
		p.text(point{p.left - 5, height(tick)}, atEnd, s.label(tick))
	}
	return height
}

func (p *plot) valueText(place int) string {
	return chart.Column{Role: chart.Measure, Fraction: p.Series[0].Fraction}.Show(p.Series[0].Values[place])
}

// lane gives where a series' bar begins within a band, and how thick it is.
func (p *plot) lane(series int, band float64) (offset, thickness float64) {
	all := min(0.72*band, 44*float64(len(p.Series)))
	if p.isStacked() {
		all = min(all, 44)
		return (band - all) / 2, all
	}
	thickness = all / float64(len(p.Series))
	return (band-all)/2 + float64(series)*thickness, thickness
}

func (p *plot) upright() {
	height, widest, longestValue := p.valueAxis(p.valueScale()), 0.0, 0.0
	band := (p.right - p.left) / float64(len(p.labels))
	middle := func(place int) float64 { return p.left + band*(float64(place)+0.5) }
	if last := len(p.Times) - 1; p.Grain == chart.Instant || last > 0 && p.Grain == chart.Day {
		// Such points need not be evenly spaced.
		middle = func(place int) float64 {
			share := float64(p.Times[place]-p.Times[0]) / float64(p.Times[last]-p.Times[0])
			return p.left + band/2 + (p.right-p.left-band)*share
		}
	}
	for place, label := range p.labels {
		widest, longestValue = max(widest, min(widthOf(label), 110)), max(longestValue, widthOf(p.valueText(place)))
	}
	for place, free := 0, 0.0; place < len(p.labels); place++ {
		if x := middle(place); x-widest/2 >= free && x+widest/2 <= p.right+letterWidth {
			p.text(point{x, p.bottom + 0.75*lineHeight}, atMiddle, fitted(p.labels[place], 110))
			free = x + widest/2 + 3
		}
	}
	for series := range p.Series {
		if p.Kind == chart.Line || p.Kind == chart.Area {
			p.line(series, middle, height)
			continue
		}
		for place := range p.labels {
			from, to, ok := p.extent(series, place)
			offset, thickness := p.lane(series, band)
			p.fill(colourOf(series), box(middle(place)-band/2+offset, height(to), thickness,
				height(from)-height(to))...)
			if ok && len(p.Series) == 1 && longestValue < band {
				p.text(point{middle(place), height(max(to, 0)) - 6}, atMiddle, p.valueText(place))
			}
		}
	}
}

// line leaves a gap where a value is missing. A point that stands alone gets a mark, as do all of a short line's.
func (p *plot) line(series int, x func(int) float64, height func(float64) float64) {
	var tops, bases []point
	for place := 0; place <= len(p.labels); place++ {
		if place < len(p.labels) {
			if from, to, ok := p.extent(series, place); ok || p.isStacked() {
				tops, bases = append(tops, point{x(place), height(to)}), append(bases, point{x(place), height(from)})
				continue
			}
		}
		if slices.Reverse(bases); len(tops) > 1 && p.Kind == chart.Area {
			p.fill(colourOf(series), slices.Concat(tops, bases)...)
		} else if len(tops) > 1 {
			p.stroke(colourOf(series), 1.6, tops...)
		}
		for i := 0; i < len(tops) && (len(tops) == 1 || len(p.labels) <= 40); i++ {
			p.fill(colourOf(series), arc(tops[i], 2.2, 0, 1)...)
		}
		tops, bases = nil, nil
	}
}

func (p *plot) lyingBars() {
	s, room := p.valueScale(), 0.0
	for place, label := range p.labels {
		p.left, room = max(p.left, min(widthOf(label)+8, p.right/3)), max(room, widthOf(p.valueText(place))+6)
	}
	p.right, p.bottom = p.right-room, p.bottom-1.3*lineHeight
	across := func(value float64) float64 { return p.left + s.share(value)*(p.right-p.left) }
	for _, tick := range s.ticks() {
		p.stroke(rule, 0.6, point{across(tick), p.top}, point{across(tick), p.bottom})
		p.text(point{across(tick), p.bottom + 0.75*lineHeight}, atMiddle, s.label(tick))
	}
	band := (p.bottom - p.top) / float64(len(p.labels))
	for place, label := range p.labels {
		y := p.top + band*float64(place)
		p.text(point{p.left - 6, y + band/2}, atEnd, fitted(label, p.left-6))
		for series := range p.Series {
			from, to, ok := p.extent(series, place)
			offset, thickness := p.lane(series, band)
			p.fill(colourOf(series), box(across(from), y+offset, across(to)-across(from), thickness)...)
			if ok && len(p.Series) == 1 {
				p.text(point{across(max(to, 0)) + 4, y + band/2}, atStart, p.valueText(place))
			}
		}
	}
}

// arc runs clockwise from the top, between two shares of a full turn.
func arc(centre point, radius, from, to float64) (points []point) {
	steps := max(math.Ceil((to-from)*min(4*radius, 120)), 1)
	for i := range int(steps) + 1 {
		angle := 2 * math.Pi * (from + (to-from)*float64(i)/steps)
		points = append(points, point{centre.x + radius*math.Sin(angle), centre.y - radius*math.Cos(angle)})
	}
	return points
}

func (p *plot) pie() {
	radius, sum, turned := (p.bottom-p.top)/2, 0.0, 0.0
	centre := point{radius + 20, p.top + radius - 4}
	for place := range p.labels {
		_, value, _ := p.extent(0, place)
		sum += value
	}
	for place, label := range p.labels {
		_, value, _ := p.extent(0, place)
		p.fill(colourOf(place), append(arc(centre, radius, turned, turned+value/sum), centre)...)
		turned += value / sum
		at := point{centre.x + radius + 40, p.top + 16 + 1.3*lineHeight*float64(place)}
		p.fill(colourOf(place), box(at.x-12, at.y-3.5, 7, 7)...)
		p.text(at, atStart, fitted(label, 160)+": "+p.valueText(place)+" ("+strconv.FormatFloat(100*value/sum, 'f', 1,
			64)+"%)")
	}
}

func (p *plot) scatter() {
	var xs, ys []float64
	for place := range p.labels {
		x, hasX := p.Series[0].Values[place].Float()
		if y, hasY := p.Series[1].Values[place].Float(); hasX && hasY {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	if len(xs) == 0 {
		return
	}
	p.text(point{0, 4}, atStart, p.Series[1].Name+" (up) against "+p.Series[0].Name+" (across)")
	p.top, p.right = p.top+6, p.right-20
	height, s := p.valueAxis(newScale(ys, p.Series[1].Fraction)), newScale(xs, p.Series[0].Fraction)
	across := func(value float64) float64 { return p.left + s.share(value)*(p.right-p.left) }
	for _, tick := range s.ticks() {
		p.text(point{across(tick), p.bottom + 0.75*lineHeight}, atMiddle, s.label(tick))
	}
	for i := range xs {
		p.fill(colourOf(0), arc(point{across(xs[i]), height(ys[i])}, 2, 0, 1)...)
	}
}
