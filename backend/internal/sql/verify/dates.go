package verify

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var isoPrefix = regexp.MustCompile(`^\d{4}(?:-\d\d(?:-\d\d(?:[ T].*)?)?)?$`)

func isDateCall(e *sqltree.Expr) bool {
	return e.Is("DATE", "DATETIME", "TIME", "JULIANDAY", "UNIXEPOCH") && len(e.Args) > 0 ||
		e.Is("STRFTIME") && len(e.Args) > 1
}

// timeArguments returns a date function's time value and its modifiers.
func timeArguments(call *sqltree.Expr) []*sqltree.Expr {
	if call.Is("STRFTIME") {
		return call.Args[1:]
	}
	return call.Args
}

func (c *checker) dateLogic(s *sqltree.Select) {
	for e := range s.All() {
		switch {
		case c.dialect.Typed && (isDateCall(e) || e.Is("YEAR", "MONTH", "QUARTER", "DATE_FORMAT")):
			c.datesAsText(e)
		case isDateCall(e):
			c.unreadableDates(e)
		case e.Is("SUBSTR", "SUBSTRING") && len(e.Args) == 3:
			c.misplacedCut(e)
		case e.Is("-") && len(e.Args) == 2:
			c.subtractedText(e)
		case e.IsComparison(), e.Is("BETWEEN", "IN") && e.Query == nil:
			if !c.dialect.Typed {
				c.formattedAgainstNumber(e)
				c.dayAgainstOtherForm(e)
			}
			c.comparedDates(e)
		}
	}
	for _, e := range ranked(s) {
		if field, form := c.dateColumn(e); form.Kind != "" && !form.Sorts() {
			c.reportDateForm(field, form, c.asISO(e, form))
		}
	}
}

// dateColumn returns the stored column behind an expression, and the form in which it holds dates. The Form is
// zero if the column holds none.
func (c *checker) dateColumn(e *sqltree.Expr) (source.Field, dates.Form) {
	field, ok := e.Origin()
	if !ok || !dates.Suggested(field.Column) && !field.Column.MayHoldText() {
		return field, dates.Form{}
	}
	return field, dates.Detect(c.sample(field), dates.Suggested(field.Column))
}

func (c *checker) asISO(column *sqltree.Expr, form dates.Form) []sqltree.Edit {
	if iso := form.SQL(c.dialect, c.text(column)); iso != "" {
		return replace(column, iso)
	}
	return nil
}

func (c *checker) reportDateForm(field source.Field, form dates.Form, fix []sqltree.Edit) {
	advice := fmt.Sprintf("%s holds dates as %s, such as %s.", c.qualified(field), form.Kind,
		sqltoken.Quote(form.Example))
	if iso := form.SQL(c.dialect, c.quote(field.Column.Name)); iso != "" {
		advice += " " + iso + " gives YYYY-MM-DD."
	}
	c.report(Finding{
		Kind: DateFormat,
		Message: fmt.Sprintf(
			"The %s is stored as %s (such as %s), but was not read that way. The result is probably wrong.",
			plainName(field), form.Kind, words.Quoted(form.Example)),
		Advice: advice, Fix: fix,
	})
}

// isTypedDate reports whether the engine itself knows that a column holds dates.
func (c *checker) isTypedDate(field source.Field) bool {
	return c.dialect.Typed && field.Column.IsDate()
}

// datesAsText finds a date function on a column whose dates are neither YYYY-MM-DD nor YYYYMMDD. MySQL then
// gives NULL or a wrong day.
func (c *checker) datesAsText(call *sqltree.Expr) {
	for _, argument := range call.Args {
		field, form := c.dateColumn(argument)
		if form.Kind != "" && form.Kind != dates.ISO && form.Kind != dates.Compact {
			c.reportDateForm(field, form, c.asISO(argument, form))
		}
	}
}

// unreadableDates tries a date function on a sample of its column, and reports the values that it cannot read.
func (c *checker) unreadableDates(call *sqltree.Expr) {
	arguments := timeArguments(call)
	texts, field, ok := c.stored(arguments...)
	if !ok || len(arguments[0].Columns()) == 0 || arguments[0].Has(isDateCall) {
		return
	}
	form, earliest := dates.Detect(c.sample(field), true), "1000"
	if form.Kind == dates.EpochSeconds {
		// Seconds that are mistaken for milliseconds all fall in 1970, so that year counts as unread.
		earliest = "1971"
	}
	unread := c.number(
		"SELECT avg(CASE WHEN date(%s) BETWEEN '%s' AND '9999-99' THEN 0 ELSE 1.0 END) FROM %s WHERE %s <> ''",
		strings.Join(texts, ", "), earliest, c.head(field), c.quote(field.Column.Name))
	switch {
	case unread == 0, unread < 0.5 && form.Numeric():
	case form.Kind != "" && (form.Kind != dates.ISO || unread > 0.5):
		var fix []sqltree.Edit
		if len(arguments) == 1 && arguments[0].Kind == sqltree.Column &&
			(!form.Timed && !form.Numeric() || call.Is("DATE") || periodOf(call) != noPeriod) {
			fix = c.asISO(arguments[0], form)
		}
		c.reportDateForm(field, form, fix)
	default:
		finding := Finding{
			Kind: DateFormat,
			Message: fmt.Sprintf(
				"About %.0f%% of the values of %s cannot be read as dates, so those rows are missed or misplaced.",
				max(100*unread, 1), plainName(field)),
			Advice: fmt.Sprintf("%s cannot read the values of %s, such as %s.", c.Tree.Text(call.Span),
				c.qualified(field), sqltoken.Quote(words.Clip(c.sample(field)[0].Text, 40))),
		}
		summary := c.summary(field)
		holdsYears := summary.Numeric && len(summary.Min) == 4 && len(summary.Max) == 4
		if call.Is("STRFTIME") && periodOf(call) == year && holdsYears {
			finding.Fix = replace(call, c.text(arguments[0]))
		}
		c.report(finding)
	}
}

