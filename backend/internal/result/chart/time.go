package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Grain is the period that one point of a line stands for.
type Grain string

// The grains. A line whose labels are in order but are not dates has no grain.
const (
	Year    Grain = "year"
	Month   Grain = "month"
	Day     Grain = "day"
	Instant Grain = "time"
)

var timeLayouts = []struct {
	layout string
	grain  Grain
}{
	{"2006", Year},
	{"2006-01", Month},
	{time.DateOnly, Day},
	{"2006-01-02 15:04", Instant},
	{time.DateTime, Instant},
	{"2006-01-02T15:04:05", Instant},
	{"2006-01-02T15:04:05Z", Instant},
	{"2006-01-02 15:04:05-07", Instant},
	{"2006-01-02 15:04:05-07:00", Instant},
}

// parseTime reads a stored date and time as if it were in UTC, so that no time zone moves it to another day.
func parseTime(text string) (time.Time, Grain, bool) {
	for _, form := range timeLayouts {
		if t, err := time.Parse(form.layout, text); err == nil && t.Year() >= 1500 && t.Year() <= 2200 {
			_, offset := t.Zone()
			t = t.Add(time.Duration(offset) * time.Second).UTC()
			if form.grain == Instant && t.Equal(t.Truncate(24*time.Hour)) {
				return t, Day, true
			}
			return t, form.grain, true
		}
	}
	return time.Time{}, "", false
}

// dimension is a way to tell a result's rows apart: one label for each row.
type dimension struct {
	title  string
	labels []string
	// ordered says that the labels are periods; grain is set when they are also dates.
	ordered bool
	grain   Grain
	isID    bool
}

var periodWords = []string{"year", "quarter", "month", "week", "day", "hour"}

func newDimension(column Column, values []source.Value) dimension {
	d := dimension{title: column.Title}
	for _, value := range values {
		label := value.String()
		if value.Kind == source.Null {
			label = "(empty)"
		}
		d.labels = append(d.labels, words.Clip(label, 80))
	}
	named := slices.ContainsFunc(words.Split(column.Title), func(word string) bool {
		return slices.Contains(periodWords, word)
	})
	// Four digits count as a year only if the column's name suggests so, since they could be a postcode.
	if grain := commonGrain(d.labels); grain != Year || named || namesDate(column.Name) {
		d.grain = grain
	}
	d.ordered = d.grain != "" || areMonthNames(d.labels) || named && startWithDigits(d.labels)
	d.isID = column.Role == Label && !d.ordered
	return d
}

func namesDate(name string) bool { return strings.Contains(strings.ToLower(name), "date") }

func commonGrain(labels []string) Grain {
	var common Grain
	for _, label := range labels {
		_, grain, ok := parseTime(label)
		switch {
		case !ok:
			return ""
		case common == "" || common == Day && grain == Instant:
			common = grain
		case grain != common && (common != Instant || grain != Day):
			return ""
		}
	}
	return common
}

func monthNumber(label string) int {
	for _, layout := range []string{"Jan", "January", "1"} {
		if t, err := time.Parse(layout, label); err == nil {
			return int(t.Month())
		}
	}
	return 0
}

func areMonthNames(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return monthNumber(label) == 0 || len(label) < 3 })
}

func startWithDigits(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool {
		label = strings.TrimPrefix(label, "Q")
		return label == "" || label[0] < '0' || label[0] > '9'
	})
}

// joinYearAndMonth makes one dimension of a year column and a month column.
func joinYearAndMonth(dimensions []dimension) []dimension {
	year := slices.IndexFunc(dimensions, func(d dimension) bool { return d.grain == Year })
	month := slices.IndexFunc(dimensions, func(d dimension) bool {
		return slices.Contains(words.Split(d.title), "month") &&
			!slices.ContainsFunc(d.labels, func(label string) bool { return monthNumber(label) == 0 })
	})
	if year < 0 || month < 0 {
		return dimensions
	}
	joined := dimension{title: "Month", ordered: true, grain: Month}
	for row, label := range dimensions[year].labels {
		joined.labels = append(joined.labels, fmt.Sprintf("%s-%02d", label, monthNumber(dimensions[month].labels[row])))
	}
	dimensions[year] = joined
	return slices.Delete(dimensions, month, month+1)
}

// periodOrder returns the comparison that suits the labels: as names of months, as whole numbers, or else as ISO dates.
func periodOrder(labels []string) func(a, b string) int {
	switch {
	case areMonthNames(labels):
		return func(a, b string) int { return monthNumber(a) - monthNumber(b) }
	case !slices.ContainsFunc(labels, func(label string) bool { _, err := strconv.Atoi(label); return err != nil }):
		return func(a, b string) int { x, _ := strconv.Atoi(a); y, _ := strconv.Atoi(b); return x - y }
	}
	return strings.Compare
}

// direction is 1 when periods run forwards, -1 when they run backwards, and 0
// when they are in some other order, such as that of their amounts.
func direction(labels []string) int {
	compare := periodOrder(labels)
	if areMonthNames(labels) {
		// A run of months may pass New Year, so each must be a short step from the last.
		compare = func(a, b string) int { return (monthNumber(a)-monthNumber(b)+18)%12 - 6 }
	}
	switch {
	case slices.IsSortedFunc(labels, compare):
		return 1
	case slices.IsSortedFunc(labels, func(a, b string) int { return compare(b, a) }):
		return -1
	}
	return 0
}

// length is how many characters of an ISO date name a period of this grain.
func (g Grain) length() int { return map[Grain]int{Year: 4, Month: 7, Day: 10, Instant: 19}[g] }
