package verify

import (
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// period is a length of time, in months.
type period int

const (
	noPeriod period = 0
	month    period = 1
	quarter  period = 3
	year     period = 12
)

// periodOf returns the period into which a call puts a date.
func periodOf(call *sqltree.Expr) period { return period(call.DatePart().Months) }

func (p period) start(day time.Time) time.Time {
	return time.Date(day.Year(), day.Month()-(day.Month()-1)%time.Month(p), 1, 0, 0, 0, 0, time.UTC)
}

func (p period) name(day time.Time) string {
	switch p {
	case month:
		return day.Format("January 2006")
	case quarter:
		return fmt.Sprintf("Q%d %d", (day.Month()+2)/3, day.Year())
	}
	return day.Format("2006")
}

// comparedPeriods finds the finest period by which a select sets totals side by side, and its column of dates.
func comparedPeriods(s *sqltree.Select) (finest period, column *sqltree.Expr) {
	terms := slices.Clone(s.GroupBy)
	if sums := totals(s); len(terms) == 0 && len(sums) > 1 {
		for _, total := range sums {
			terms = append(append(terms, total.Args...), total.Filter)
		}
	}
	hasYear := false
	for _, term := range terms {
		if term == nil {
			continue
		}
		for part := range term.Definition().All() {
			call := part.Definition()
			p, columns := periodOf(call), call.Columns()
			if p == noPeriod || len(columns) == 0 {
				continue
			}
			hasYear = hasYear || call.DatePart().HasYear
			if p == month &&
				term.Definition().Has(func(e *sqltree.Expr) bool { return e.Is("/") && e.Args[1].Text == "3" }) {
				p = quarter
			}
			if finest == noPeriod || p < finest {
				finest, column = p, columns[0]
			}
		}
	}
	if !hasYear && s.Where == nil {
		// Such a query puts the Januaries of all years together, so no group stands for the last period alone.
		return noPeriod, nil
	}
	return finest, column
}

// partialPeriod finds a month, quarter or year in the middle of which the data ends, and whose total is compared
// with those of whole periods.
func (c *checker) partialPeriod(s *sqltree.Select) {
	p, column := comparedPeriods(s)
	if p == noPeriod || !slices.ContainsFunc(totals(s), func(e *sqltree.Expr) bool { return !e.Is("AVG") }) ||
		slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Kind == DateFormat }) {
		return
	}
	field, ok := column.Origin()
	if !ok {
		return
	}
	form := dates.Detect(c.sample(field), true)
	if form.SQL(c.dialect, "x") == "" {
		return
	}
	days := c.days("SELECT DISTINCT %s FROM %s ORDER BY 1 DESC LIMIT 800",
		form.SQL(c.dialect, c.quote(field.Column.Name)), c.dialect.QuoteTable(field.Table))
	if len(days) < 2 || !endsInside(days, p) {
		return
	}
	// The filters may leave that period out, or leave nothing to compare it with.
	reader := column.Relation.Select
	iso := form.SQL(c.dialect, c.text(column))
	if c.isCorrelated(reader, reader.FromSpan) {
		return
	}
	span := c.days("%sSELECT min(%s) %s UNION ALL SELECT max(%[2]s) %[3]s ORDER BY 1",
		c.Tree.With(reader.Query, nil), iso, c.input(reader, nil))
	if last := p.start(days[0]); len(span) < 2 || span[1].Before(last) || !span[0].Before(last) {
		return
	}
	end := days[0].Format("2 January 2006")
	c.report(Finding{
		Kind: PartialPeriod,
		Message: fmt.Sprintf("%s is incomplete: the data ends on %s. "+
			"Its figure cannot be compared with the others as it stands.", p.name(days[0]), end),
		Advice: fmt.Sprintf("The data ends on %s, so %s is incomplete. Compare like with like, or say so.", end,
			p.name(days[0])),
	})
}

func (c *checker) days(format string, args ...any) []time.Time {
	rows, _ := c.probe(maxProbeRows, fmt.Sprintf(format, args...))
	var days []time.Time
	for _, row := range rows {
		if day, err := time.Parse(time.DateOnly, row[0].Text); err == nil {
			days = append(days, day)
		}
	}
	return days
}

// endsInside reports whether the data ends before its last period does. The days are given latest first. It does
// so if the rest of the period is at least as long as any recent gap between days, or if the data stops in the
// first half of the period while most earlier periods ran on further.
func endsInside(days []time.Time, p period) bool {
	const recent = 60
	start := p.start(days[0])
	elapsed, missing := days[0].Sub(start), start.AddDate(0, int(p), -1).Sub(days[0])
	var longestGap time.Duration
	earlier, ranFurther := 0, 0
	for i, day := range days[1:] {
		if i < recent {
			longestGap = max(longestGap, days[i].Sub(day))
		}
		if !p.start(day).Equal(p.start(days[i])) && earlier < 12 {
			earlier++
			if day.Sub(p.start(day)) > elapsed+48*time.Hour {
				ranFurther++
			}
		}
	}
	return missing >= longestGap || 2*ranFurther > earlier && missing > elapsed
}