// misplacedCut finds a substring of a date that begins or ends in the middle of the year, month or day.
func (c *checker) misplacedCut(call *sqltree.Expr) {
	var from, length int
	_, err := fmt.Sscan(call.Args[1].Text+" "+call.Args[2].Text, &from, &length)
	if err != nil || from < 1 || length < 1 {
		return
	}
	field, form := c.dateColumn(call.Args[0])
	splitsNumber := func(at int) bool {
		return at > 0 && at < len(form.Example) && strings.Trim(form.Example[at-1:at+1], "0123456789") == ""
	}
	if form.Kind != "" && form.Kind != dates.Compact &&
		(splitsNumber(from-1) && form.Kind != dates.ISO || splitsNumber(from-1+length)) {
		var fix []sqltree.Edit
		if periodOf(call) != noPeriod {
			fix = c.asISO(call.Args[0], form)
		}
		c.reportDateForm(field, form, fix)
	}
}

func (c *checker) subtractedText(e *sqltree.Expr) {
	field, later := c.dateColumn(e.Args[0])
	// Only SQLite and MySQL need this check. The other engines subtract dates correctly, or refuse the query.
	cure := map[sqltoken.Syntax]string{
		sqltoken.SQLite: "subtracts text. Use julianday() for a difference in days, " +
			"and date() with a modifier to move a date.",
		sqltoken.MySQL: "subtracts digits. Use DATEDIFF() for a difference in days, and INTERVAL to move a date.",
	}[c.dialect.Syntax]
	if later.Kind == "" || later.Numeric() || cure == "" || e.Args[1].Is("INTERVAL") {
		return
	}
	c.report(Finding{
		Kind: DateFormat,
		Message: fmt.Sprintf("This does arithmetic on the %s as if it were a number, "+
			"which uses only its first digits. The result is probably wrong.", plainName(field)),
		Advice: c.Tree.Text(e.Span) + " " + cure,
	})
}

// formattedAgainstNumber finds a result of strftime, which is text, that is compared with a number or with text
// that the format never gives, such as '3' for the month '03'.
func (c *checker) formattedAgainstNumber(e *sqltree.Expr) {
	call := e.Args[0].Definition()
	if !call.Is("STRFTIME") || len(call.Args) < 2 {
		return
	}
	width := map[string]int{"%Y": 4, "%m": 2, "%d": 2, "%H": 2, "%w": 1, "%W": 2}[call.Args[0].Text]
	for _, value := range e.Args[1:] {
		if width == 0 || !value.IsLiteral() ||
			value.Kind == sqltree.String && len(value.Text) == width && isNumeral(value.Text) {
			continue
		}
		finding := Finding{
			Kind: DateFormat,
			Message: "A part of a date is compared with something written another way, so that test never works. " +
				"The result is probably wrong.",
			Advice: fmt.Sprintf("%s gives text of %d digits. Compare it with such text, in quotes.",
				c.Tree.Text(call.Span), width),
		}
		if isNumeral(value.Text) && len(value.Text) <= width {
			finding.Fix = replace(value, sqltoken.Quote(strings.Repeat("0", width-len(value.Text))+value.Text))
		}
		c.report(finding)
	}
}

// dayAgainstOtherForm finds a result of date(), which is YYYY-MM-DD, that is compared with a day written another way.
func (c *checker) dayAgainstOtherForm(e *sqltree.Expr) {
	for _, value := range e.Args[1:] {
		if !e.Args[0].Definition().Is("DATE", "DATETIME") || !value.IsLiteral() ||
			value.Kind == sqltree.String && isoPrefix.MatchString(value.Text) {
			continue
		}
		finding := Finding{
			Kind: DateFormat,
			Message: "A date is compared with one that is written another way, so that test does not work. " +
				"The result is probably wrong.",
			Advice: fmt.Sprintf("%s gives YYYY-MM-DD. Write %s in that form.", c.Tree.Text(e.Args[0].Span),
				c.Tree.Text(value.Span)),
		}
		if day, ok := boundDay(value.Text, dates.Form{}); ok {
			finding.Fix = replace(value, sqltoken.Quote(day.Format(time.DateOnly)))
		}
		c.report(finding)
	}
}
