package planner

import (
	"fmt"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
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

// parsePeriod reads a period as a model wrote it. A month or quarter with no year is taken as the last one that had
// begun by latest.
func parsePeriod(c calendar.Calendar, text string, today, latest time.Time) (period, bool) {
	p, ok := c.Parse(text, today, latest)
	return period{p.Start, p.End, p.Yearless}, ok
}

func dayName(day time.Time) string { return day.Format("2 January 2006") }

func (p period) days() int { return calendar.DaysBetween(p.start, p.end) }

func (p period) lastDay() time.Time { return p.end.AddDate(0, 0, -1) }

// months counts the period's months. It is 0 unless the period is made of whole months.
func (p period) months() int {
	return calendar.Period{Start: p.start, End: p.end}.Months()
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
