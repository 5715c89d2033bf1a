package sheet

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// headRows is how many rows are looked at to find the headings.
const headRows = 100

// frame says where a table begins and what its columns hold, judging by its first rows.
type frame struct {
	// heading is the index of the row of headings, or -1 if there is none. body is the
	// index of the first row of the table's body.
	heading, body int
	// classes holds the class that most cells of each column have: number, date or word.
	classes []class
	// usual is how many cells a row usually fills.
	usual int
}

func findFrame(head []row, chosenLine int) frame {
	f := frame{heading: -1}
	f.learnColumns(head)
	switch {
	case chosenLine == NoHeadings:
		return f
	case chosenLine > 0:
		if f.heading = slices.IndexFunc(head, func(r row) bool { return r.line >= chosenLine }); f.heading < 0 {
			f.heading = len(head) - 1
		}
	default:
		f.heading = f.findHeading(head)
	}
	if f.body = f.heading + 1; f.heading < 0 {
		f.body = max(slices.IndexFunc(head, f.isData), 0)
	}
	for f.heading >= 0 && f.body < len(head) && (head[f.body].isRule() || f.isUnits(head[f.body]) && chosenLine == 0) {
		f.body++
	}
	return f
}

func (f *frame) learnColumns(head []row) {
	fills := make([]int, len(head))
	for i, r := range head {
		fills[i] = r.filled
	}
	slices.Sort(fills)
	f.usual = fills[len(fills)*3/4]
	var counts [][date + 1]int
	// The first full row does not count. It is usually the headings, and would outvote the data of a short table.
	first := slices.IndexFunc(head, func(r row) bool { return 2*r.filled > f.usual })
	for _, r := range head[first+1:] {
		for i, v := range r.values {
			if i == len(counts) {
				counts = append(counts, [date + 1]int{})
			}
			if 2*r.filled > f.usual {
				counts[i][v.class]++
			}
		}
	}
	for _, count := range counts {
		switch {
		case count[number] > 0 && count[number] >= max(count[word], count[date]):
			f.classes = append(f.classes, number)
		case count[date] > 0 && count[date] >= count[word]:
			f.classes = append(f.classes, date)
		default:
			f.classes = append(f.classes, word)
		}
	}
}

// fit looks at a row's cells in the columns of numbers or dates. It counts those that
// have their column's class, and those that hold something else.
func (f *frame) fit(r *row) (fitting, other int) {
	for i, class := range f.classes {
		switch v := r.at(i); {
		case class == word || v.class < word:
		case v.class == class:
			fitting++
		default:
			other++
		}
	}
	return fitting, other
}

func (f *frame) isData(r row) bool {
	fitting, other := f.fit(&r)
	return fitting > other && 2*r.filled > f.usual && !strings.HasSuffix(r.label().text, ":")
}

// findHeading returns the index of the row of headings, or -1. Titles and notes
// stand above the data too, so it prefers the fullest row there.
func (f *frame) findHeading(head []row) int {
	isFull := func(r row) bool {
		return !r.isComment() && !r.isRule() && slices.ContainsFunc(r.values, func(v value) bool {
			return v.class >= word
		}) &&
			(2*r.filled > f.usual || r.at(0).class == blank && len(r.values) >= f.usual)
	}
	data := slices.IndexFunc(head, f.isData)
	if data < 0 {
		return max(slices.IndexFunc(head, isFull), 0)
	}
	headed := data > 0 && !head[data].afterGap && head[data].at(0).class != blank &&
		namesEachColumn(head[data-1], head[data])
	if !headed && isRunOfYears(head[data]) && (data+1 == len(head) || !isRunOfYears(head[data+1])) {
		return data
	}
	// Rows that look like data but stand above a gap and a row of names are only details about the file.
	for i := data + 1; i < min(len(head)-1, data+10); i++ {
		fitting, other := f.fit(&head[i])
		holdsNames := fitting == 0 && other > 0 && head[i].filled >= f.usual
		followsDetails := !slices.ContainsFunc(head[:i], func(r row) bool { return r.filled > 2 })
		if head[i].afterGap && holdsNames && f.isData(head[i+1]) && followsDetails && (f.usual > 2 || i < data+3) {
			return i
		}
	}
	best := -1
	for i, r := range head[:data] {
		_, names := f.fit(&r)
		switch {
		case !isFull(r) || strings.HasSuffix(r.label().text, ":") && r.filled <= 2:
		case best < 0 || r.filled > head[best].filled && names > 0 && !f.isUnits(r) && !hasTyped(r):
			best = i
		case r.filled == head[best].filled && names > 0 &&
			slices.ContainsFunc(head[best+1:i+1], func(r row) bool { return r.afterGap }):
			best = i
		}
	}
	return best
}

func hasTyped(r row) bool {
	return slices.ContainsFunc(r.values, func(v value) bool { return v.isTyped() || v.class == missing })
}

func namesEachColumn(names, below row) bool {
	return names.filled >= below.filled && !hasTyped(names) && !repeats(names.texts()) &&
		!strings.HasSuffix(names.label().text, ":")
}

func repeats(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

// isRunOfYears reports whether a row holds numeric headings, such as 2019, 2020, 2021 or the numbers of months.
func isRunOfYears(r row) bool {
	var years []float64
	for _, v := range r.values {
		if v.class == number {
			years = append(years, v.number.Point)
		}
	}
	if len(years) < 2 {
		return len(years) == 1 && len(r.values) == 2 && r.values[1].number.Plain && years[0] >= 1990 &&
			years[0] <= 2050 && r.at(0).class != number
	}
	step := years[1] - years[0]
	for i := range years[1:] {
		if years[i+1]-years[i] != step {
			return false
		}
	}
	return math.Abs(step) <= 10 && step != 0 && years[0] >= 1800 && years[0] <= 2200 ||
		years[0] == 1 && step == 1 && len(years) > 5 && r.at(0).class != number
}

var unit = regexp.MustCompile(`^(?:[(\[].*[)\]]|\p{Sc}|%|` +
	`(?i:eur|usd|gbp|kg|g|km|m|cm|mm|l|h|s|pcs|units?|years?|days?|count|number|date|[ymd/.-]{8,10}))$`)

func (f *frame) isUnits(r row) bool {
	units := 0
	for i, v := range r.values {
		isUnit := unit.MatchString(v.text)
		if v.isTyped() || v.class == word && !isUnit && i > 0 && (i >= len(f.classes) || f.classes[i] != date) {
			return false
		}
		if isUnit && i < len(f.classes) && f.classes[i] != word {
			units++
		}
	}
	return units > 0 || !slices.ContainsFunc(r.values, func(v value) bool { return v.text != "" && v.text != "-" })
}
