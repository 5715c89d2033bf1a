package translate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	// maxLength is more than the length of any text.
	maxLength = 1 << 31
)

// changeCase is upper or lower, which in SQLite change the letters A to Z only.
func changeCase(v value, toUpper bool) value {
	function, from, to := "lower", capitals, strings.ToLower(capitals)
	if toUpper {
		function, from, to = "upper", to, from
	}
	switch v = v.asText(); {
	case v.isNull():
		return value{}
	case v.notASCII:
		return text(sql(
			"CASE WHEN strlen(%s) = length(%[1]s) THEN %s(%[1]s) ELSE translate(%[1]s, '%[3]s', '%[4]s') END",
			v.text, function, from, to), true)
	}
	return text(sql("%s(%s)", function, v.text), false)
}

// onTexts writes a format with the arguments as text. It gives NULL if one of them is always NULL.
func onTexts(format string, arguments ...value) value {
	var texts []any
	notASCII := false
	for _, argument := range arguments {
		if argument = argument.asText(); argument.isNull() {
			return value{}
		}
		texts, notASCII = append(texts, argument.text), notASCII || argument.notASCII
	}
	return text(sql(format, texts...), notASCII)
}

// countIn is onTexts for a function that gives a count of characters.
func countIn(format string, arguments ...value) value {
	return integer(onTexts(format, arguments...).text, maxLength)
}

func trim(function string, arguments []value) value {
	if len(arguments) == 1 {
		return onTexts(function+"(%s, ' ')", arguments...)
	}
	return onTexts(function+"(%s, %s)", arguments...)
}

// substring knows a start from 1 on with a length that is not negative, and a constant number of last characters.
func substring(arguments []value) value {
	subject := arguments[0].asText()
	if count, ok := wholeConstant(arguments[1]); ok && count < 0 && count > -maxLength && len(arguments) == 2 {
		return onTexts("right(%s, "+strconv.Itoa(-count)+")", subject)
	}
	call := "substr(" + subject.text
	for i, bound := range arguments[1:] {
		constant, isConstant := wholeConstant(bound)
		if bound = bound.asInteger(); bound.isNull() || subject.isNull() {
			return value{}
		}
		// DuckDB works an expression out once for each distinct text, but only if the expression cannot fail.
		if !isConstant || constant < 1-i || constant >= maxLength {
			bound.number = failUnless(sql("%s BETWEEN %d AND %d", bound.number, 1-i, maxLength-1), bound.number,
				"an odd part of a text")
		}
		call += ", " + bound.number
	}
	result := text(call+")", subject.notASCII)
	if start, _ := wholeConstant(arguments[1]); start == 1 && len(arguments) == 3 {
		length, _ := wholeConstant(arguments[2])
		result.notDates = subject.notDates || length != len("YYYY-MM-DD")
	}
	return result
}

var integerField = regexp.MustCompile(`%(?:0[1-9])?d`)

// printf knows a constant format whose fields are all like %d or %02d.
func printf(arguments []value) value {
	format := textConstant(arguments[0])
	declineIf(strings.Contains(integerField.ReplaceAllString(format, ""), "%") || format == "" ||
		len(integerField.FindAllString(format, -1)) != len(arguments)-1, "this format")
	call := "printf(" + arguments[0].text
	for _, argument := range arguments[1:] {
		declineIf(argument.isNull(), "NULL in a format")
		call += fmt.Sprintf(", coalesce(%s, 0)", argument.asInteger().number)
	}
	return text(sql("%s)", call), arguments[0].notASCII)
}

func typeOf(v value) value {
	name := "CASE WHEN false THEN ''"
	if v.number != "" {
		name += sql(" WHEN %s IS NOT NULL THEN CASE WHEN %s THEN 'integer' ELSE 'real' END", v.number, v.isWhole())
	}
	if v.text != "" {
		name += sql(" WHEN %s IS NOT NULL THEN 'text'", v.text)
	}
	return text(name+" ELSE 'null' END", false)
}

func wholeConstant(v value) (int, bool) {
	if v.constant == nil || v.number == "" || v.form != integers {
		return 0, false
	}
	n, err := strconv.Atoi(v.constant.Text)
	return n, err == nil
}

func textConstant(v value) string {
	declineIf(v.constant == nil || v.text == "", "an argument that is not a constant text")
	return v.constant.Text
}
