package planner

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// period is a run of whole days in UTC, from start up to but not including end.
type period struct {
	start, end time.Time
	// yearless marks a month or quarter that the model gave without a year, so that code chose one.
	yearless bool
}

// periodForms tells a model how to write a period.
const periodForms = "2026-03, 2026-Q1, 2026, or 2026-03-02 to 2026-03-08. " +
	"If the goal gives no year, leave it out: March, or Q1"

var (
	dayRange     = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?: ?(?:to|/|\.\.|–|-) ?(\d{4}-\d\d-\d\d))?$`)
	besideToday  = regexp.MustCompile(`^(this|last) (month|quarter|year)$`)
	partOfYear   = regexp.MustCompile(`^(?:(\d{4})(?:[- ]|$))?(?:q([1-4])|-*(\d\d?)|([a-z]{3,9}))?(?:,? (\d{4}))?$`)
	monthsInUnit = map[string]int{"month": 1, "quarter": 3, "year": 12}
)

// parsePeriod reads a period as a model wrote it: in one of periodForms, or in a form that small models
// slip into, such as "March 2026" or "last month". A month or quarter with no year is taken as the last
// one that had begun by latest.
func parsePeriod(text string, today, latest time.Time) (period, bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if parts := dayRange.FindStringSubmatch(text); parts != nil {
		return parseDays(parts[1], parts[2])
	}
	if parts := besideToday.FindStringSubmatch(text); parts != nil {
		months := monthsInUnit[parts[2]]
		current := wholeMonths(today.Year(), (int(today.Month())-1)/months*months+1, months)
		if parts[1] == "last" {
			return current.previous(), true
		}
		return current, true
	}
	parts := partOfYear.FindStringSubmatch(text)
	if parts == nil || text == "" {
		return period{}, false
	}
	year, quarter, month := parts[1]+parts[5], parts[2], parts[3]+parts[4]
	first, months := 1, 12
	if number, err := strconv.Atoi(quarter); err == nil {
		first, months = 3*number-2, 3
	} else if month != "" {
		first, months = monthNumber(month), 1
	}
	if first == 0 || len(year) > 4 {
		return period{}, false
	}
	if number, err := strconv.Atoi(year); err == nil {
		return wholeMonths(number, first, months), true
	}
	p := wholeMonths(latest.Year(), first, months)
	if p.start.After(latest) {
		p = wholeMonths(latest.Year()-1, first, months)
	}
	p.yearless = true
	return p, true
}

// parseDays makes a period of its first and last day. With no last day, it is one day long.
func parseDays(first, last string) (period, bool) {
	if last == "" {
		last = first
	}
	start, startErr := time.Parse(time.DateOnly, first)
	lastDay, lastErr := time.Parse(time.DateOnly, last)
	return period{start: start, end: lastDay.AddDate(0, 0, 1)}, startErr == nil && lastErr == nil && first <= last
}

// monthNumber reads a month's number, or the start of its English name. It returns 0 for anything else.
func monthNumber(text string) int {
	number, _ := strconv.Atoi(text)
	for month := time.January; month <= time.December; month++ {
		if number == int(month) || strings.HasPrefix(strings.ToLower(month.String()), text) {
			return int(month)
		}
	}
	return 0
}

func wholeMonths(year, first, months int) period {
	start := time.Date(year, time.Month(first), 1, 0, 0, 0, 0, time.UTC)
	return period{start: start, end: start.AddDate(0, months, 0)}
}

// dayOf is the calendar day of a moment in its own time zone, as midnight UTC.
func dayOf(moment time.Time) time.Time {
	return time.Date(moment.Year(), moment.Month(), moment.Day(), 0, 0, 0, 0, time.UTC)
}

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

func dayName(day time.Time) string { return day.Format("2 January 2006") }

func (p period) days() int { return daysBetween(p.start, p.end) }

func (p period) lastDay() time.Time { return p.end.AddDate(0, 0, -1) }

// months counts the period's months. It is 0 unless the period is made of whole months.
func (p period) months() int {
	if p.start.Day() != 1 || p.end.Day() != 1 {
		return 0
	}
	return 12*(p.end.Year()-p.start.Year()) + int(p.end.Month()-p.start.Month())
}

// previous is the period just before p, with as many whole months or else as many days.
func (p period) previous() period {
	if months := p.months(); months > 0 {
		return period{start: p.start.AddDate(0, -months, 0), end: p.start}
	}
	return period{start: p.start.AddDate(0, 0, -p.days()), end: p.start}
}

// String names the period so that it can follow the word "in".
func (p period) String() string {
	const monthAndYear = "January 2006"
	switch months, last := p.months(), p.lastDay(); {
	case p.days() == 1:
		return "the day of " + dayName(last)
	case months == 0:
		return fmt.Sprintf("the %d days from %s to %s", p.days(), dayName(p.start), dayName(last))
	case months == 1:
		return last.Format(monthAndYear)
	case p.start.Year() != last.Year():
		return p.start.Format(monthAndYear) + " to " + last.Format(monthAndYear)
	case months == 12:
		return last.Format("2006")
	default:
		return p.start.Month().String() + " to " + last.Format(monthAndYear)
	}
}
