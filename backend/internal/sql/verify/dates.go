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
		case c.dialect.Typed && e.Is("TO_TIMESTAMP", "FROM_UNIXTIME", "EPOCH_MS", "MAKE_TIMESTAMP") && len(e.Args) == 1:
			c.misreadClock(s, e)
		case c.dialect.Typed && (isDateCall(e) || e.Is("YEAR", "MONTH", "QUARTER", "DATE_FORMAT")):
			c.datesAsText(e)
		case isDateCall(e):
			c.unreadableDates(e)
			c.misreadClock(s, e)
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
	return field, c.dateForm(field, dates.Suggested(field.Column))
}

// dateForm finds how a column stores its dates, from its first values and from any later dates of another shape.
func (c *checker) dateForm(field source.Field, expected bool) dates.Form {
	values := slices.Clip(c.sample(field))
	for _, value := range c.otherShapes(field, dates.Detect(field.Column, values, expected)) {
		if dates.Of(value.Text, expected).Kind != "" {
			values = append(values, value)
		}
	}
	defined := c.Defined.Column(field)
	return defined.Form(dates.Detect(field.Column, values, expected || defined.StoredAs != ""))
}

// otherShapes searches a whole column for a few values that do not look like a form.
func (c *checker) otherShapes(field source.Field, form dates.Form) (values []source.Value) {
	const most = 5
	name := c.quote(field.Column.Name)
	shape := form.Shape(name)
	switch {
	case shape == "" || c.dialect.Typed && !field.Column.MayHoldText():
		return nil
	case field.Table.Costly:
		c.sampledHead(field, "dates in another form")
		return nil
	}
	rows, _ := c.probe(most, fmt.Sprintf(
		"SELECT DISTINCT %s FROM %s WHERE NOT (%s) AND %[1]s <> '' LIMIT %[4]d",
		name, c.dialect.QuoteTable(field.Table), shape, most))
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values
}

func (c *checker) asISO(column *sqltree.Expr, form dates.Form) []sqltree.Edit {
	if iso := form.SQL(c.dialect, c.text(column)); iso != "" {
		return replace(column, iso)
	}
	return nil
}

func (c *checker) reportDateForm(field source.Field, form dates.Form, fix []sqltree.Edit) {
	advice := fmt.Sprintf("%s holds dates as %s, such as %s.", c.qualified(field), form,
		sqltoken.Quote(form.Example))
	if iso := form.SQL(c.dialect, c.quote(field.Column.Name)); iso != "" {
		advice += " " + iso + " gives YYYY-MM-DD."
	}
	c.report(Finding{
		Kind: DateFormat,
		Message: fmt.Sprintf(
			"The %s is stored as %s (such as %s), but was not read that way. The result is probably wrong.",
			plainName(field), form, words.Quoted(form.Example)),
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

// unreadableDates tries a date function on its column, and reports the values that it cannot read.
func (c *checker) unreadableDates(call *sqltree.Expr) {
	arguments := timeArguments(call)
	texts, field, ok := c.stored(arguments...)
	if !ok || len(arguments[0].Columns()) == 0 || arguments[0].Has(isDateCall) {
		return
	}
	form, name := c.dateForm(field, true), c.quote(field.Column.Name)
	// The first values stand for all, unless later ones have another shape.
	from := c.head(field)
	if form.Kind == dates.Mixed || len(c.otherShapes(field, form)) > 0 {
		from = c.dialect.QuoteTable(field.Table)
	}
	rows, _ := c.probe(1, fmt.Sprintf("SELECT count(*), count(unread), min(unread) FROM (SELECT CASE WHEN date(%s) "+
		"BETWEEN '1000' AND '9999-99' THEN NULL ELSE %s END AS unread FROM %s WHERE %[2]s <> '')",
		strings.Join(texts, ", "), name, from))
	if len(rows) == 0 {
		return
	}
	switch unread := float64(count(rows[0][1])) / float64(max(count(rows[0][0]), 1)); {
	case unread == 0, unread < 0.5 && form.Numeric():
	case form.Kind != "" && (form.Kind != dates.ISO && form.Kind != dates.Mixed || unread > 0.5):
		var fix []sqltree.Edit
		if len(arguments) == 1 && arguments[0].Kind == sqltree.Column &&
			(!form.Timed && !form.Numeric() || call.Is("DATE") || periodOf(call) != noPeriod) {
			fix = c.asISO(arguments[0], form)
		}
		c.reportDateForm(field, form, fix)
	default:
		finding := Finding{
			Kind: DateFormat,
			Message: fmt.Sprintf("%s of the values of %s, such as %s, cannot be read as dates, so those rows are "+
				"missed or misplaced.", share(unread), plainName(field), words.Quoted(rows[0][2].Text)),
			Advice: fmt.Sprintf("%s cannot read the values of %s, such as %s.", c.Tree.Text(call.Span),
				c.qualified(field), sqltoken.Quote(words.Clip(rows[0][2].Text, 40))),
		}
		summary := c.summary(field)
		holdsYears := summary.Numeric && len(summary.Min) == 4 && len(summary.Max) == 4
		if call.Is("STRFTIME") && periodOf(call) == year && holdsYears {
			finding.Fix = replace(call, c.text(arguments[0]))
		}
		c.report(finding)
	}
}

func share(fraction float64) string {
	if fraction < 0.01 {
		return "Under 1%"
	}
	return fmt.Sprintf("About %.0f%%", 100*fraction)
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
