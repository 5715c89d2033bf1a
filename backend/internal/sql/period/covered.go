package period

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// span runs from its first day up to, and not including, its end. A zero time is no bound.
type span struct{ first, end time.Time }

func (s span) last() time.Time { return s.end.AddDate(0, 0, -1) }

var (
	readsClock = regexp.MustCompile(`(?i)'now'|\bcurrent_(?:date|timestamp)\b|\b(?:date|datetime|unixepoch|now)\(\s*\)`)
	readsDates = regexp.MustCompile(`(?i)date|time|year|julianday`)
)

// Covered words the dates that a query's filters keep, or is empty if they cannot be told. It calls evaluate
// for each bound such as date('now', '-1 month'), so it says what the query does and not what was meant.
func Covered(tree *sqltree.Tree, evaluate func(expression string) string) string {
	if tree == nil {
		return ""
	}
	var spans []string
	// These edits blank out each condition that was read. A date outside them, as in an OR, has an effect that
	// cannot be told.
	var understood []sqltree.Edit
	for _, s := range tree.Selects {
		r := reader{tree: tree, evaluate: evaluate}
		for _, condition := range s.Conditions() {
			if r.read(condition) {
				understood = append(understood, sqltree.Edit{Span: condition.Span})
			} else if condition.Query == nil && readsDates.MatchString(tree.Text(condition.Span)) &&
				!condition.Is("IS") {
				return ""
			}
		}
		kept, ok := r.kept()
		if !ok {
			return ""
		}
		if text := kept.String(); text != "" && !slices.Contains(spans, text) {
			spans = append(spans, text)
		}
	}
	if hasOtherDates(tree, understood) {
		return ""
	}
	if len(spans) == 0 {
		return "All dates"
	}
	return words.Capitalize(words.List(spans, "and"))
}

// hasOtherDates reports whether a query names a date, or reads the clock, outside the spans that some edits blank out.
func hasOtherDates(tree *sqltree.Tree, understood []sqltree.Edit) bool {
	return readsClock.MatchString(tree.Edited(understood...)) ||
		slices.ContainsFunc(mentions(tree), func(m mention) bool {
			return !slices.ContainsFunc(understood, func(condition sqltree.Edit) bool {
				return condition.Holds(m.Span)
			})
		})
}

// reader narrows a span by each condition of one select.
type reader struct {
	tree     *sqltree.Tree
	evaluate func(string) string
	span
	// month is the number of a month that is compared apart from its year, or zero.
	month int
}

func isConstant(e *sqltree.Expr) bool {
	return !e.Has(func(part *sqltree.Expr) bool { return part.Kind == sqltree.Column || part.Query != nil })
}

func (r *reader) read(e *sqltree.Expr) bool {
	switch {
	case e.Not:
		return false
	case e.Is("BETWEEN"):
		return r.bound(e.Args[0], ">=", e.Args[1]) && r.bound(e.Args[0], "<=", e.Args[2])
	case e.Is("LIKE"):
		return r.bound(e.Args[0], "=", e.Args[1])
	case !e.IsComparison() || e.Is("<>"):
		return false
	case isConstant(e.Args[0]):
		return r.bound(e.Args[1], sqltree.Mirrored(e.Text), e.Args[0])
	}
	return r.bound(e.Args[0], e.Text, e.Args[1])
}

func (r *reader) bound(subject *sqltree.Expr, sign string, limit *sqltree.Expr) bool {
	if !isConstant(limit) {
		return false
	}
	value, subjectText := limit.Text, r.tree.Text(subject.Meaning().Span)
	if !limit.IsLiteral() {
		value = r.evaluate(r.tree.Text(limit.Span))
	}
	part := subject.Meaning().DatePart()
	takesMonth := part == sqltree.DatePart{Months: 1} || strings.Contains(subjectText, "'%m'")
	if month, _ := strconv.Atoi(value); sign == "=" && takesMonth && month >= 1 && month <= 12 {
		r.month = month
		return true
	}
	named, ok := spanOf(value)
	if subject.Meaning().Is("DATE_TRUNC") {
		// A truncated date stands for its whole period.
		named.end, ok = named.first.AddDate(0, part.Months, 0), ok && part.Months > 0
	}
	if !ok || len(value) == 4 && !readsDates.MatchString(subjectText) {
		return false
	}
	switch sign {
	case "<":
		named = span{end: named.first}
	case "<=":
		named.first = time.Time{}
	case ">":
		named = span{first: named.end}
	case ">=":
		named.end = time.Time{}
	}
	if named.first.After(r.first) {
		r.first = named.first
	}
	if r.end.IsZero() || !named.end.IsZero() && named.end.Before(r.end) {
		r.end = named.end
	}
	return true
}

func spanOf(value string) (span, bool) {
	parts := dated.FindStringSubmatch(value)
	if parts == nil {
		return span{}, false
	}
	text := strings.TrimSuffix(value, parts[4])
	first, err := time.Parse(time.DateOnly[:len(text)], text)
	switch {
	case parts[3] != "":
		return span{first, first.AddDate(0, 0, 1)}, err == nil
	case parts[2] != "":
		return span{first, first.AddDate(0, 1, 0)}, err == nil
	}
	return span{first, first.AddDate(1, 0, 0)}, err == nil
}

func (r *reader) kept() (span, bool) {
	if r.month == 0 {
		return r.span, r.first.IsZero() || r.end.IsZero() || r.first.Before(r.end)
	}
	first := r.first.AddDate(0, r.month-1, 0)
	return span{first, first.AddDate(0, 1, 0)}, r.isYear()
}

func (s span) isYear() bool { return s.first.YearDay() == 1 && s.end.Equal(s.first.AddDate(1, 0, 0)) }

func (s span) String() string {
	const day = "2 January 2006"
	switch last := s.last(); {
	case s.first.IsZero() && s.end.IsZero():
		return ""
	case s.first.IsZero():
		return "up to " + last.Format(day)
	case s.end.IsZero():
		return "from " + s.first.Format(day)
	case s.isYear():
		return s.first.Format("2006")
	case s.first.Day() == 1 && s.end.Equal(s.first.AddDate(0, 1, 0)):
		return s.first.Format("January 2006")
	case s.first.Day() == 1 && s.end.Day() == 1:
		return s.first.Format("January 2006") + " to " + last.Format("January 2006")
	case last.Equal(s.first):
		return last.Format(day)
	default:
		return s.first.Format(day) + " to " + last.Format(day)
	}
}
