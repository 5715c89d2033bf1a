package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/sql/query"
)

// Figure is one cell of an answer's result.
type Figure struct {
	SQL string
	// Request is set if the SQL was compiled from it, at the time Asked.
	Request *metrics.Request
	Asked   time.Time
	Columns []string
	Row     []source.Value
	Column  int
}

func (f Figure) name() string { return chart.Describe(f.Columns, nil)[f.Column].Title }

// dated is a figure that can be worked out for any period.
type dated struct {
	field source.Field
	// days are the figure's own. An end that is open is zero.
	days   calendar.Period
	within func(calendar.Period) (Total, error)
}

// Why compares a figure with the period before its own or, with yearBefore, with the same days a year before.
func Why(ctx context.Context, runner *query.Runner, figure Figure, yearBefore bool, now time.Time) (*Change, error) {
	read := datedQuery
	if figure.Request != nil {
		read = datedMetric
	}
	d, err := read(ctx, runner, figure)
	if err != nil {
		return nil, refusal(err)
	}
	days, remarks := d.days, []string{}
	today := runner.Defined().Calendar.DayOf(now)
	if days.Start.IsZero() {
		days = LatestMonth(runner, d.field, cmp.Or(days.End, today))
		remarks = append(remarks, fmt.Sprintf("This figure has no period of its own, so the last whole month of %s "+
			"was taken.", words.Plain(d.field.Column.Name)))
	} else if remark, err := d.confirm(ctx, figure); err != nil {
		return nil, refusal(err)
	} else if remark != "" {
		remarks = append(remarks, remark)
	}
	step, count := days.Step()
	if tomorrow := today.AddDate(0, 0, 1); days.End.IsZero() || days.End.After(tomorrow) &&
		days.Start.Before(tomorrow) {
		if days.End = tomorrow; d.days.End.IsZero() {
			step, count = days.Step()
		}
		remarks = append(remarks, "The period is not over yet, so it is compared with as many days of the earlier one.")
	}
	if yearBefore {
		step, count = calendar.Year, 1
	}
	earlierDays := days.Moved(step, -count)
	earlier, err := d.within(earlierDays)
	if err != nil {
		return nil, refusal(err)
	}
	later, err := d.within(days)
	if err != nil {
		return nil, refusal(err)
	}
	c, err := Between(ctx, runner, earlier, later)
	if err != nil {
		return nil, refusal(err)
	}
	c.Measure, c.From, c.To = figure.name(), period.Name(earlierDays), period.Name(days)
	c.Remarks = slices.Concat(remarks, shortfall(runner, d.field, earlierDays, days), c.Remarks)
	c.Summary = c.summary()
	return c, nil
}

func refusal(err error) error {
	if failure, is := errors.AsType[*source.QueryError](err); is {
		return problem.New(problem.BadInput, "The change could not be worked out: %s", failure.Message)
	}
	switch {
	case errors.Is(err, period.ErrNoDates), errors.Is(err, period.ErrUnclear):
		return problem.New(problem.BadInput, "This figure has no earlier period to compare with, because %v. "+
			"Ask for it by month, and then choose a month.", err)
	case errors.As(err, &metrics.Mistake{}):
		return problem.New(problem.BadInput, "%v", err)
	}
	return err
}

// confirm works the figure out again. If that gives another value, it says so.
func (d dated) confirm(ctx context.Context, figure Figure) (remark string, err error) {
	total, err := d.within(d.days)
	if err != nil {
		return "", err
	}
	value, _, err := total.valueWhere(ctx, total.conditions())
	shown, _ := figure.Row[figure.Column].Float()
	if err != nil || total.gives(value, shown) {
		return "", err
	}
	return fmt.Sprintf("Worked out again for %s, the figure is %s, and not the %s that is shown. The data may have "+
		"changed since.", period.Name(d.days), words.Amount(value), words.Amount(shown)), nil
}

func datedMetric(ctx context.Context, runner *query.Runner, f Figure) (dated, error) {
	defined := runner.Defined()
	request, label, grain, ok := f.Request.Of(defined, f.Columns, f.Row, f.Column)
	if !ok {
		return dated{}, problem.New(problem.BadInput, "Choose the metric itself, and not its share or its change.")
	}
	m, _ := defined.Measure(request.Metrics[0])
	if m.Err != nil {
		return dated{}, problem.New(problem.BadInput, "%v", m.Err)
	}
	d := dated{field: m.Bases()[0].Dated}
	if d.field.Table == nil {
		return d, period.ErrNoDates
	}
	var err error
	d.days, err = request.Days(defined.Calendar, f.Asked)
	if named, isPeriod := defined.Calendar.Parse(label, f.Asked, f.Asked); isPeriod {
		d.days = overlap(d.days, calendar.Period{Start: named.Start, End: grain.Add(named.Start, 1)})
	}
	d.within = func(p calendar.Period) (Total, error) { return metricTotal(ctx, runner, request.Within(p), f.Asked) }
	return d, err
}

func metricTotal(ctx context.Context, runner *query.Runner, request metrics.Request, now time.Time) (Total, error) {
	sql, err := metrics.Plain(ctx, runner.Reader(), runner.Defined(), request, now)
	if err != nil {
		return Total{}, err
	}
	return totalIn(ctx, runner, sql, []source.Value{{}}, 0)
}

