// Package calendar divides days into weeks, months, quarters and years as a business counts them, and reads the
// names of periods. A day is a time.Time at midnight UTC.
package calendar

import (
	"cmp"
	"fmt"
	"time"
)

// Grain is a length of period.
type Grain string

// The grains.
const (
	Day     Grain = "day"
	Week    Grain = "week"
	Month   Grain = "month"
	Quarter Grain = "quarter"
	Year    Grain = "year"
)

// Grains lists the grains, the shortest first.
var Grains = []Grain{Day, Week, Month, Quarter, Year}

// Months is the grain's length, or zero if it is shorter than a month.
func (g Grain) Months() int { return map[Grain]int{Month: 1, Quarter: 3, Year: 12}[g] }

// Add moves a day by some periods. The last day of a month stays the last.
func (g Grain) Add(day time.Time, n int) time.Time {
	switch g {
	case Day:
		return day.AddDate(0, 0, n)
	case Week:
		return day.AddDate(0, 0, 7*n)
	}
	first := time.Date(day.Year(), day.Month()+time.Month(n*g.Months()), 1, 0, 0, 0, 0, time.UTC)
	if last := first.AddDate(0, 1, -1); day.AddDate(0, 0, 1).Day() == 1 || day.Day() > last.Day() {
		return last
	}
	return first.AddDate(0, 0, day.Day()-1)
}

// Calendar says when days, weeks and years begin.
type Calendar struct {
	// Zone is nil if none was chosen. Moments are then cut into days as they are stored.
	Zone *time.Location
	// YearStarts is January if it is zero.
	YearStarts time.Month
	WeekStarts time.Weekday
}

// Default has weeks from Monday and years from January.
var Default = Calendar{WeekStarts: time.Monday}

// IsFiscal reports whether years begin in another month than January.
func (c Calendar) IsFiscal() bool { return c.YearStarts > time.January }

// DayOf returns the day on which a moment falls.
func (c Calendar) DayOf(moment time.Time) time.Time {
	year, month, day := moment.In(cmp.Or(c.Zone, moment.Location())).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Start returns the first day of the period that holds a day.
func (c Calendar) Start(g Grain, day time.Time) time.Time {
	switch g {
	case Day:
		return day
	case Week:
		return day.AddDate(0, 0, -int(day.Weekday()+7-c.WeekStarts)%7)
	}
	past := int(day.Month()+12-max(c.YearStarts, 1)) % g.Months()
	return time.Date(day.Year(), day.Month()-time.Month(past), 1, 0, 0, 0, 0, time.UTC)
}

// Label names the period that holds a day, so that labels sort in the order of time. A week has its first day, and
// a fiscal year both of its years, as in 2025/26.
func (c Calendar) Label(g Grain, day time.Time) string {
	first := c.Start(Year, day)
	year := first.Format("2006")
	if c.IsFiscal() {
		year += first.AddDate(1, 0, 0).Format("/06")
	}
	switch g {
	case Year:
		return year
	case Quarter:
		return fmt.Sprintf("%s-Q%d", year, (day.Month()+12-first.Month())%12/3+1)
	case Month:
		return day.Format("2006-01")
	}
	return c.Start(g, day).Format(time.DateOnly)
}

// DaysBetween counts the days from one to another.
func DaysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }
