package metrics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
)

// Compiled is the SQL for a request, with what it covers.
type Compiled struct {
	Request  Request
	SQL      string
	Measures []*definitions.Measure
	// FirstDay and LastDay bound the days that were asked for. Either is empty if that end is open.
	FirstDay, LastDay string
	// Moves is the step by which they move with today, or empty.
	Moves calendar.Grain
	// Explanation says in sentences what is worked out, and Caveats what a reader might not expect.
	Explanation, Caveats []string
	// Days words the request's days, and Scope those and its filters. Either can begin a sentence, and may be empty.
	Days, Scope string
}

// Mistake says what is wrong with a request, or with a definition that it needs. It quotes no stored value.
type Mistake struct{ error }

func (m Mistake) Unwrap() error { return m.error }

// failure is an error of the database's, which is no Mistake.
type failure struct{ error }

type compiler struct {
	ctx     context.Context
	source  source.Source
	defined *definitions.Bound
	dialect source.Dialect
	quote   func(string) string
	today   time.Time
	Compiled

	scans      []*scan
	groupNames []string
	// keys names the column of each group within the query.
	keys          []string
	grain         calendar.Grain
	rowFilters    []filter
	metricFilters []filter
	// within holds the days that were asked for, and covered those from the first period shown to the last.
	within, covered days
	// back moves a day to the one that it is compared with. It is nil if there is no comparison.
	back  func(time.Time) time.Time
	dates map[source.Field]*dated
}

// Compile writes the SQL for a request. It reads a little from src: how dates are stored, and where they begin and end.
func Compile(
	ctx context.Context, src source.Source, defined *definitions.Bound, request Request, now time.Time,
) (*Compiled, error) {
	c, err := compile(ctx, src, defined, request, now)
	if err != nil {
		return nil, err
	}
	return &c.Compiled, nil
}

func newCompiler(ctx context.Context, src source.Source, defined *definitions.Bound) *compiler {
	return &compiler{
		ctx: ctx, source: src, defined: defined, dialect: defined.Schema.Dialect,
		quote: defined.Schema.Dialect.QuoteName, dates: map[source.Field]*dated{},
	}
}

func compile(
	ctx context.Context, src source.Source, defined *definitions.Bound, request Request, now time.Time,
) (*compiler, error) {
	c := newCompiler(ctx, src, defined)
	c.Request, c.today = request, defined.Calendar.DayOf(now)
	for _, step := range []func() error{c.readRequest, c.readPeriod, c.planScans, c.findExtent, c.write} {
		err := step()
		if failed, ok := errors.AsType[failure](err); ok {
			return nil, failed.error
		} else if err != nil {
			return nil, Mistake{err}
		}
	}
	c.explain()
	return c, nil
}

func (c *compiler) read(sql string) ([][]source.Value, error) {
	rows, err := source.Collect(c.ctx, c.source, sql, sampledDates)
	if err != nil {
		return nil, failure{err}
	}
	return rows, nil
}

const maxTerms = 40

func (c *compiler) readRequest() error {
	r := c.Request
	switch {
	case len(c.defined.Measures()) == 0:
		return problem.Sentence("No metric has been defined for this data. Add one to its definitions.")
	case len(r.Metrics) == 0:
		return problem.Sentence("Name at least one metric.")
	case len(r.Metrics)+len(r.By)+len(r.Filters) > maxTerms:
		return problem.Sentence("Ask for at most %d metrics, groups and filters at once.", maxTerms)
	case r.Limit < 0:
		return problem.Sentence("The limit must be 1 or more.")
	}
	for _, name := range r.Metrics {
		m, err := c.measure(name)
		if err != nil {
			return err
		}
		if !slices.Contains(c.Measures, m) {
			c.Measures = append(c.Measures, m)
		}
	}
	for _, name := range r.By {
		switch grain := grainNamed(name); {
		case grain == "":
			c.groupNames, c.keys = append(c.groupNames, name), append(c.keys, fmt.Sprint("group_", len(c.keys)+1))
		case c.grain != "":
			return problem.Sentence("Group by one length of period, not by both %s and %s.", c.grain, grain)
		default:
			c.grain = grain
		}
	}
	for _, text := range r.Filters {
		f, err := parseFilter(text)
		if err != nil {
			return err
		}
		if _, unknown := c.defined.Measure(f.subject); unknown == nil && !strings.Contains(f.subject, ".") {
			c.metricFilters = append(c.metricFilters, f)
		} else {
			c.rowFilters = append(c.rowFilters, f)
		}
	}
	return nil
}

func grainNamed(name string) calendar.Grain {
	if grain := calendar.Grain(strings.ToLower(strings.TrimSpace(name))); slices.Contains(calendar.Grains, grain) {
		return grain
	}
	return ""
}

