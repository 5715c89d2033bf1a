package metrics

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// dated writes SQL on a column of dates, however they are stored.
type dated struct {
	dialect  source.Dialect
	calendar calendar.Calendar
	field    source.Field
	form     dates.Form
	// holdsMonths is set for text such as 2026-03, each of which counts as its month's first day.
	holdsMonths bool
	// isMoment is set if the values are instants, whose day depends on a time zone.
	isMoment bool
	// span holds the days for which the zone's changes of clock are written out.
	span days
}

var (
	monthText = regexp.MustCompile(`^\d{4}-\d\d$`)
	zoneMark  = regexp.MustCompile(`:\d\d(?:\.\d+)? ?(?:Z|[+-]\d\d(?::?\d\d)?)$`)
)

const sampledDates = 1000

func (c *compiler) datedBy(field source.Field) (*dated, error) {
	if known := c.dates[field]; known != nil {
		return known, nil
	}
	name := c.quote(field.Column.Name)
	rows, err := c.read(fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT %[3]d", name,
		c.dialect.QuoteTable(field.Table), sampledDates))
	if err != nil {
		return nil, err
	}
	var values []source.Value
	for _, row := range rows {
		values = append(values, row[0])
	}
	defined := c.defined.Column(field)
	d := &dated{dialect: c.dialect, calendar: c.defined.Calendar, field: field}
	d.form = defined.Form(dates.Detect(field.Column, values, true))
	d.holdsMonths = len(values) > 0 && !slices.ContainsFunc(values, func(v source.Value) bool {
		return !monthText.MatchString(v.Text)
	})
	if len(values) == 0 || d.isTyped() {
		d.form.Kind = cmp.Or(d.form.Kind, dates.ISO)
	}
	// Later rows may have days of one digit, and SQLite's expression for those reads all.
	d.form.Ragged = d.form.Ragged || !c.dialect.Typed && d.form.Separator != ""
	d.isMoment = d.form.IsClock() || d.form.Kind == dates.ISO && d.form.Timed &&
		(defined.IsInUTC() || d.hasZone() || zoneMark.MatchString(d.form.Example))
	switch {
	case !d.holdsMonths && (d.form.Guessed || d.form.SQL(c.dialect, "x") == ""):
		return nil,
			problem.Sentence("It is not clear how %s.%s stores its dates. Say so with stored_as in the definitions.",
				field.Table.Name, field.Column.Name)
	case d.isShifted() && c.dialect.Typed && !d.isTyped() && !d.form.IsClock():
		return nil,
			problem.Sentence("%s.%s holds times as text, which %s cannot move to another time zone. Take time_zone "+
				"out of the calendar, or use another date.", field.Table.Name, field.Column.Name, c.dialect.Name)
	}
	c.dates[field] = d
	return d, nil
}

func (d *dated) isTyped() bool { return d.dialect.Typed && d.field.Column.IsDate() }

// hasZone reports whether the column's type holds instants, which the engine shows in the session's zone.
func (d *dated) hasZone() bool {
	declared := strings.ToLower(d.field.Column.Type)
	return strings.Contains(declared, "with time zone") ||
		d.dialect.Syntax == sqltoken.MySQL && strings.HasPrefix(declared, "timestamp")
}

func (d *dated) isShifted() bool { return d.isMoment && d.calendar.Zone != nil }

func (d *dated) seconds(column string) string {
	if d.form.IsClock() {
		return d.form.Seconds(column)
	}
	if d.hasZone() {
		return fmt.Sprintf(d.dialect.ToEpoch, column)
	}
	return fmt.Sprintf(cmp.Or(d.dialect.UTCToEpoch, d.dialect.ToEpoch), column)
}

// storedDay gives YYYY-MM-DD as the value has it, with no regard to the calendar's zone.
func (d *dated) storedDay(column string) string {
	switch {
	case d.holdsMonths:
		return "(" + column + " || '-01')"
	case d.form.Kind == dates.ISO:
		return "substr(" + d.dialect.AsText(column) + ", 1, 10)"
	}
	return d.form.SQL(d.dialect, column)
}

