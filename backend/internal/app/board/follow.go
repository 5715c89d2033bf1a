package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/standing"
)

// Filter keeps the rows in which table.column has one of some values.
type Filter struct {
	Column string   `json:"column"`
	Values []string `json:"values"`
}

func (f Filter) name() string { return words.Plain(f.Column[strings.LastIndexByte(f.Column, '.')+1:]) }

func (f Filter) String() string {
	return words.Capitalize(f.name()) + ": " + strings.Join(f.Values, ", ")
}

// Setting is what a board asks of all its tiles. Days is zero if they keep their own dates.
type Setting struct {
	Days    calendar.Period
	Filters []Filter
	Now     time.Time
}

// NewSetting reads a board's period, which may be empty.
func NewSetting(c calendar.Calendar, text string, filters []Filter, now time.Time) (Setting, error) {
	s := Setting{Now: now}
	s.Filters = slices.DeleteFunc(slices.Clone(filters), func(f Filter) bool { return len(f.Values) == 0 })
	if strings.TrimSpace(text) == "" {
		return s, nil
	}
	today := c.DayOf(now)
	days, ok := c.Parse(text, today, today)
	if !ok {
		return s, problem.New(problem.BadInput, "The period %s cannot be read. Write it like %s.", words.Quoted(text),
			calendar.Forms)
	}
	if s.Days = days; days.ToDate {
		s.Days.End = today.AddDate(0, 0, 1)
	}
	return s, nil
}

// String words the period and the filters, or is empty if there are none.
func (s Setting) String() string {
	parts := []string{words.Capitalize(period.Name(s.Days))}
	for _, f := range s.Filters {
		parts = append(parts, f.String())
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · ")
}

// Followed is a tile's method under a Setting.
type Followed struct {
	agent.Method
	// Days are those that the tile now covers. They are zero if it does not follow the period.
	Days calendar.Period
	// Unfollowed says in sentences what the tile cannot follow.
	Unfollowed []string

	// within gives the same method for other days. It is nil unless the tile covers just the board's period.
	within func(calendar.Period) (agent.Method, error)
}

// Follow sets a tile's method to the board's filters and period, as far as that can be done safely.
func (s Setting) Follow(ctx context.Context, runner *query.Runner, method agent.Method) Followed {
	f := Followed{Method: method}
	for _, filter := range s.Filters {
		if narrowed, ok := s.narrow(ctx, runner, f.Method, filter); ok {
			f.Method = narrowed
		} else {
			f.Unfollowed = append(f.Unfollowed, fmt.Sprintf("This does not follow the filter on %s, because its rows "+
				"do not each have one.", filter.name()))
		}
	}
	if s.Days.End.IsZero() {
		return f
	}
	if err := s.date(ctx, runner, &f); err != nil {
		f.Unfollowed = append(f.Unfollowed, fmt.Sprintf("This does not follow the period, because %v.", err))
	}
	return f
}

func (s Setting) narrow(ctx context.Context, runner *query.Runner, m agent.Method, f Filter) (agent.Method, bool) {
	field, err := runner.Defined().Field(f.Column, nil)
	switch {
	case err != nil || m.Pairing != nil:
		return m, false
	case m.Metrics != nil:
		m.Metrics = new(*m.Metrics)
		m.Metrics.Filters = append(slices.Clip(m.Metrics.Filters), metrics.Among(f.Column, f.Values...))
		_, err = runner.Compile(ctx, *m.Metrics, s.Now)
		return m, err == nil
	}
	var literals []string
	for _, value := range f.Values {
		for _, spelling := range runner.Defined().Column(field).SpellingsOf(value) {
			literals = append(literals, sqltoken.Quote(spelling))
		}
	}
	dialect := runner.Schema.Dialect
	m.SQL, err = standing.Narrow(runner.Defined(), m.SQL, field, func(column string) string {
		if dialect.Strict {
			column = dialect.AsText(column)
		}
		return column + " IN (" + strings.Join(literals, ", ") + ")"
	})
	return m, err == nil
}

var errReconciles = errors.New("it compares two whole tables")

func (s Setting) date(ctx context.Context, runner *query.Runner, f *Followed) error {
	var own calendar.Period
	var grain calendar.Grain
	var within func(calendar.Period) (agent.Method, error)
	switch request := f.Metrics; {
	case f.Pairing != nil:
		return errReconciles
	case request != nil:
		// Days that cannot be read fail the tile when it runs.
		own, _ = request.Days(runner.Defined().Calendar, s.Now)
		grain = request.Grain()
		within = func(p calendar.Period) (agent.Method, error) {
			return agent.Method{Metrics: new(request.Within(p))}, nil
		}
		if slices.ContainsFunc(request.Metrics, func(name string) bool { return isUndated(runner, name) }) {
			return period.ErrNoDates
		}
	default:
		tree, _ := runner.Schema.Parse(f.SQL) // Read refuses a query that cannot be parsed.
		dated, err := period.Subject{Source: runner.Reader(), Defined: runner.Defined()}.Read(ctx, tree, false)
		if err != nil {
			return err
		}
		own, grain = dated.Days, dated.Grain
		within = func(p calendar.Period) (agent.Method, error) {
			sql, err := dated.Within(p)
			return agent.Method{SQL: sql}, err
		}
	}
	days := s.daysFor(runner.Defined().Calendar, own, grain)
	method, err := within(days)
	if err != nil {
		return err
	}
	if f.Method, f.Days = method, days; grain == "" {
		f.within = within
	}
	return nil
}

func isUndated(runner *query.Runner, metric string) bool {
	m, err := runner.Defined().Measure(metric)
	return err == nil && m.Err == nil && slices.ContainsFunc(m.Bases(), func(base *definitions.Measure) bool {
		return base.Dated.Table == nil
	})
}

// daysFor gives the board's period. A trend that would shrink to a single point keeps its length instead, and ends
// with that period.
func (s Setting) daysFor(c calendar.Calendar, own calendar.Period, grain calendar.Grain) calendar.Period {
	if grain == "" || grain.Add(s.Days.Start, 1).Before(s.Days.End) {
		return s.Days
	} else if own.Start.IsZero() {
		return calendar.Period{End: s.Days.End}
	}
	start, end := c.Start(grain, s.Days.Last()), cmp.Or(own.End, c.DayOf(s.Now))
	for at := grain.Add(c.Start(grain, own.Start), 1); at.Before(end); at = grain.Add(at, 1) {
		start = grain.Add(start, -1)
	}
	return calendar.Period{Start: start, End: s.Days.End}
}
