package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// comparedDates checks a comparison between a column of dates and fixed dates. It writes the comparison again in
// a way that allows for how the column is stored, and reports it if the two versions disagree on any row.
func (c *checker) comparedDates(e *sqltree.Expr) {
	column, operator, bounds := e.Args[0], e.Text, e.Args[1:]
	if e.IsComparison() && len(column.Columns()) == 0 {
		// The column is on the right, so the sides are swapped and the operator is mirrored.
		column, bounds = e.Args[1], e.Args[:1]
		operator = strings.NewReplacer("<>", "<>", "<", ">", ">", "<").Replace(operator)
	}
	field, stored := column.Origin()
	isDated := slices.ContainsFunc(bounds, looksLikeDate)
	if column.Kind != sqltree.Column || !stored || len(bounds) == 0 ||
		!isDated && (!dates.Suggested(field.Column) || len(bounds[0].Columns()) > 0) {
		return
	}
	form := c.dateForm(field, dates.Suggested(field.Column) || bounds[0].Kind != sqltree.Number)
	if form.IsClock() && c.misreadBound(field, form, bounds) ||
		!isDated || form.Kind == "" || c.isTypedDate(field) && !form.Timed ||
		form.Kind == dates.ISO && splitsBetweenDays(operator, bounds[0]) {
		return
	}
	meant := func(name string) string { return c.meantComparison(name, form, operator, bounds) }
	if meant("x") == "" {
		if c.misfits(form, operator, bounds) {
			c.reportDateForm(field, form, nil)
		}
		return
	}
	written, _, _ := c.stored(e)
	negation := map[bool]string{true: "NOT "}[e.Not]
	wrong := 0
	if len(written) > 0 {
		wrong = int(c.number("SELECT count(*) FROM %s WHERE (%s) <> (%s%s)", c.dialect.QuoteTable(field.Table),
			written[0], negation, meant(c.quote(field.Column.Name))))
	}
	fix := replace(e, negation+meant(c.text(column)))
	switch last := bounds[len(bounds)-1]; {
	case wrong == 0:
	case form.Kind == dates.ISO && last.Kind == sqltree.String && len(last.Text) == len(time.DateOnly) &&
		isoPrefix.MatchString(last.Text):
		c.report(Finding{
			Kind: DateFormat,
			Message: fmt.Sprintf("The %s has a time of day, which was not allowed for: "+
				"%s on %s fell on the wrong side of the date filter.",
				plainName(field), words.Count(wrong, thing(column.Definition().Relation)), last.Text),
			Advice: fmt.Sprintf("%s has times, so it sorts after the bare date %s. Use %s.", c.qualified(field),
				sqltoken.Quote(last.Text), fix[0].Text),
			Fix: fix,
		})
	case form.Kind == dates.ISO && form.Timed:
		c.report(Finding{
			Kind: DateFormat,
			Message: fmt.Sprintf("The %s is compared with a time that is written in another way than %s: "+
				"%s fell on the wrong side of the date filter.", plainName(field), words.Quoted(form.Example),
				words.Count(wrong, thing(column.Definition().Relation))),
			Advice: fmt.Sprintf("%s is text such as %s, and is compared as text. Use %s.", c.qualified(field),
				sqltoken.Quote(form.Example), fix[0].Text),
			Fix: fix,
		})
	default:
		c.reportDateForm(field, form, fix)
	}
}

// splitsBetweenDays reports whether a comparison divides ISO text where a day or a month begins, so that no time of day
// can fall on its wrong side. A bare year is left out, because SQLite may take it for a number.
func splitsBetweenDays(operator string, bound *sqltree.Expr) bool {
	return (operator == ">=" || operator == "<") && bound.Kind == sqltree.String && isoPrefix.MatchString(bound.Text) &&
		len(bound.Text) > len("YYYY") && len(bound.Text) <= len(time.DateOnly)
}

var startsLikeDate = regexp.MustCompile(`^(?:\d{4}$|\d{1,4}[-/.]\d|\d{7,})`)

func looksLikeDate(e *sqltree.Expr) bool {
	return e.IsLiteral() && startsLikeDate.MatchString(e.Text) &&
		(e.Kind == sqltree.String || !strings.Contains(e.Text, ".")) || givesISO(e)
}