// day gives YYYY-MM-DD in the calendar's zone. Not every engine knows zones, so the offsets are written out.
func (d *dated) day(column string) string {
	if !d.isShifted() {
		return d.storedDay(column)
	}
	seconds, changes := d.seconds(column), ""
	at := d.span.first.AddDate(0, 0, -2).In(d.calendar.Zone)
	for {
		_, offset := at.Zone()
		_, next := at.ZoneBounds()
		if next.IsZero() || next.After(d.span.last.AddDate(0, 0, 2)) {
			shift := fmt.Sprintf("(%d)", offset)
			if changes != "" {
				shift = fmt.Sprintf("CASE%s ELSE %d END", changes, offset)
			}
			return d.dialect.AsText(fmt.Sprintf(d.dialect.FromEpoch, "("+seconds+" + "+shift+")"))
		}
		changes, at = changes+fmt.Sprintf(" WHEN %s < %d THEN %d", seconds, next.Unix(), offset), next
	}
}

// within writes the conditions for a range of days, on the stored value where it can, so that an index serves them.
func (d *dated) within(column string, r days) (conditions []string) {
	subject, bound := d.storedDay(column), func(day time.Time) string {
		return sqltoken.Quote(day.Format(time.DateOnly))
	}
	midnight := func(day time.Time) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, cmp.Or(d.calendar.Zone, time.UTC))
	}
	switch {
	case d.form.IsClock():
		subject, bound = column, func(day time.Time) string { return d.form.Count(midnight(day)) }
	case d.isShifted():
		subject, bound = d.seconds(column), func(day time.Time) string { return fmt.Sprint(midnight(day).Unix()) }
	case d.isTyped():
		subject, bound = column, func(day time.Time) string {
			return "DATE " + sqltoken.Quote(day.Format(time.DateOnly))
		}
	case d.form.Kind == dates.ISO && !d.holdsMonths:
		subject = column
	}
	if !r.first.IsZero() {
		conditions = append(conditions, subject+" >= "+bound(r.first))
	}
	if !r.last.IsZero() {
		conditions = append(conditions, subject+" < "+bound(r.last.AddDate(0, 0, 1)))
	}
	return conditions
}

// maxListedPeriods is the most months, quarters or years that a query spells out. SQLite allows 500 terms in a UNION.
const maxListedPeriods = 480

var errTooLong = problem.Sentence("The dates run over too many years. Give a period.")

// label gives the calendar's label for each row's period.
func (d *dated) label(column string, g calendar.Grain) (string, error) {
	day := d.day(column)
	part := func(length int) string {
		if d.form.Kind == dates.ISO && !d.isShifted() {
			return fmt.Sprintf("substr(%s, 1, %d)", d.dialect.AsText(column), length)
		}
		return fmt.Sprintf("substr(%s, 1, %d)", day, length)
	}
	switch {
	case g == calendar.Day:
		return day, nil
	case g == calendar.Week:
		if d.dialect.Typed {
			day = "CAST(" + day + " AS DATE)"
		}
		return d.dialect.AsText(fmt.Sprintf(d.dialect.WeekStart, day, d.calendar.WeekStarts)), nil
	case g == calendar.Month:
		return part(len("2006-01")), nil
	case !d.calendar.IsFiscal() && g == calendar.Year:
		return part(len("2006")), nil
	case !d.calendar.IsFiscal():
		return fmt.Sprintf("(%s || CASE WHEN %s <= '03' THEN '-Q1' WHEN %[2]s <= '06' THEN '-Q2' WHEN %[2]s <= '09' "+
			"THEN '-Q3' ELSE '-Q4' END)", part(len("2006")), "substr("+day+", 6, 2)"), nil
	}
	starts := startsIn(d.calendar, g, d.span, maxListedPeriods)
	if starts == nil {
		return "", errTooLong
	}
	ladder := "CASE"
	for _, start := range slices.Backward(starts) {
		ladder += fmt.Sprintf(" WHEN %s >= '%s' THEN '%s'", day, start.Format(time.DateOnly),
			d.calendar.Label(g, start))
	}
	return ladder + " END", nil
}

// startsIn lists the first days of the periods that a range touches, or returns nil if there are too many.
func startsIn(c calendar.Calendar, g calendar.Grain, r days, most int) (starts []time.Time) {
	for start := c.Start(g, r.first); !start.After(r.last); start = g.Add(start, 1) {
		if starts = append(starts, start); len(starts) > most {
			return nil
		}
	}
	return starts
}
