package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// compare writes a comparison by one of = <> < <= > >=. In SQLite every number is less than every text.
func (t *translator) compare(a value, operator string, b value) string {
	isJoin := operator == "=" && a.constant == nil && b.constant == nil
	a, b = t.withAffinities(a, b)
	if isJoin {
		// DuckDB joins quickly only on a plain equality.
		a, b = oneLaneEach(a, b)
	}
	var cases []string
	if a.number != "" && b.number != "" {
		left, right := commonNumbers(a, b)
		cases = append(cases, sql("(%s %s %s)", left, operator, right))
	}
	if a.text != "" && b.text != "" {
		cases = append(cases, sql("(%s %s %s)", a.text, operator, b.text))
	}
	across := func(left, right string, holds bool) {
		if left != "" && right != "" {
			cases = append(cases, sql("CASE WHEN %s IS NOT NULL AND %s IS NOT NULL THEN %t END", left, right, holds))
		}
	}
	across(a.number, b.text, strings.Contains(operator, "<"))
	across(a.text, b.number, strings.Contains(operator, ">"))
	if len(cases) == 1 {
		return cases[0]
	}
	return sql("coalesce(%s)", strings.Join(append(cases, "CAST(NULL AS BOOLEAN)"), ", "))
}

// oneLaneEach reduces a value that may be a number or text to the type that the other side has, and fails the
// query if it turns out to be of the other type. If both sides are mixed, they must turn out to be numbers.
func oneLaneEach(a, b value) (value, value) {
	reduce := func(v, other value) value {
		switch {
		case v.number == "" || v.text == "":
			return v
		case other.number == "":
			return text(failUnless(v.number+" IS NULL", v.text, "numbers among text"), v.notASCII)
		}
		v.number, v.text = failUnless(v.text+" IS NULL", v.number, "text among numbers"), ""
		return v
	}
	return reduce(a, b), reduce(b, a)
}

// commonNumbers writes two numbers in one type. SQLite compares an integer with a real exactly.
func commonNumbers(a, b value) (left, right string) {
	if (a.form == integers) == (b.form == integers) {
		return a.number, b.number
	}
	exact := func(v value) string {
		if v.form == integers {
			return v.exactDouble()
		}
		return v.number
	}
	return exact(a), exact(b)
}

func (s *scope) is(e *sqltree.Expr) string {
	switch right := e.Args[1]; {
	case right.Kind == sqltree.Constant && right.Text == "NULL":
		return "NOT " + s.anyValue(e.Args[0]).present()
	case right.Kind == sqltree.Constant && (right.Text == "TRUE" || right.Text == "FALSE"):
		s.value(right)
		return sql("%s IS %s", s.value(e.Args[0]).asTruth(), right.Text)
	}
	a, b := s.withAffinities(s.value(e.Args[0]), s.value(e.Args[1]))
	if left, right, ok := sameLane(a, b); ok {
		return sql("%s IS NOT DISTINCT FROM %s", left, right)
	}
	return sql("coalesce(%s, NOT %s AND NOT %s)", s.compare(a.computed(), "=", b.computed()), a.present(), b.present())
}

// sameLane writes two values in one type, if both are only numbers or both are only text.
func sameLane(a, b value) (left, right string, ok bool) {
	switch {
	case a.isNull() || b.isNull():
	case a.text == "" && b.text == "":
		left, right = commonNumbers(a, b)
		return left, right, true
	case a.number == "" && b.number == "":
		return a.text, b.text, true
	}
	return "", "", false
}

func (s *scope) in(e *sqltree.Expr) string {
	sought := s.value(e.Args[0])
	if e.Query != nil {
		inner := s.inner(e.Query)
		left, right, ok := sameLane(oneLaneEach(s.withAffinities(sought, inner.columns[0].value)))
		declineIf(!ok, "IN between different types")
		return sql("%s IN (SELECT %s%s)", left, right, s.from(inner))
	}
	declineIf(len(e.Args) == 1, "IN without a list")
	var tests, lefts, listed []string
	for _, item := range s.values(e.Args[1:]) {
		// The values of a list have no affinity.
		item = item.comparable().computed()
		tests = append(tests, s.compare(sought, "=", item))
		if left, right, ok := sameLane(s.withAffinities(sought, item)); ok {
			lefts, listed = append(lefts, left), append(listed, right)
		}
	}
	if len(listed) == len(tests) && len(slices.Compact(lefts)) == 1 {
		return sql("%s IN (%s)", lefts[0], strings.Join(listed, ", "))
	}
	return strings.Join(tests, " OR ")
}

// like follows SQLite, which ignores the case of the letters A to Z only.
func like(arguments []value) string {
	subject, pattern := arguments[0].asText(), arguments[1].asText()
	declineIf(subject.isNull() || pattern.constant == nil || pattern.isNull(), "LIKE without a constant pattern")
	declineIf(len(arguments) > 2, "ESCAPE")
	// SQLite takes these two for the replacement character.
	declineIf(strings.ContainsAny(pattern.constant.Text, "\uFFFE\uFFFF") || len(pattern.text) > 1000, "an odd pattern")
	if strings.ContainsAny(strings.ToUpper(pattern.constant.Text), capitals) {
		subject, pattern = changeCase(subject, false), changeCase(pattern, false)
	}
	return sql("%s LIKE %s", subject.text, pattern.text)
}

// plainGlob matches the patterns of GLOB that both engines read alike: ASCII, with ranges of digits or letters.
var plainGlob = regexp.MustCompile(`^(?:[ -Z_a-z]|\[(?:\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z])+\])*$`)

func glob(arguments []value) string {
	subject, pattern := arguments[0].asText(), textConstant(arguments[1])
	// DuckDB's ? stands for a byte, and SQLite's for a character.
	declineIf(subject.isNull() || len(arguments) > 2 || !plainGlob.MatchString(pattern) ||
		subject.notASCII && strings.Contains(pattern, "?"), "this GLOB")
	return sql("%s GLOB %s", subject.text, arguments[1].text)
}

// extreme is the min or max of several arguments. Of equal numbers, min gives the last and max the first.
func (t *translator) extreme(arguments []value, isMax bool) value {
	best := arguments[0].comparable().computed()
	for _, next := range arguments[1:] {
		next = next.comparable().computed()
		isLess := t.compare(best, "<", next)
		wins := sql("%s = %s", isLess, strconv.FormatBool(isMax))
		best = choose([]string{wins, sql("%s IS NOT NULL", isLess)}, []value{next, best})
	}
	return best
}
