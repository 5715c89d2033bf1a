package joined

import (
	"strconv"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// zoneSlack is how many days a period is widened by on each side, so that no difference of time zones can matter.
const zoneSlack = 2

// period writes a range of days that holds every row for which a column of dates, its day or its year compares with a
// constant as asked. It returns "" for any other comparison.
func (p pusher) period(subject *sqltree.Expr, operator string, bound *sqltree.Expr) string {
	isYear := subject.Is("YEAR") && len(subject.Args) == 1
	if isYear || subject.Kind == sqltree.Cast && subject.Text == date {
		subject = subject.Args[0]
	}
	f, ok := p.fieldOf(subject)
	if !ok || f.typeName != date && f.typeName != timestamp && f.typeName != timestampTZ {
		return ""
	}
	first, last, ok := p.days(bound, isYear)
	if !ok || first.Year() <= 1000 || last.Year() >= 9999 {
		return ""
	}
	literal := func(day time.Time) string {
		if p.dialect.Typed {
			return day.Format("DATE '2006-01-02'")
		}
		return day.Format("'2006-01-02'")
	}
	var from, until string
	if operator[0] != '<' {
		from = f.sql + " >= " + literal(first.AddDate(0, 0, -zoneSlack))
	}
	if operator[0] != '>' {
		until = f.sql + " < " + literal(last.AddDate(0, 0, 1+zoneSlack))
	}
	return p.orMisfit(both(from, until), "%s NOT GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'", f)
}

// days returns the first and last day that a constant stands for. DuckDB works out any but a year.
func (p pusher) days(bound *sqltree.Expr, isYear bool) (first, last time.Time, ok bool) {
	if isYear {
		year, err := strconv.Atoi(bound.Text)
		first = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
		return first, first.AddDate(1, 0, -1), err == nil && bound.IsLiteral()
	}
	if bound.Has(func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Column || e.Query != nil || e.Is("RANDOM") || e.IsAggregate() || e.Windowed
	}) {
		return first, last, false
	}
	rows, err := source.Collect(p.ctx, p.store, "SELECT CAST("+p.tree.Text(bound.Span)+" AS DATE)", 1)
	if err != nil || len(rows) == 0 {
		return first, last, false
	}
	first, err = time.Parse(time.DateOnly, rows[0][0].Text)
	return first, first, err == nil
}
