package result

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Filter keeps the rows whose cell contains Text, ignoring letter case. Text that begins with =,
// <>, <, <=, > or >= is a comparison instead, and "=" alone finds empty cells.
type Filter struct {
	// Column is the index of the column to look in, or -1 to look in every column.
	Column int    `json:"column"`
	Text   string `json:"text"`
}

var operator = regexp.MustCompile(`^(?:<>|!=|<=|>=|[=<>≤≥≠])`)

func (a Arrangement) test() func(row []source.Value) bool {
	var tests []func(source.Value) bool
	for _, filter := range a.Filters {
		tests = append(tests, cellTest(strings.TrimSpace(filter.Text), a.Decimal))
	}
	return func(row []source.Value) bool {
		for i, filter := range a.Filters {
			cells := row
			if filter.Column >= 0 {
				cells = row[filter.Column : filter.Column+1]
			}
			if !slices.ContainsFunc(cells, tests[i]) {
				return false
			}
		}
		return true
	}
}

func cellTest(typed, decimal string) func(source.Value) bool {
	sign := operator.FindString(typed)
	typed = strings.TrimSpace(typed[len(sign):])
	wanted := keyOf(source.TextValue(typed))
	amount, isAmount := readNumber(typed, decimal)
	if sign == "" {
		return func(value source.Value) bool {
			if value.Kind == source.Text || value.Kind == source.Boolean {
				return strings.Contains(fold(value.Text), wanted.text)
			}
			return typed == "" || isAmount && value.Kind != source.Blob && strings.Contains(value.String(), amount.Text)
		}
	}
	differs := sign == "!=" || sign == "<>" || sign == "≠"
	below := strings.ContainsAny(sign, "<≤") || differs
	same := strings.ContainsAny(sign, "=≤≥") && !differs
	above := strings.ContainsAny(sign, ">≥") || differs
	return func(value source.Value) bool {
		var order int
		switch _, isNumber := value.Float(); {
		case typed == "":
			return (value.Text == "") != differs || sign != "=" && !differs
		case isNumber && isAmount:
			order = keyOf(source.Value{Kind: value.Kind, Text: value.String()}).compare(keyOf(amount))
		case value.Kind != source.Text && value.Kind != source.Boolean:
			return differs
		case isDate.MatchString(typed) && isDate.MatchString(value.Text):
			// Only as much of the cell is compared as was typed, so a day or a month matches every time within it.
			order = strings.Compare(value.Text[:min(len(value.Text), len(typed))], typed)
		case isAmount && below != above:
			stored, ok := readNumber(value.Text, ".")
			if !ok {
				return false
			}
			order = keyOf(stored).compare(keyOf(amount))
		default:
			order = keyOf(value).compare(wanted)
		}
		return order < 0 && below || order == 0 && same || order > 0 && above
	}
}

var (
	isDate      = regexp.MustCompile(`^\d{4}-\d\d`)
	plainNumber = regexp.MustCompile(`^-?(?:\d+\.?\d*|\.\d+)$`)
	thousands   = regexp.MustCompile(`^-?\d{1,3}(?:[.,'’\s\x{a0}\x{202f}]\d{2,3})*[.,'’\s\x{a0}\x{202f}]\d{3}$`)
)

// readNumber reads a number typed with the given decimal separator. It accepts thousands
// separators, and also a point that can only be a decimal point.
func readNumber(typed, decimal string) (source.Value, bool) {
	whole, fraction, hasFraction := strings.Cut(strings.ReplaceAll(typed, "−", "-"), cmp.Or(decimal, "."))
	if thousands.MatchString(whole) {
		whole = strings.Map(func(r rune) rune {
			if r == '-' || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, whole)
	}
	if hasFraction {
		whole += "." + fraction
	}
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil {
		return source.IntegerValue(n), true
	}
	f, _ := strconv.ParseFloat(whole, 64)
	return source.RealValue(f), plainNumber.MatchString(whole)
}

// fold removes letter case and accents. It takes a shortcut for plain ASCII, which most cells are.
func fold(cell string) string {
	if strings.ContainsFunc(cell, func(r rune) bool { return r > unicode.MaxASCII }) {
		return words.Fold(cell)
	}
	return strings.ToLower(cell)
}
