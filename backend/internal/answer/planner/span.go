package planner

import (
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

// span is the stretch of time that some date columns cover, by their profile. The zero span is unknown.
type span struct {
	first, last time.Time
	// sampled says that not every row was read, so that the dates may run further.
	sampled bool
	// distinct is the greatest number of different dates in one of the columns.
	distinct int
}

func (s span) known() bool { return s.distinct > 0 }

// exact reports whether the data is known to have no date outside the span.
func (s span) exact() bool { return s.known() && !s.sampled }

// excludes reports whether the data is known to have no date in the period.
func (s span) excludes(p period) bool {
	return s.exact() && (p.start.After(s.last) || !p.end.After(s.first))
}

// latest is the day from which a month with no year is looked for, going back. That is the data's last day,
// or today if the data runs on past today, as due dates do.
func (s span) latest(today time.Time) time.Time {
	if !s.known() || s.last.After(today) && !s.first.After(today) {
		return today
	}
	return s.last
}

// usualGap is the average number of days from one date in the data to the next, and at least 1.
func (s span) usualGap() int {
	return max(calendar.DaysBetween(s.first, s.last)/max(s.distinct-1, 1), 1)
}

// spanOf covers those of the fields that hold dates.
func (v *investigation) spanOf(fields []source.Field) (s span) {
	for _, field := range fields {
		column := v.Schema.Profile.Column(field)
		first, firstErr := time.Parse(time.DateOnly, column.Min)
		last, lastErr := time.Parse(time.DateOnly, column.Max)
		if firstErr != nil || lastErr != nil {
			continue
		}
		if !s.known() || first.Before(s.first) {
			s.first = first
		}
		if !s.known() || last.After(s.last) {
			s.last = last
		}
		s.sampled = s.sampled || !v.Schema.Profile.Whole(field.Table)
		s.distinct = max(s.distinct, column.Distinct)
	}
	return s
}

// shareable returns the unknown span if stored values may not be shared. A year that is chosen from the
// data appears in the questions that a model reads.
func (v *investigation) shareable(data span) span {
	if v.Gate.Share < llm.Sample {
		return span{}
	}
	return data
}

// wholeSpan covers every date column in the database.
func (v *investigation) wholeSpan() span {
	var fields []source.Field
	for _, table := range v.Schema.Readable() {
		fields = append(fields, table.Fields()...)
	}
	return v.spanOf(fields)
}

// spanBehind covers the date columns that a finding's query reads.
func (v *investigation) spanBehind(f *Finding) span {
	final := f.FinalQuery()
	if final == nil || final.Tree == nil {
		return span{}
	}
	var fields []source.Field
	for _, selected := range final.Tree.Selects {
		for expr := range selected.All() {
			if field, stored := expr.Origin(); stored {
				fields = append(fields, field)
			}
		}
	}
	return v.spanOf(fields)
}