func (c *compiler) measure(name string) (*definitions.Measure, error) {
	m, err := c.defined.Measure(name)
	if err != nil {
		return nil, err
	}
	return m, m.Err
}

func (c *compiler) readPeriod() error {
	within, whole, err := c.Request.period(c.defined.Calendar, c.today)
	if err != nil {
		return err
	}
	c.within, c.Moves = within, whole.Moves
	if c.Request.Compare != "" {
		if err := c.readComparison(whole); err != nil {
			return err
		}
	}
	for day, text := range map[*time.Time]*string{&c.within.first: &c.FirstDay, &c.within.last: &c.LastDay} {
		if !day.IsZero() {
			*text = day.Format(time.DateOnly)
		}
	}
	return nil
}

// readComparison decides which days each is compared with. A period that is still open ends today, and so the one
// before it is cut at the same point.
func (c *compiler) readComparison(whole calendar.Period) error {
	grain, steps := c.grain, 1
	switch compare := strings.ToLower(c.Request.Compare); {
	case compare != "previous" && compare != "year":
		return problem.Sentence("Compare with “previous” for the period before, or with “year” for the year before.")
	case grain == "" && !c.within.isClosed():
		return problem.Sentence("A comparison needs a period with both ends, or groups by period.")
	case compare == "year" && grain != "" && grain.Months() == 0:
		// Days and weeks are compared with the same days of the week.
		grain, steps = calendar.Week, 52
	case compare == "year":
		grain = calendar.Year
	case grain == "":
		grain, steps = whole.Step()
	}
	c.back = func(day time.Time) time.Time { return grain.Add(day, -steps) }
	if c.within.last.After(c.today) && !c.within.first.After(c.today) {
		c.within.last = c.today
	}
	return nil
}

func (c *compiler) planScans() error {
	needed := slices.Clone(c.Measures)
	for _, f := range c.metricFilters {
		m, err := c.measure(f.subject)
		if err != nil {
			return err
		}
		needed = append(needed, m)
	}
	for _, m := range needed {
		for _, base := range m.Bases() {
			at := slices.IndexFunc(c.scans, func(s *scan) bool { return takeSameRows(s.measures[0], base) })
			if at < 0 {
				c.scans = append(c.scans, &scan{compiler: c, measures: []*definitions.Measure{base}})
			} else if !slices.Contains(c.scans[at].measures, base) {
				c.scans[at].measures = append(c.scans[at].measures, base)
			}
		}
	}
	for _, s := range c.scans {
		if err := s.prepare(); err != nil {
			return err
		}
		if !slices.Equal(s.fields, c.scans[0].fields) {
			return problem.Sentence("These metrics take a group from different tables. Write each group as " +
				"table.column.")
		}
	}
	return nil
}

// findExtent closes the open ends of the range with the data's own, where the query has to list days.
func (c *compiler) findExtent() error {
	var found days
	for _, s := range c.scans {
		if s.dated == nil || c.within.isClosed() || c.grain == "" && !s.dated.isShifted() {
			continue
		}
		own, err := s.extent()
		if err != nil {
			return err
		}
		if own.isClosed() && (found.isOpen() || own.first.Before(found.first)) {
			found.first = own.first
		}
		if own.last.After(found.last) {
			found.last = own.last
		}
	}
	c.covered = days{cmp.Or(c.within.first, found.first), cmp.Or(c.within.last, found.last)}
	if c.within.last.After(c.today) && c.Moves != "" && !c.within.first.After(c.today) {
		// The rest of this year has had no rows yet, which is not a run of zeros.
		c.covered.last = c.today
	}
	span := days{cmp.Or(c.covered.first, c.today), cmp.Or(c.within.last, c.covered.last, c.today)}
	if c.back != nil {
		span.first = c.back(span.first)
	}
	for _, s := range c.scans {
		if s.dated != nil {
			if s.dated.span = span; s.dated.isShifted() && span.last.Year()-span.first.Year() > maxListedPeriods/4 {
				return errTooLong
			}
		}
	}
	return nil
}

// before returns the days that the request's are compared with.
func (c *compiler) before() (r days) {
	if !c.within.first.IsZero() {
		r.first = c.back(c.within.first)
	}
	if !c.covered.last.IsZero() {
		r.last = c.covered.last
		// Without a last day the data's last period counts as whole, unless today is in it.
		if c.within.last.IsZero() {
			r.last = c.grain.Add(c.defined.Calendar.Start(c.grain, r.last), 1).AddDate(0, 0, -1)
		}
		if c.within.last.IsZero() && r.last.After(c.today) && !c.covered.last.After(c.today) {
			r.last = c.today
		}
		r.last = c.back(r.last)
	}
	return r
}
