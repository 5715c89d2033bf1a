package verify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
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

func (p period) end(day time.Time) time.Time { return p.start(day).AddDate(0, int(p), -1) }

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
			if p == month && term.Definition().Has(func(e *sqltree.Expr) bool {
				return e.Is("/") && e.Args[1].Text == "3" ||
					e.Kind == sqltree.Case && len(s.GroupBy) > 0 && len(e.Outcomes()) == 4
			}) {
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

// partialPeriod finds a month, quarter or year in the middle of which the data ends or begins, and whose total is
// compared with those of whole periods.
func (c *checker) partialPeriod(s *sqltree.Select) {
	p, column := comparedPeriods(s)
	if p == noPeriod || !slices.ContainsFunc(totals(s), func(e *sqltree.Expr) bool { return !e.Is("AVG") }) ||
		c.hasFound(DateFormat) {
		return
	}
	field, ok := column.Origin()
	if !ok || c.isCorrelated(column.Relation.Select, column.Relation.Select.FromSpan) {
		return
	}
	form := c.dateForm(field, true)
	stored, table := form.SQL(c.dialect, c.quote(field.Column.Name)), c.dialect.QuoteTable(field.Table)
	if stored == "" {
		return
	}
	filter := c.dateFilter(s, column.Relation.Select, field)
	for _, e := range []edge{{p, true}, {p, false}} {
		days := c.daysFrom(e, fmt.Sprintf("SELECT DISTINCT %s FROM %s%s", stored, table, where(filter)))
		if len(days) < 2 || !e.isInside(days) || len(filter) > 0 && e.cutsAllAlike(days) {
			continue
		}
		var beyond []time.Time
		if len(filter) > 0 {
			beyond = c.days("SELECT %s(%s) FROM %s WHERE %[2]s %[4]s '%[5]s'", pick(e.isEnd, "min", "max"), stored,
				table, pick(e.isEnd, ">", "<"), days[0].Format(time.DateOnly))
		}
		isFiltered := len(beyond) > 0
		if isFiltered && !p.start(beyond[0]).Equal(p.start(days[0])) || !c.isCompared(column, form, p, days[0]) {
			continue
		}
		cause := pick(isFiltered, "the dates that were asked for ", "the data ") +
			pick(e.isEnd, "end", "begin") + pick(isFiltered, "", "s") + days[0].Format(" on 2 January 2006")
		c.reportIf(!isFiltered, Finding{
			Kind: PartialPeriod,
			Message: fmt.Sprintf("%s is incomplete: %s. Its figure cannot be compared with the others as it stands.",
				p.name(days[0]), cause),
			Advice: fmt.Sprintf("%s, so %s is incomplete. Compare like with like, or say so.", words.Capitalize(cause),
				p.name(days[0])),
		})
	}
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// dateFilter writes, for the table that stores a column of dates, the conditions that a query puts on that column.
func (c *checker) dateFilter(s, reader *sqltree.Select, field source.Field) []string {
	onField := func(conditions []*sqltree.Expr) (texts []string) {
		for _, condition := range conditions {
			if text, read, ok := c.stored(condition); ok && read == field {
				texts = append(texts, text[0])
			}
		}
		return texts
	}
	filter := onField(slices.Concat(reader.Where.Conjuncts(), s.Where.Conjuncts()))
	var either []string
	for _, total := range totals(s) {
		own := lineage.Value(s, total).Conditions
		if len(own) != 1 || len(onField(own[0].Conjuncts())) == 0 {
			return filter
		}
		either = append(either, "("+strings.Join(onField(own[0].Conjuncts()), ") AND (")+")")
	}
	return append(filter, strings.Join(either, " OR "))
}

// isCompared reports whether the period of a day is read beside others, and makes a difference to what is shown.
func (c *checker) isCompared(column *sqltree.Expr, form dates.Form, p period, day time.Time) bool {
	reader := column.Relation.Select
	outside := fmt.Sprintf("coalesce(%s, '') NOT BETWEEN '%s' AND '%s'", form.SQL(c.dialect, c.text(column)),
		p.start(day).Format(time.DateOnly), p.end(day).Format(time.DateOnly))
	hasRows := func(condition string) bool {
		return c.number("%sSELECT 1 %s LIMIT 1", c.Tree.With(reader.Query, nil), c.input(reader, nil, condition)) > 0
	}
	if c.showsEach(reader, p) {
		return hasRows(outside) && hasRows("NOT ("+outside+")")
	}
	without := []sqltree.Edit{sqltree.Insert(reader.FromSpan.End, " WHERE "+outside)}
	if reader.Where != nil {
		without = replace(reader.Where, "("+c.text(reader.Where)+") AND "+outside)
	}
	return hasRows(outside) && c.changesResult(without...)
}

// showsEach reports whether a select is the whole query, and gives each period that it reads rows of its own.
func (c *checker) showsEach(s *sqltree.Select, p period) bool {
	root := c.Tree.Root
	return slices.Equal(root.Selects, []*sqltree.Select{s}) && root.Limit == nil && !s.DropsGroups() &&
		slices.ContainsFunc(s.GroupBy, func(term *sqltree.Expr) bool {
			return periodOf(term.Definition()) == p && term.Definition().DatePart().HasYear
		})
}

// daysFrom lists a query's outermost days, from an edge inwards. If there are few, one reading serves both edges.
func (c *checker) daysFrom(e edge, sql string) []time.Time {
	const ordered, most = "%s ORDER BY 1 %s LIMIT %d", 800
	days := c.days(ordered, sql, "DESC", maxProbeRows)
	if !e.isEnd {
		rows, _ := c.probe(maxProbeRows, fmt.Sprintf(ordered, sql, "DESC", maxProbeRows))
		if len(rows) == maxProbeRows {
			return c.days(ordered, sql, "ASC", most)
		}
		slices.Reverse(days)
	}
	return days[:min(len(days), most)]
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

// edge is the end of some dates, or their beginning. Its methods take the days in order from that edge inwards.
type edge struct {
	period
	isEnd bool
}

// split returns how much of its period lies on the inner side of a day, and how much beyond it.
func (e edge) split(day time.Time) (covered, missing time.Duration) {
	if e.isEnd {
		return day.Sub(e.start(day)), e.end(day).Sub(day)
	}
	return e.end(day).Sub(day), day.Sub(e.start(day))
}

const weekend = 48 * time.Hour

// isInside reports whether the days stop before their outermost period does. They do if the rest of the period is at
// least as long as any nearby gap between days, or if they stop within half of it while most periods ran on further.
func (e edge) isInside(days []time.Time) bool {
	const nearby = 60
	covered, missing := e.split(days[0])
	var longestGap time.Duration
	others, ranFurther := 0, 0
	for i, day := range days[1:] {
		if i < nearby {
			longestGap = max(longestGap, days[i].Sub(day).Abs())
		}
		if !e.start(day).Equal(e.start(days[i])) && others < 12 {
			others++
			if reach, _ := e.split(day); reach > covered+weekend {
				ranFurther++
			}
		}
	}
	if !e.isEnd {
		// Records seldom begin on a period's very first day, and the first few are often far apart.
		return missing > longestGap && 9*missing >= covered
	}
	return missing >= longestGap || 2*ranFurther > others && missing > covered
}

// cutsAllAlike reports whether the other periods reach no further than the outermost, as in "the year to April".
func (e edge) cutsAllAlike(days []time.Time) bool {
	covered, _ := e.split(days[0])
	slack, furthest := weekend, time.Duration(0)
	for i, day := range days[1:] {
		if reach, _ := e.split(day); e.start(day).Equal(e.start(days[i])) {
			slack = max(slack, days[i].Sub(day).Abs())
		} else {
			furthest = max(furthest, reach)
		}
	}
	return furthest <= covered+slack
}