func givesISO(e *sqltree.Expr) bool {
	return e.Is("DATE", "DATETIME") && len(e.Columns()) == 0 ||
		e.Kind == sqltree.Constant && strings.HasPrefix(e.Text, "CURRENT_")
}

// misfits judges a comparison that cannot be rewritten. It reports whether the comparison relies on the order of
// dates whose text does not sort by date, or has a bound in another form than the column's.
func (*checker) misfits(form dates.Form, operator string, bounds []*sqltree.Expr) bool {
	if !form.Sorts() && operator != "=" && operator != "<>" && operator != "IN" {
		return true
	}
	given := dates.Of(bounds[0].Text, true)
	if givesISO(bounds[0]) {
		given.Kind = dates.ISO
	}
	return given.Kind != "" && given.Kind != form.Kind && (form.Sorts() || given.Sorts()) &&
		(form.Kind != dates.Mixed || given.Kind == dates.ISO)
}

// meantComparison writes a condition that turns the column into an ISO date, and compares only as much of it as
// each bound gives: a year, a month, a day or a time. It returns "" if no such condition can be written.
func (c *checker) meantComparison(column string, form dates.Form, operator string, bounds []*sqltree.Expr) string {
	iso := form.SQL(c.dialect, column)
	if form.Kind == dates.ISO {
		iso = c.dialect.AsText(column)
	}
	var parts []string
	for i, bound := range bounds {
		op := operator
		switch {
		case operator == "IN":
			op = "="
		case operator == "BETWEEN" && i == 0:
			op = ">="
		case operator == "BETWEEN":
			op = "<="
			// A range from the first of one month to the first of another is taken to stop where that last day
			// begins. That is what the query does already, so it is not rewritten.
			if form.Timed && strings.HasSuffix(bound.Text, "-01") && strings.HasSuffix(bounds[0].Text, "-01") &&
				bound.Text != bounds[0].Text && len(bound.Text) == len(time.DateOnly) {
				return ""
			}
		}
		text := bound.Text
		if day, ok := boundDay(text, form); ok {
			text = day.Format(time.DateOnly)
		}
		switch {
		case iso == "", c.dialect.Typed && (givesISO(bound) || len(text) > len(time.DateOnly)):
			return ""
		case givesISO(bound) && form.Kind == dates.ISO && form.Timed && !bound.Is("DATE") &&
			bound.Text != "CURRENT_DATE":
			parts = append(parts, fmt.Sprintf("datetime(substr(%s, 1, 19)) %s %s", column, op, c.text(bound)))
		case givesISO(bound) && form.Kind == dates.ISO && (op == ">" || op == ">=" || op == "<" || !bound.Is("DATE")):
			parts = append(parts, fmt.Sprintf("%s %s %s", column, op, c.text(bound)))
		case givesISO(bound):
			parts = append(parts, fmt.Sprintf("substr(%s, 1, 10) %s date(%s)", iso, op, c.text(bound)))
		case !bound.IsLiteral() || !isoPrefix.MatchString(text):
			return ""
		case len(text) > len(time.DateOnly) && form.Kind == dates.ISO:
			parts = append(parts, fmt.Sprintf(
				"datetime(substr(%s, 1, 19)) %s datetime(%s)", iso, op, sqltoken.Quote(text[:min(len(text), 19)])))
		default:
			text = text[:min(len(text), len(time.DateOnly))]
			parts = append(parts, fmt.Sprintf("substr(%s, 1, %d) %s %s", iso, len(text), op, sqltoken.Quote(text)))
		}
	}
	return "(" + strings.Join(parts, map[bool]string{true: " OR ", false: " AND "}[operator == "IN"]) + ")"
}

// boundDay reads a day that is written in a form other than ISO, without a time. If the day and the month could
// be in either order, it takes the order that the column uses.
func boundDay(text string, column dates.Form) (time.Time, bool) {
	given := dates.Of(text, len(text) == len("YYYYMMDD"))
	if given.Kind == dates.EitherFirst && (column.Kind == dates.DayFirst || column.Kind == dates.MonthFirst) {
		given.Kind = column.Kind
	}
	if given.Kind == dates.ISO || given.Timed {
		return time.Time{}, false
	}
	return given.Day(text)
}
