package period

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var (
	// dated matches a year, a month or a day. Its last group is any time or LIKE wildcard that follows.
	dated    = regexp.MustCompile(`^((?:19|20)\d\d)(?:-(\d\d)(?:-(\d\d))?)?($|-?%$|[ T].*)`)
	bareYear = regexp.MustCompile(`^(?:19|20)\d\d$`)
	// dayOrWeek matches the format or the name by which a call takes a day or a week from a date.
	dayOrWeek = regexp.MustCompile(`%[dejUVWv]|(?i)^(?:day|dayofmonth|dayofyear|doy|week|yearweek|dd)$|[IW]W$`)
)

// form is the way in which a date is written.
type form int

const (
	// whole is a day, a month or a year that carries its own year: '2026-11-30', '2026-11' or 2026.
	whole form = iota
	// monthAlone and quarterAlone are numbers that are compared with that part of a date.
	monthAlone
	quarterAlone
	// unreadable is a date, or a part of one, that this package cannot move.
	unreadable
)

// mention is a literal by which a query names a date.
type mention struct {
	*sqltree.Expr
	form form
	// isBound is set for one end of a range, which may lie just outside the dates that the query keeps.
	isBound bool
}

// comparison is what a literal is compared with.
type comparison struct {
	subject *sqltree.Expr
	isBound bool
	// isDirect is false for a literal that is only a part of its side, such as the 1 in "2026 - 1".
	isDirect bool
}

// mentions lists the dates that are written in a query. Another literal that holds one of the given years,
// such as '30/11/2026', counts as a date that cannot be read, unless it is the bound of some other range.
func mentions(tree *sqltree.Tree, years ...string) (found []mention) {
	for _, s := range tree.Selects {
		compared := comparisons(s)
		for e := range s.All() {
			if !e.IsLiteral() || slices.ContainsFunc(found, func(m mention) bool { return m.Span == e.Span }) {
				continue
			}
			with := compared[e]
			if written, isDate := formOf(e, with); isDate {
				found = append(found, mention{e, written, with.isBound})
			} else if holdsYear(e.Text, years) && (!with.isBound || e.Kind == sqltree.String) {
				found = append(found, mention{Expr: e, form: unreadable})
			}
		}
	}
	// The tree leaves out a few parts of a query, such as the later rows of VALUES.
	for _, quoted := range quotedDates(tree.SQL) {
		if !slices.ContainsFunc(found, func(m mention) bool { return m.Holds(quoted) }) {
			found = append(found, mention{Expr: &sqltree.Expr{Span: quoted}, form: unreadable})
		}
	}
	return found
}

func holdsYear(text string, years []string) bool {
	numbers := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	return slices.ContainsFunc(numbers, func(number string) bool { return slices.Contains(years, number) })
}

// quotedDates finds the strings that are dates without parsing the query.
func quotedDates(sql string) (found []sqltree.Span) {
	for token := range sqltoken.All(sql) {
		if strings.HasPrefix(token.Text, "'") && isDateText(token.Unquoted()) {
			found = append(found, sqltree.Span{Start: token.Offset, End: token.Offset + len(token.Text)})
		}
	}
	return found
}

// isDateText reports whether a string is a date wherever it stands. A bare year is not, nor is '2000 Series'.
func isDateText(text string) bool {
	parts := dated.FindStringSubmatch(text)
	return parts != nil && (parts[2] != "" || strings.HasSuffix(text, "%") && len(parts[4]) <= len("-%"))
}

// comparisons gives what each literal of a select is compared with. The innermost comparison counts.
func comparisons(s *sqltree.Select) map[*sqltree.Expr]comparison {
	compared := map[*sqltree.Expr]comparison{}
	for e := range s.All() {
		note := func(subject, side *sqltree.Expr) {
			if !isConstant(side) {
				return
			}
			for part := range side.All() {
				compared[part] = comparison{
					subject: underlying(subject), isBound: e.Is("<", "<=", ">", ">=", "BETWEEN"),
					isDirect: part == underlying(side),
				}
			}
		}
		switch {
		case e.IsComparison():
			note(e.Args[0], e.Args[1])
			note(e.Args[1], e.Args[0])
		case e.Is("BETWEEN", "IN", "LIKE"):
			for _, side := range e.Args[1:] {
				note(e.Args[0], side)
			}
		case e.Kind == sqltree.Case && e.Text == "OF":
			for when := 1; when < len(e.Args)-1; when += 2 {
				note(e.Args[0], e.Args[when])
			}
		}
	}
	return compared
}

// underlying looks through casts, aliases and the columns of subqueries to the expression that gives a value.
func underlying(e *sqltree.Expr) *sqltree.Expr {
	const maxSteps = 20 // A recursive query may define a column by itself.
	for range maxSteps {
		if e = e.Definition(); e.Kind != sqltree.Cast {
			break
		}
		e = e.Args[0]
	}
	return e
}

// formOf tells whether a literal is a date, and how it is written. A bare number is a year only where it is
// compared with a year that is taken from a date.
func formOf(literal *sqltree.Expr, with comparison) (written form, isDate bool) {
	isText := literal.Kind == sqltree.String && isDateText(literal.Text)
	isYear := bareYear.MatchString(literal.Text)
	if with.subject == nil || isText && len(literal.Text) >= len("2006-01-02") {
		return whole, isText
	}
	part := with.subject.DatePart()
	switch {
	case !with.isDirect && !isText:
		return unreadable, isYear && part.HasYear
	case takesDayOrWeek(with.subject) && !strings.HasSuffix(literal.Text, "%"):
		// Even '2026-05' is no month here, but a week.
		return unreadable, true
	case isText, isYear && part == sqltree.DatePart{Months: 12, HasYear: true}:
		return whole, true
	case part == sqltree.DatePart{Months: 1}:
		return monthAlone, true
	case part == sqltree.DatePart{Months: 3}:
		return quarterAlone, true
	case with.subject.Kind == sqltree.Column:
		// A column such as fiscal_year is not taken from a date, so nothing tells when its next year begins.
		return unreadable, isYear && strings.Contains(strings.ToLower(with.subject.Text), "year")
	}
	return unreadable, part.Months > 0
}

// takesDayOrWeek reports whether a call takes a day or a week from a date. Counting the days between two dates
// is something else.
func takesDayOrWeek(call *sqltree.Expr) bool {
	namesPart := func(arg *sqltree.Expr) bool { return arg.Kind == sqltree.String && dayOrWeek.MatchString(arg.Text) }
	subtracts := func(e *sqltree.Expr) bool { return e.Is("-", "AGE") }
	isDuration := strings.Contains(call.Text, "DIFF") || call.Has(subtracts)
	return call.Kind == sqltree.Call && !isDuration &&
		(dayOrWeek.MatchString(call.Text) || slices.ContainsFunc(call.Args, namesPart))
}
