package verify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// A day that is read with the wrong clock is at least 31 years off. A query may mean to move one by less.
const clockSlack = 20 * 365 * 24 * time.Hour

// misreadClock finds a call that turns a count of seconds, or of their parts, into a date with the wrong clock.
func (c *checker) misreadClock(s *sqltree.Select, call *sqltree.Expr) {
	if len(call.Columns()) != 1 || isInArithmetic(s, call) {
		return
	}
	field, form := c.dateColumn(call.Columns()[0])
	arguments := []*sqltree.Expr{call}
	day := "CAST(CAST(%s AS DATE) AS " + c.dialect.TextType + ")"
	if !c.dialect.Typed {
		arguments, day = timeArguments(call), "date(%s)"
	}
	texts, _, ok := c.stored(arguments...)
	onlyTime := call.Is("TIME") || call.Is("STRFTIME") && !strings.ContainsAny(call.Args[0].Text, "YmdFjwWs")
	if !ok || !form.IsClock() || onlyTime || !c.dialect.Typed && arguments[0].Has(isDateCall) {
		return
	}
	rows, _ := c.probe(1, fmt.Sprintf("SELECT %s, "+day+" FROM %s WHERE %[1]s > 0", c.quote(field.Column.Name),
		strings.Join(texts, ", "), c.head(field)))
	if len(rows) == 0 {
		return
	}
	meant, _ := form.Day(rows[0][0].Text)
	if read, err := time.Parse(time.DateOnly, rows[0][1].Text); err != nil || read.Sub(meant).Abs() > clockSlack {
		c.reportDateForm(field, form, nil)
	}
}

// isInArithmetic reports whether a call is an operand of + or -. A difference of two dates is the same on any clock
// of seconds, and a sum may correct the clock.
func isInArithmetic(s *sqltree.Select, call *sqltree.Expr) bool {
	for e := range s.All() {
		if e.Is("+", "-") && slices.Contains(e.Args, call) {
			return true
		}
	}
	return false
}

// misreadBound finds a column of counts that is compared with a count on another clock. It reports whether every
// bound is a count, so that nothing is left to check.
func (c *checker) misreadBound(field source.Field, form dates.Form, bounds []*sqltree.Expr) bool {
	known, _ := form.Day(form.Example)
	isNear := func(clock dates.Form, count string) bool {
		day, _ := clock.Day(count)
		return day.Sub(known).Abs() < clockSlack
	}
	for _, bound := range bounds {
		if len(bound.Columns()) > 0 || bound.Query != nil {
			return false
		}
		rows, _ := c.probe(1, "SELECT "+c.text(bound))
		if len(rows) == 0 || !isNumeral(rows[0][0].Text) || !dates.Of(rows[0][0].Text, true).IsClock() {
			return false
		}
		count := rows[0][0].Text
		if !isNear(form, count) && slices.ContainsFunc(dates.Clocks(), func(clock dates.Form) bool {
			return isNear(clock, count)
		}) {
			c.reportDateForm(field, form, nil)
		}
	}
	return true
}
