package period

import (
	"slices"
	"time"
)

var monthsIn = map[Unit]int{Month: 1, Quarter: 3, Year: 12}

// shift takes dates from the day on which a query was written to today.
type shift struct {
	unit           Unit
	written, today time.Time
	// offset is how many months after the calendar's own the unit begins: 3 for a year that starts in April.
	offset int
	// endsToday is set for a period that runs up to the day of writing, such as "the last three months".
	endsToday bool
}

func newShift(unit Unit, written, today time.Time, period span, dates []date) shift {
	s := shift{unit: unit, written: midnight(written), today: midnight(today)}
	size := monthsIn[unit]
	if size > 0 && period.first.Day() == 1 && period.end.Equal(period.first.AddDate(0, size, 0)) {
		s.offset = monthIndex(period.first) % size
	}
	if period.end.IsZero() {
		isOpenEnded := len(dates) == 1 && dates[0].isBound
		s.endsToday = isOpenEnded || slices.ContainsFunc(dates, func(d date) bool {
			covers, _ := spanOf(d.text)
			return s.isTodaysEnd(covers.first)
		})
	} else {
		s.endsToday = period.last().Equal(s.written)
	}
	return s
}

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

func monthIndex(t time.Time) int { return t.Year()*12 + int(t.Month()) - 1 }

func daysBetween(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

func monday(t time.Time) time.Time { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7) }

// dayIn gives a day of the month that has the given index, or that month's last day if it is shorter.
func dayIn(index, day int) time.Time {
	first := time.Date(index/12, time.Month(index%12+1), 1, 0, 0, 0, 0, time.UTC)
	return first.AddDate(0, 0, min(day, first.AddDate(0, 1, -1).Day())-1)
}

// isTodaysEnd reports whether a day is the day of writing, or the one after it, as an exclusive end would be.
func (s shift) isTodaysEnd(day time.Time) bool {
	return day.Equal(s.written) || day.Equal(s.written.AddDate(0, 0, 1))
}

// months is the length of the whole units that have begun since the query was written.
func (s shift) months() int {
	size := monthsIn[s.unit]
	return ((monthIndex(s.today)-s.offset)/size - (monthIndex(s.written)-s.offset)/size) * size
}

// apply moves a date as it is written. It fails for one that is coarser than the unit: a year cannot move by months.
func (s shift) apply(text string) (moved string, ok bool) {
	covers, ok := spanOf(text)
	if !ok {
		return "", false
	}
	parts := dated.FindStringSubmatch(text)
	hasMonth, hasDay, rest := parts[2] != "", parts[3] != "", parts[4]
	switch {
	case hasDay:
		day, ok := s.day(covers.first)
		return day.Format(time.DateOnly) + rest, ok
	case hasMonth && monthsIn[s.unit] > 0:
		return covers.first.AddDate(0, s.months(), 0).Format("2006-01") + rest, true
	case !hasMonth && s.unit == Year:
		return covers.first.AddDate(0, s.months(), 0).Format("2006") + rest, true
	}
	return "", false
}

// day moves a day by whole units. In a period that ends today, only the edge of a unit moves like that, and
// other days keep their distance from today. It fails for a day that is neither an edge nor counted from today.
func (s shift) day(day time.Time) (moved time.Time, ok bool) {
	size := monthsIn[s.unit]
	switch {
	case s.unit == Day:
	case !s.endsToday || s.isEdge(day):
		return s.byWholeUnits(day), true
	case size > 0 && !s.isTodaysEnd(day):
		// "The last three months" starts on today's day of the month, or on the day after it.
		for after := range 2 {
			if from := day.AddDate(0, 0, -after); from.Day() == s.written.Day() {
				month := monthIndex(from) + monthIndex(s.today) - monthIndex(s.written)
				return dayIn(month, s.today.Day()).AddDate(0, 0, after), true
			}
		}
		return day, false
	}
	return day.AddDate(0, 0, daysBetween(s.written, s.today)), true
}

// isEdge reports whether a day is the first or the last of a unit.
func (s shift) isEdge(day time.Time) bool {
	if s.unit == Week {
		return day.Weekday() == time.Monday || day.Weekday() == time.Sunday
	}
	begins := func(t time.Time) bool { return t.Day() == 1 && (monthIndex(t)-s.offset)%monthsIn[s.unit] == 0 }
	return begins(day) || begins(day.AddDate(0, 0, 1))
}

// byWholeUnits keeps the last day of a month the last day of its month.
func (s shift) byWholeUnits(day time.Time) time.Time {
	const longestMonth = 31
	switch {
	case s.unit == Week:
		return day.AddDate(0, 0, daysBetween(monday(s.written), monday(s.today)))
	case day.AddDate(0, 0, 1).Day() == 1:
		return dayIn(monthIndex(day)+s.months(), longestMonth)
	}
	return dayIn(monthIndex(day)+s.months(), day.Day())
}