func datedQuery(ctx context.Context, runner *query.Runner, f Figure) (dated, error) {
	own, err := totalIn(ctx, runner, f.SQL, f.Row, f.Column)
	if err != nil {
		return dated{}, err
	}
	read, err := period.Subject{Source: own.source, Defined: runner.Defined()}.Read(ctx, own.cell.Tree, true)
	if err != nil {
		return dated{}, err
	}
	d := dated{field: read.Field, days: read.Days}
	isPeriod := func(key lineage.Condition) bool { return slices.Contains(period.FieldsOf(key.Expr), read.Field) }
	if at := slices.IndexFunc(own.cell.Keys, isPeriod); at >= 0 {
		named, err := own.periodOf(ctx, read, runner.Defined().Calendar)
		if err != nil {
			return d, err
		}
		d.days = overlap(d.days, named)
	}
	d.within = func(p calendar.Period) (Total, error) {
		sql, err := read.Within(p)
		if err != nil {
			return Total{}, err
		}
		tree, err := runner.Schema.Parse(sql)
		moved := Total{cell: lineage.CellOf(tree, f.Row, f.Column), known: own.known, source: own.source}
		if err != nil || moved.cell == nil || moved.cell.Groups != "" && moved.cell.With != own.cell.With {
			return Total{}, errNoRows
		}
		// The group is picked as in the query that was shown, since the other period need not have its labels.
		moved.cell.Keys = slices.DeleteFunc(slices.Clone(own.cell.Keys), isPeriod)
		return moved, nil
	}
	return d, nil
}

// periodOf finds the period in which a group's rows lie. It goes by their dates, since a label may be written in any
// way.
func (t Total) periodOf(ctx context.Context, read *period.Dated, c calendar.Calendar) (calendar.Period, error) {
	columns := columnsOf(t.cell.Select, t.cell.Tree.Dialect.QuoteName)
	at := slices.IndexFunc(columns, func(column reached) bool { return column.Field == read.Field })
	if at < 0 || read.Grain == "" {
		return calendar.Period{}, period.ErrUnclear
	}
	day := read.Dates.Day(columns[at].sql)
	rows, err := source.Collect(ctx, t.source,
		t.cell.With+"SELECT min("+day+"), max("+day+") FROM "+t.cell.From+lineage.Where(t.conditions()), 1)
	if err != nil {
		return calendar.Period{}, err
	}
	first, noFirst := time.Parse(time.DateOnly, rows[0][0].Text)
	last, noLast := time.Parse(time.DateOnly, rows[0][1].Text)
	// A query's own years and quarters are the calendar's, unless the rows show that they are the user's.
	for _, by := range []calendar.Calendar{calendar.Default, c, {WeekStarts: time.Sunday}} {
		start := by.Start(read.Grain, first)
		if end := read.Grain.Add(start, 1); noFirst == nil && noLast == nil && last.Before(end) {
			return calendar.Period{Start: start, End: end}, nil
		}
	}
	return calendar.Period{}, period.ErrUnclear
}

// overlap cuts a period down to some bounds, of which either end may be open.
func overlap(bounds, p calendar.Period) calendar.Period {
	if bounds.Start.After(p.Start) {
		p.Start = bounds.Start
	}
	if !bounds.End.IsZero() && bounds.End.Before(p.End) {
		p.End = bounds.End
	}
	return p
}

// nearEnd is how many days before a period's end its data may stop, as for a weekend, and still count as whole.
const nearEnd = 3

func extent(runner *query.Runner, field source.Field) (first, last time.Time, isKnown bool) {
	column := runner.Schema.Profile.Column(field)
	first, noFirst := time.Parse(time.DateOnly, column.Min)
	last, noLast := time.Parse(time.DateOnly, column.Max)
	return first, last, noFirst == nil && noLast == nil
}

// LatestMonth is the last whole month before a day in which a column has dates.
func LatestMonth(runner *query.Runner, field source.Field, before time.Time) calendar.Period {
	if _, last, isKnown := extent(runner, field); isKnown && last.AddDate(0, 0, nearEnd+1).Before(before) {
		before = last.AddDate(0, 0, nearEnd+1)
	}
	end := calendar.Default.Start(calendar.Month, before)
	return calendar.Period{Start: end.AddDate(0, -1, 0), End: end}
}

// shortfall says where the data covers only a part of a period, which would move the figure by itself.
func shortfall(runner *query.Runner, field source.Field, earlier, later calendar.Period) []string {
	first, last, isKnown := extent(runner, field)
	if !isKnown || !runner.Schema.Profile.Whole(field.Table) {
		return nil
	}
	gap := max(nearEnd, 3*calendar.DaysBetween(first, last)/max(runner.Schema.Profile.Column(field).Distinct-1, 1))
	switch {
	case calendar.DaysBetween(last, later.Last()) > gap && !last.Before(later.Start):
		return []string{"The data ends on " + last.Format("2 January 2006") + ", before the later period does."}
	case calendar.DaysBetween(earlier.Start, first) > gap && first.Before(earlier.End):
		return []string{"The data begins on " + first.Format("2 January 2006") + ", after the earlier period does."}
	}
	return nil
}
