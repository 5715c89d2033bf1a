package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// comparedDates writes a comparison of dates as it was surely meant, and counts the rows on which the two differ.
func (c *checker) comparedDates(e *sqltree.Expr) {
	column, operator, bounds := e.Args[0], e.Text, e.Args[1:]
	if e.IsComparison() && len(column.Columns()) == 0 {
		column, operator, bounds = bounds[0],
			strings.NewReplacer("<>", "<>", "<", ">", ">", "<").Replace(operator), e.Args[:1]
	}
	if column.Kind != sqltree.Column || len(bounds) == 0 || !slices.ContainsFunc(bounds, looksLikeDate) {
		return
	}
	field, ok := column.Origin()
	if !ok {
		return
	}
	form := dates.Detect(c.sample(field), dates.Suggested(field.Column) || bounds[0].Kind != sqltree.Number)
	if form.Kind == "" || c.isTypedDate(field) && !form.Timed {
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
			Message: fmt.Sprintf("The %s has a time of day, which was not allowed for: %s on %s fell on the wrong "+
				"side of the date filter.",
				plainName(field), words.Count(wrong, thing(column.Definition().Relation)), last.Text),
			Advice: fmt.Sprintf("%s has times, so it sorts after the bare date %s. Use %s.", c.qualified(field),
				sqltoken.Quote(last.Text), fix[0].Text),
			Fix: fix,
		})
	default:
		c.reportDateForm(field, form, fix)
	}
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

// misfits judges a comparison that cannot be rewritten: against a date in another form, or in an order that the text lacks.
func (*checker) misfits(form dates.Form, operator string, bounds []*sqltree.Expr) bool {
	if !form.Sorts() && operator != "=" && operator != "<>" && operator != "IN" {
		return true
	}
	given := dates.Detect([]source.Value{source.TextValue(bounds[0].Text)}, true)
	if givesISO(bounds[0]) {
		given.Kind = dates.ISO
	}
	return given.Kind != "" && given.Kind != form.Kind && (form.Sorts() || given.Sorts()) &&
		(form.Kind != dates.Mixed || given.Kind == dates.ISO)
}

// meantComparison compares as much of the column's ISO date as each bound gives. It is empty if that cannot be written.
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
			// From the first of one month to the first of another means up to it.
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

// boundDay reads a day that is written out other than as ISO. Where day and month could be either, the column decides.
func boundDay(text string, column dates.Form) (time.Time, bool) {
	given := dates.Detect([]source.Value{source.TextValue(text)}, len(text) == len("YYYYMMDD"))
	if given.Kind == dates.EitherFirst && (column.Kind == dates.DayFirst || column.Kind == dates.MonthFirst) {
		given.Kind = column.Kind
	}
	if given.Kind == dates.ISO || given.Timed {
		return time.Time{}, false
	}
	return given.Day(text)
}
