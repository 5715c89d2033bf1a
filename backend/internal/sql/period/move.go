// Package period reads the dates in a query. It says which days the query covers, moves them with the calendar, and
// sets the query to another period. It never reads a question.
package period

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// Unit is the step by which a tile's dates move with the calendar.
type Unit string

// The units.
const (
	Never   Unit = "never"
	Day     Unit = "day"
	Week    Unit = "week"
	Month   Unit = "month"
	Quarter Unit = "quarter"
	Year    Unit = "year"
)

// IsKnown reports whether u is one of the units.
func (u Unit) IsKnown() bool {
	return slices.Contains([]Unit{Never, Day, Week, Month, Quarter, Year}, u)
}

// Query is a pinned query, with what is known of its dates.
type Query struct {
	SQL string
	// Tree is nil if the query cannot be parsed.
	Tree *sqltree.Tree
	// Written is when the question was asked.
	Written time.Time
	// FirstDay and LastDay bound the period that the model named, as YYYY-MM-DD, or are empty.
	FirstDay, LastDay string
	// Moves is empty if nobody has said how the dates move. They then stay.
	Moves Unit
}

// HasDates reports whether dates are written in the query. One that only reads the clock has none.
func (q Query) HasDates() bool { return len(q.mentions()) > 0 }

func (q Query) mentions() []mention {
	if q.Tree == nil {
		return slices.Repeat([]mention{{form: unreadable}}, len(quotedDates(q.SQL)))
	}
	years := []string{strconv.Itoa(q.Written.Year())}
	if period, named := q.period(); named {
		years = []string{strconv.Itoa(period.first.Year()), strconv.Itoa(period.last().Year())}
	}
	return mentions(q.Tree, years...)
}

func (q Query) period() (period span, named bool) {
	first, badFirst := time.Parse(time.DateOnly, q.FirstDay)
	last, badLast := time.Parse(time.DateOnly, q.LastDay)
	if badFirst != nil || badLast != nil {
		return span{}, false
	}
	return span{first, last.AddDate(0, 0, 1)}, true
}

// On gives the query as it would be written today. If its dates should move but cannot all do so safely, the
// query comes back as it is, and stuck is true.
func (q Query) On(today time.Time) (sql string, stuck bool) {
	found := q.mentions()
	if !q.Moves.IsKnown() || q.Moves == Never || len(found) == 0 {
		return q.SQL, false
	}
	dates, ok := gather(found, q.Moves)
	period, named := q.period()
	if !ok || named && slices.ContainsFunc(dates, func(d date) bool { return !d.liesIn(period) }) {
		return q.SQL, true
	}
	by := newShift(q.Moves, q.Written, today, period, dates)
	var edits []sqltree.Edit
	for _, d := range dates {
		moved, ok := by.apply(d.text)
		if !ok {
			return q.SQL, true
		}
		if d.month != nil {
			var month string
			moved, month, _ = strings.Cut(moved, "-")
			edits = append(edits, q.rewrite(d.month, spellMonth(month, d.month)))
		}
		edits = append(edits, q.rewrite(d.literal, moved))
	}
	return q.Tree.Text(sqltree.Span{End: len(q.SQL)}, edits...), false
}

// rewrite changes a literal's value, and keeps its quotes, its parentheses and any type before it.
func (q Query) rewrite(literal *sqltree.Expr, value string) sqltree.Edit {
	return sqltree.Edit{Span: literal.Span, Text: strings.Replace(q.Tree.Text(literal.Span), literal.Text, value, 1)}
}

// spellMonth keeps the leading zero only in a string, since that is how strftime gives a month.
func spellMonth(month string, literal *sqltree.Expr) string {
	if literal.Kind == sqltree.String && len(literal.Text) == 2 {
		return month
	}
	return strings.TrimPrefix(month, "0")
}

// date is a day, a month or a year that moves as one.
type date struct {
	text    string
	isBound bool
	// literal holds the whole date or, if month is set, only its year.
	literal, month *sqltree.Expr
}

// gather turns mentions into dates, and reports whether all of them can be moved by the unit.
func gather(found []mention, unit Unit) (dates []date, ok bool) {
	var months []mention
	for _, m := range found {
		switch {
		case m.form == whole:
			dates = append(dates, date{text: m.Text, isBound: m.isBound, literal: m.Expr})
		case m.form != unreadable && unit == Year:
			// A month or a quarter is the same one in every year.
		case m.form == monthAlone:
			months = append(months, m)
		default:
			return nil, false
		}
	}
	if len(months) == 0 {
		return dates, true
	}
	// A month that is compared apart from its year can move only together with that year.
	if len(months) != 1 || len(dates) != 1 || months[0].isBound || dates[0].isBound ||
		!bareYear.MatchString(dates[0].text) {
		return nil, false
	}
	number, err := strconv.Atoi(months[0].Text)
	dates[0].text, dates[0].month = fmt.Sprintf("%s-%02d", dates[0].text, number), months[0].Expr
	return dates, err == nil
}

// liesIn lets the end of a range lie right beside the period, since that end may be exclusive.
func (d date) liesIn(period span) bool {
	covers, ok := spanOf(d.text)
	if d.isBound {
		return ok && !covers.first.After(period.end) && !covers.end.Before(period.first)
	}
	return ok && covers.first.Before(period.end) && covers.end.After(period.first)
}
