package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Role is what a result's column is for.
type Role string

// The roles that a column can have.
const (
	// Measure is an amount.
	Measure Role = "measure"
	// Label is a number that names something, such as an ID or a year.
	Label Role = "label"
	// Time is a date written as text.
	Time Role = "time"
	Text Role = "text"
)

// Column describes one column of a result.
type Column struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Role  Role   `json:"role"`
	// Adds says that the values may be added up, and Total that the rows behind them can be
	// shown. Describe sets neither, since both are worked out from the query.
	Adds  bool `json:"adds"`
	Total bool `json:"total"`
	// Fraction says that the values are parts of a whole or relative changes, where 1 is 100%.
	Fraction bool `json:"fraction,omitempty"`
}

// Show writes one of the column's values for a reader. NULL is left blank.
func (c Column) Show(value source.Value) string {
	switch f, isNumber := value.Float(); {
	case value.Kind == source.Null:
		return ""
	case !isNumber || c.Role != Measure || math.Abs(f) >= 1e15:
		return value.String()
	case c.Fraction:
		return strconv.FormatFloat(100*f, 'f', 1, 64) + "%"
	case math.Abs(f) < 1:
		return strconv.FormatFloat(f, 'g', 3, 64)
	default:
		return words.Amount(f)
	}
}

// Describe judges each column by its name and the given rows.
func Describe(names []string, rows [][]source.Value) []Column {
	columns := make([]Column, len(names))
	for i, name := range names {
		columns[i] = Column{Name: name, Title: title(name), Role: role(name, cells(rows, i))}
	}
	return columns
}

func cells(rows [][]source.Value, column int) []source.Value {
	values := make([]source.Value, len(rows))
	for i, row := range rows {
		values[i] = row[column]
	}
	return values
}

var (
	labelWords = []string{"id", "key", "code", "no", "number", "zip", "zipcode", "postcode", "phone", "isbn", "sku",
		"year", "quarter", "month", "week", "weekday", "day", "hour", "date", "timestamp", "at", "rank"}
	amountWords = []string{"count", "sum", "avg", "average", "total", "per", "of", "last", "this", "previous", "by"}
)

func role(name string, values []source.Value) Role {
	values = slices.DeleteFunc(values, func(v source.Value) bool { return v.Kind == source.Null })
	all := func(holds func(source.Value) bool) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(v source.Value) bool { return !holds(v) })
	}
	switch {
	case all(func(v source.Value) bool { return v.Kind == source.Integer }) && namesLabel(name):
		return Label
	case all(func(v source.Value) bool { return v.Kind.IsNumber() }):
		return Measure
	case all(func(v source.Value) bool { _, _, ok := parseTime(v.Text); return ok && v.Kind == source.Text }):
		return Time
	}
	return Text
}

// namesLabel reports whether a column's name is that of a label, as customer_id and
// order_year are, and count(id) and orders_per_year are not.
func namesLabel(name string) bool {
	parts := words.Split(name)
	switch {
	case len(parts) == 0, slices.Equal(parts, []string{"number"}):
		return false
	case slices.Contains(parts, "strftime") && parts[0] == "cast", parts[0] == "extract",
		parts[0] == "year" && len(parts) > 1:
		return true
	}
	isAmount := func(word string) bool { return slices.Contains(amountWords, word) }
	last := parts[len(parts)-1]
	return (slices.Contains(labelWords, last) || gluedID().MatchString(last)) && !slices.ContainsFunc(parts, isAmount)
}

// gluedID matches names such as orderkey and customerid, from an engine that drops
// capitals. It does not match words such as paid and turkey.
var gluedID = lazy.Regexp(`^(?:\w{4,}key|\w*(?:er|or|ee|nt|ct|ce|on|em|ry|re|ck|um)id)$`)

var (
	rounded   = lazy.Regexp(`(?i)^round\s*\((.*?)(?:,\s*\d+\s*)?\)$`)
	aggregate = lazy.Regexp(
		`(?i)^(count|sum|total|avg|min|max|median)\s*\(\s*(?:distinct\s+)?(?:\w+\.)?([^()]*)\)$`)
	datePart = lazy.Regexp(
		`(?i)^(?:(?:strftime|to_char|date_format|date_trunc)\s*\([^()']*'([^']*)'|extract\s*\(\s*(\w+)\s)[^()]*\)$`)
	plainName   = lazy.Regexp(`^[\pL\pN_]+$`)
	aggregateAs = map[string]string{
		"sum": "Sum of", "total": "Sum of", "avg": "Average", "min": "Lowest", "max": "Highest", "median": "Median",
	}
	datePartAs = map[string]string{
		"%y": "Year", "%m": "Month", "%y-%m": "Month", "%y-%m-%d": "Day",
		"yyyy": "Year", "yyyy-mm": "Month", "yyyy-mm-dd": "Day",
		"year": "Year", "quarter": "Quarter", "month": "Month", "week": "Week", "day": "Day",
	}
)

// Heading returns a column's heading for an exported file. The name is kept as it is, unless it is an expression.
func Heading(name string) string {
	if strings.Contains(name, "(") {
		return title(name)
	}
	return name
}

// title turns a column's name into readable words. The name is a SQL expression if the query gave no alias.
func title(name string) string {
	if match := rounded().FindStringSubmatch(name); match != nil {
		return title(match[1])
	}
	if match := datePart().FindStringSubmatch(name); match != nil {
		if period := datePartAs[strings.ToLower(match[1]+match[2])]; period != "" {
			return period
		}
	}
	if match := aggregate().FindStringSubmatch(name); match != nil {
		lead, known := aggregateAs[strings.ToLower(match[1])]
		subject := strings.Trim(match[2], "\"`[] ")
		switch {
		case !known:
			return "Count"
		case plainName().MatchString(subject):
			return lead + " " + words.Plain(subject)
		}
		return lead + " value"
	}
	if !plainName().MatchString(strings.ReplaceAll(name, " ", "")) {
		return name
	} else if strings.Contains(name, " ") {
		return words.Capitalize(name)
	}
	parts := words.Split(name)
	if i := slices.Index(parts, "id"); i >= 0 {
		parts[i] = "ID"
	}
	if len(parts) == 0 {
		return name
	}
	return words.Capitalize(strings.Join(parts, " "))
}
