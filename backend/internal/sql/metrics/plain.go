package metrics

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Plain writes a request for one metric with no groups as a single SELECT, whose rows can be taken apart. It fails
// for a formula of metrics that take different rows.
func Plain(
	ctx context.Context, src source.Source, defined *definitions.Bound, request Request, now time.Time,
) (string, error) {
	c, err := compile(ctx, src, defined, request, now)
	if err != nil {
		return "", err
	}
	m := c.Measures[0]
	if len(c.scans) > 1 {
		var names []string
		for _, base := range m.Bases() {
			names = append(names, words.Quoted(base.Name))
		}
		return "", Mistake{problem.Sentence("“%s” is made from different rows. Look into %s instead.", m.Name,
			words.List(names, "or"))}
	}
	s, value := c.scans[0], c.value(m, current)
	for i, base := range s.measures {
		// The bracket after the name keeps total_1 from matching total_12.
		for _, next := range []string{",", ")", " "} {
			value = strings.ReplaceAll(value+" ", fmt.Sprint(current, "1.", c.totalName(base), next),
				"("+s.totals[i]+")"+next)
		}
	}
	s.measures, s.totals = s.measures[:1], []string{strings.TrimSpace(value)}
	return s.query(c.within)
}

// Of returns the request for one figure in the result of r, and the label and the grain of its period if the rows are
// periods. It reports false for a column that is no metric's.
func (r Request) Of(
	defined *definitions.Bound, columns []string, row []source.Value, column int,
) (one Request, label string, grain calendar.Grain, ok bool) {
	name := columns[column]
	m, err := defined.Measure(name)
	for _, ending := range []string{" before", " change"} {
		if err != nil && r.Compare != "" {
			m, err = defined.Measure(strings.TrimSuffix(name, ending))
		}
	}
	if err != nil || len(row) < len(r.By) {
		return one, "", "", false
	}
	one = Request{Metrics: []string{m.Name}, Period: r.Period, From: r.From, To: r.To}
	one.Filters = slices.DeleteFunc(slices.Clone(r.Filters), func(text string) bool {
		f, _ := parseFilter(text)
		_, unknown := defined.Measure(f.subject)
		return unknown == nil && !strings.Contains(f.subject, ".")
	})
	for i, group := range r.By {
		if grainNamed(group) != "" {
			label, grain = row[i].Text, grainNamed(group)
		} else {
			one.Filters = append(one.Filters, Among(group, row[i].Text))
		}
	}
	return one, label, grain, true
}

// Among writes the filter that a column has one of some values. An empty text stands for no value.
func Among(column string, values ...string) string {
	var items []string
	for _, value := range values {
		if items = append(items, sqltoken.Quote(value)); value == "" {
			items[len(items)-1] = "null"
		}
	}
	return column + " in " + strings.Join(items, ", ")
}

// Grain is the length of the periods by which the request groups, or is empty.
func (r Request) Grain() calendar.Grain {
	for _, group := range r.By {
		if grain := grainNamed(group); grain != "" {
			return grain
		}
	}
	return ""
}

// Days returns the days that the request asks for. An end that is open is zero.
func (r Request) Days(c calendar.Calendar, now time.Time) (calendar.Period, error) {
	within, _, err := r.period(c, c.DayOf(now))
	if within.last.IsZero() {
		return calendar.Period{Start: within.first}, err
	}
	return calendar.Period{Start: within.first, End: within.last.AddDate(0, 0, 1)}, err
}

// Within returns the request for other days. An end that is zero is left open.
func (r Request) Within(p calendar.Period) Request {
	if r.Period, r.From, r.To = "", "", ""; !p.Start.IsZero() {
		r.From = p.Start.Format(time.DateOnly)
	}
	if !p.End.IsZero() {
		r.To = p.Last().Format(time.DateOnly)
	}
	return r
}

// Dates writes SQL on a column of dates, however they are stored.
type Dates struct{ dated dated }

// DatesIn reads a little of a column, to learn how its dates are stored.
func DatesIn(ctx context.Context, src source.Source, defined *definitions.Bound, field source.Field) (Dates, error) {
	found, err := newCompiler(ctx, src, defined).datedBy(field)
	if err != nil {
		return Dates{}, err
	}
	return Dates{*found}, nil
}

// Day gives a value's day as YYYY-MM-DD.
func (d Dates) Day(column string) string { return d.dated.storedDay(column) }

// Within is the condition that a value lies in a period, of which one end may be open.
func (d Dates) Within(column string, p calendar.Period) string {
	wanted := days{first: p.Start}
	if !p.End.IsZero() {
		wanted.last = p.Last()
	}
	return "(" + strings.Join(d.dated.within(column, wanted), " AND ") + ")"
}
