package chart

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Grain is the period that one point of a line stands for.
type Grain string

// The grains. A line whose labels are in order but are not dates has no grain.
const (
	Year    Grain = "year"
	Quarter Grain = "quarter"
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

var quarterLabel = lazy.Regexp(`^(\d{4})-Q([1-4])$`)

// parseTime reads a stored date and time as if it were in UTC, so that no time zone moves it to another day.
func parseTime(text string) (time.Time, Grain, bool) {
	if parts := quarterLabel().FindStringSubmatch(text); parts != nil {
		year, _, ok := parseTime(parts[1])
		return year.AddDate(0, 3*int(parts[2][0]-'1'), 0), Quarter, ok
	}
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
	// grouping is nil unless the query groups by this.
	grouping *Grouping
}

func (d dimension) runsInOrder() bool { return d.ordered && direction(withoutBlanks(d.labels)) != 0 }

// noLabel stands for NULL.
const noLabel = "(empty)"

func withoutBlanks(labels []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == noLabel })
}

var periodWords = []string{"year", "quarter", "month", "week", "weekday", "dow", "day", "hour"}

func newDimension(column Column, values []source.Value, grouping *Grouping) dimension {
	d := dimension{title: column.Title, grouping: grouping}
	for _, value := range values {
		label := value.String()
		if value.Kind == source.Null || label == "" {
			label = noLabel
		}
		d.labels = append(d.labels, words.Clip(label, 80))
	}
	// Beside one or two periods, the rows that have none can be one more bar.
	labels := d.labels
	if dated := withoutBlanks(labels); len(distinct(dated)) > 2 {
		labels = dated
	}
	named := grouping != nil && grouping.Step != "" ||
		slices.ContainsFunc(words.Split(column.Title), func(word string) bool {
			return slices.Contains(periodWords, word)
		})
	// Four digits count as a year only if the column's name suggests so, since they could be a postcode.
	if grain := commonGrain(labels); grain != Year || named || namesDate(column.Name) {
		d.grain = grain
	}
	d.ordered = d.grain != "" || areNames(labels, monthNumber) || areNames(labels, weekdayNumber) ||
		named && startWithDigits(labels)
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

// weekdayNumber counts from 1 for Monday, and is 0 for anything but a weekday's name.
func weekdayNumber(label string) int {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), strings.ToLower(label)) && len(label) >= 3 {
			return (int(day)+6)%7 + 1
		}
	}
	return 0
}

// areNames reports whether the labels are all words that have a number in some cycle.
func areNames(labels []string, number func(string) int) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return number(label) == 0 || len(label) < 3 })
}

func startWithDigits(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool {
		label = strings.TrimPrefix(label, "Q")
		return label == "" || label[0] < '0' || label[0] > '9'
	})
}

// joinWithYear makes one dimension of a column of years and one of months or quarters.
func joinWithYear(dimensions []dimension) []dimension {
	year := slices.IndexFunc(dimensions, func(d dimension) bool { return d.grain == Year })
	for _, grain := range []Grain{Month, Quarter} {
		part := slices.IndexFunc(dimensions, func(d dimension) bool { return d.numbers(grain) })
		if year < 0 || part < 0 {
			continue
		}
		joined := dimension{title: words.Capitalize(string(grain)), ordered: true, grain: grain}
		if a, b := dimensions[year].grouping, dimensions[part].grouping; a != nil && b != nil {
			joined.grouping = &Grouping{Step: calendar.Grain(grain), Skips: a.Skips || b.Skips}
		}
		for row, label := range dimensions[year].labels {
			first, _, isDated := parseTime(label)
			if number := partNumber(dimensions[part].labels[row], grain); isDated && number > 0 {
				label = grain.label(calendar.Grain(grain).Add(first, number-1))
			} else {
				label = noLabel
			}
			joined.labels = append(joined.labels, label)
		}
		dimensions[year] = joined
		return slices.Delete(dimensions, part, part+1)
	}
	return dimensions
}

// numbers reports whether the labels are the months, or the quarters, of a year.
func (d dimension) numbers(grain Grain) bool {
	isOne := slices.Contains(words.Split(d.title), string(grain)) ||
		d.grouping != nil && d.grouping.Step == calendar.Grain(grain) ||
		grain == Quarter && len(d.labels) > 0 && (strings.HasPrefix(d.labels[0], "Q") ||
			quarterTitle().MatchString(d.title))
	return isOne && !slices.ContainsFunc(withoutBlanks(d.labels), func(label string) bool {
		return partNumber(label, grain) == 0
	})
}

var quarterTitle = lazy.Regexp(`(?i)^(?:q|qtr)$`)

func partNumber(label string, grain Grain) int {
	if grain == Month {
		return monthNumber(label)
	}
	return slices.Index([]string{"1", "2", "3", "4"}, strings.TrimPrefix(label, "Q")) + 1
}

// periodOrder returns the comparison that suits the labels: as names of months or weekdays, as whole numbers, or else
// as ISO dates.
func periodOrder(labels []string) func(a, b string) int {
	switch {
	case areNames(labels, monthNumber):
		return func(a, b string) int { return monthNumber(a) - monthNumber(b) }
	case areNames(labels, weekdayNumber):
		return func(a, b string) int { return weekdayNumber(a) - weekdayNumber(b) }
	case !slices.ContainsFunc(labels, func(label string) bool { _, err := strconv.Atoi(label); return err != nil }):
		return func(a, b string) int { x, _ := strconv.Atoi(a); y, _ := strconv.Atoi(b); return x - y }
	}
	return strings.Compare
}

// direction is 1 when periods run forwards, -1 when they run backwards, and 0
// when they are in some other order, such as that of their amounts.
func direction(labels []string) int {
	compare := periodOrder(labels)
	if areNames(labels, weekdayNumber) && len(labels) > 0 && strings.HasPrefix(strings.ToLower(labels[0]), "sun") {
		// This week begins on Sunday.
		labels = labels[1:]
	} else if areNames(labels, monthNumber) {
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

// label names the period of this grain that holds a day.
func (g Grain) label(day time.Time) string { return calendar.Default.Label(calendar.Grain(g), day) }
