package translate

import (
	"regexp"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

// dateParts gives the arguments of substr that cut each of these formats out of an ISO date.
var dateParts = map[string]string{"%Y": "1, 4", "%m": "6, 2", "%d": "9, 2", "%Y-%m": "1, 7", "%Y-%m-%d": "1, 10"}

// sharedFields are the fields of strftime that mean the same in both engines.
var sharedFields = regexp.MustCompile(`%[YmdHMSjwW%]`)

var dateFormats = map[string]string{"DATE": "%Y-%m-%d", "TIME": "%H:%M:%S", "DATETIME": "%Y-%m-%d %H:%M:%S"}

// dateFunction knows columns of ISO dates, and of whole seconds since 1970.
func dateFunction(name string, arguments []value) value {
	format := dateFormats[name]
	if name == "STRFTIME" {
		format, arguments = textConstant(arguments[0]), arguments[1:]
	}
	declineIf(len(arguments) == 0, "a date that is left out")
	switch date := arguments[0]; {
	case date.isNull():
		return value{}
	case name == "JULIANDAY":
		const millisecondsAt1970 = 210866760000000
		return fraction(sql("(CAST(epoch_ms(%s) + %d AS DOUBLE) / 86400000)",
			moment(arguments, true), millisecondsAt1970), 1e7)
	case name == "UNIXEPOCH":
		return integer(sql("(epoch_ms(%s) // 1000)", moment(arguments, false)), 1e12)
	case format == "%s":
		return dateFunction("UNIXEPOCH", arguments).asText()
	case dateParts[format] != "" && len(arguments) == 1:
		return formatted(sql("substr(%s, %s)", isoText(date), dateParts[format]), format)
	}
	declineIf(format == "" || strings.Contains(sharedFields.ReplaceAllString(format, ""), "%"), "this format of dates")
	return formatted(sql("strftime(%s, %s)", moment(arguments, false), sqltoken.Quote(format)), format)
}

func formatted(sql, format string) value {
	result := text(sql, strings.ContainsFunc(format, isNotASCII))
	result.notDates = format != dateFormats["DATE"] && format != dateFormats["DATETIME"] && format != "%Y-%m-01"
	return result
}

func isoText(date value) string {
	declineIf(date.number != "" || date.notDates, "dates in another form")
	return date.text
}

// moment writes a date with its modifiers as a TIMESTAMP, in whole seconds unless withMilliseconds is set.
func moment(arguments []value, withMilliseconds bool) (at string) {
	switch date := arguments[0]; {
	case date.text == "" && date.form == integers && len(arguments) > 1 && textConstant(arguments[1]) == "unixepoch":
		at = sql("make_timestamp(%s * 1000000)", date.number)
		at, arguments = inRange(at), arguments[1:]
	case withMilliseconds:
		exact := sql("rtrim(%s, 'Z')", isoText(date))
		at = failUnless(sql("length(%s) <= 23", exact), sql("CAST(%s AS TIMESTAMP)", exact), "a fine fraction")
	default:
		at = sql("CAST(substr(%s, 1, 19) AS TIMESTAMP)", isoText(date))
	}
	for _, modifier := range arguments[1:] {
		at = inRange(modified(at, foldName(textConstant(modifier))))
	}
	return at
}

func inRange(at string) string {
	return failUnless(sql("year(%s) BETWEEN 1000 AND 9999", at), at, "a far date")
}

var (
	shift   = regexp.MustCompile(`^([-+]?\d{1,4}) (second|minute|hour|day|month|year)s?$`)
	startOf = regexp.MustCompile(`^start of (day|month|year)$`)
	weekday = regexp.MustCompile(`^weekday ([0-6])$`)
)

func modified(at, modifier string) string {
	if match := startOf.FindStringSubmatch(modifier); match != nil {
		return sql("CAST(date_trunc('%s', %s) AS TIMESTAMP)", match[1], at)
	}
	if match := weekday.FindStringSubmatch(modifier); match != nil {
		return sql("(%s + to_days(CAST((%s - dayofweek(%[1]s) + 7) %% 7 AS INTEGER)))", at, match[1])
	}
	match := shift.FindStringSubmatch(modifier)
	declineIf(match == nil, "this modifier of a date")
	count, _ := strconv.Atoi(match[1])
	if match[2] != "month" && match[2] != "year" {
		return sql("(%s + to_%ss(%d))", at, match[2], count)
	}
	// In SQLite the days that a month lacks run on into the next, so 31 January and a month give 3 March.
	return sql("(%s + to_%ss(%d) + (%s - %[1]s))", modified(at, "start of month"), match[2], count, at)
}
