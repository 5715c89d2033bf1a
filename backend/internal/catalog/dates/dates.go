// Package dates recognises how a column stores its dates, such as day/month/year text or seconds since
// 1970. It reads such values in Go, and writes the SQL that reads them in a query.
package dates

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Kind is a way to store a date. Its text is shown to users and to models.
type Kind string

// The ways to store a date. The zero Kind is for a column that holds no dates.
const (
	ISO          Kind = "year-month-day text"
	YearFirst    Kind = "year/month/day text"
	DayFirst     Kind = "day/month/year text"
	MonthFirst   Kind = "month/day/year text"
	EitherFirst  Kind = "day/month/year or month/day/year text"
	Compact      Kind = "YYYYMMDD digits"
	EpochSeconds Kind = "seconds since 1970"
	EpochMillis  Kind = "milliseconds since 1970"
	EpochMicros  Kind = "microseconds since 1970"
	CoreData     Kind = "seconds since 2001 (Apple Core Data)"
	WebKit       Kind = "microseconds since 1601 (WebKit)"
	Ticks        Kind = ".NET ticks"
	Julian       Kind = "Julian day numbers"
	Mixed        Kind = "text in several forms"
)

// Form is how one column stores its dates.
type Form struct {
	Kind Kind `json:"kind,omitempty"`
	// Timed is set if some values have a time of day, or other text, after the date.
	Timed     bool   `json:"timed,omitempty"`
	Separator string `json:"separator,omitempty"`
	// Ragged is set when days or months may have one digit.
	Ragged  bool   `json:"ragged,omitempty"`
	Example string `json:"example,omitempty"`
	// Guessed is set when the values fit another kind too.
	Guessed bool `json:"guessed,omitempty"`
}

// String names the kind, and says so if it is a guess.
func (f Form) String() string {
	if f.Guessed {
		return "what seem to be " + string(f.Kind)
	}
	return string(f.Kind)
}

var (
	written   = regexp.MustCompile(`^(\d{1,4})([-/.])(\d{1,2})[-/.](\d{1,4})($|[ T].*)`)
	dateWords = strings.Fields(
		"date day time timestamp datetime ts at on created updated modified when since until born dob epoch jd " +
			"julian ticks utc")
)

// Suggested reports whether a column's name or type suggests that it holds dates.
func Suggested(column *source.Column) bool {
	return slices.ContainsFunc(words.Split(column.Name+" "+column.Type), func(word string) bool {
		return slices.Contains(dateWords, word) || strings.HasSuffix(word, "date")
	})
}

// Of finds the form of one value, which may be a number only if expected is set.
func Of(text string, expected bool) Form { return formOf(source.TextValue(text), expected) }

// Detect finds the form of a column's dates. It returns the zero Form unless at least nine in ten
// of the values are dates. Numbers count as dates only if expected is set.
func Detect(column *source.Column, values []source.Value, expected bool) Form {
	var form Form
	counts, total := map[Kind]int{}, 0
	for _, value := range values {
		if value.Kind == source.Null || value.Text == "" {
			continue
		}
		total++
		one := formOf(value, expected)
		if counts[one.Kind]++; one.Kind == "" {
			continue
		}
		if form.Example == "" || one.Kind == DayFirst || one.Kind == MonthFirst {
			form.Example, form.Separator = one.Example, one.Separator
		}
		form.Timed, form.Ragged = form.Timed || one.Timed, form.Ragged || one.Ragged
	}
	if total == 0 || counts[""]*10 > total {
		return Form{}
	}
	delete(counts, "")
	if counts[DayFirst]+counts[MonthFirst] > 0 {
		delete(counts, EitherFirst)
	}
	form.Kind = Mixed
	if kinds := slices.Collect(maps.Keys(counts)); len(kinds) == 1 {
		form.Kind = kinds[0]
	}
	if form.Kind == EpochSeconds {
		if likely, sure := isCoreData(column, values); likely {
			form.Kind, form.Guessed = CoreData, !sure
		}
	}
	return form
}

func formOf(value source.Value, expected bool) Form {
	form := Form{Example: value.Text}
	if parts := written.FindStringSubmatch(value.Text); parts != nil {
		first, middle, last := number(parts[1]), number(parts[3]), number(parts[4])
		form.Separator, form.Timed = parts[2], parts[5] != ""
		form.Ragged = min(len(parts[1]), len(parts[3]), len(parts[4])) == 1
		switch {
		case len(parts[1]) == 4 && (middle > 12 || last > 31),
			len(parts[1]) != 4 && (len(parts[4]) != 4 || max(first, middle) > 31 || min(first, middle) > 12):
		case len(parts[1]) == 4 && parts[2] == "-" && !form.Ragged:
			form.Kind = ISO
		case len(parts[1]) == 4:
			form.Kind = YearFirst
		case first > 12:
			form.Kind = DayFirst
		case middle > 12:
			form.Kind = MonthFirst
		default:
			form.Kind = EitherFirst
		}
		return form
	}
	n, err := strconv.ParseFloat(value.Text, 64)
	switch {
	case err != nil || !expected || value.Kind == source.Blob:
	case n >= 2_378_497 && n < 2_524_594:
		// These are the Julian days of the years 1800 to 2199.
		form.Kind = Julian
	case n >= 1800_01_01 && n < 2200_00_00:
		if _, err := time.Parse("20060102", value.Text); err == nil {
			form.Kind = Compact
		}
	default:
		for _, c := range clocks {
			if n >= c.from && n < c.to {
				form.Kind = c.kind
			}
		}
	}
	return form
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Sorts reports whether stored values compare in the order of time.
func (f Form) Sorts() bool {
	return f.Kind == ISO || f.Kind == YearFirst && !f.Ragged || f.Numeric()
}

// Numeric reports whether dates are stored as numbers.
func (f Form) Numeric() bool {
	return f.Kind == Compact || f.Kind == Julian || f.IsClock()
}

const julianDayOf1970 = 2440587.5

// Day reads a stored value's day, as UTC.
func (f Form) Day(stored string) (day time.Time, ok bool) {
	n, err := strconv.ParseFloat(stored, 64)
	parts := written.FindStringSubmatch(stored)
	date := func(y, m, d int) time.Time {
		return time.Date(number(parts[y]), time.Month(number(parts[m])), number(parts[d]), 0, 0, 0, 0, time.UTC)
	}
	switch clock, isClock := f.clock(); {
	case parts != nil && (f.Kind == ISO || f.Kind == YearFirst):
		day = date(1, 3, 4)
	case parts != nil && f.Kind == DayFirst:
		day = date(4, 3, 1)
	case parts != nil && f.Kind == MonthFirst:
		day = date(4, 1, 3)
	case err != nil:
	case f.Kind == Compact:
		day, _ = time.Parse("20060102", stored)
	case isClock:
		day = clock.moment(n)
	case f.Kind == Julian:
		day = time.Unix(int64((n-julianDayOf1970)*86400), 0)
	}
	return day.UTC().Truncate(24 * time.Hour), !day.IsZero()
}

// SQL returns the expression that gives a column's day as YYYY-MM-DD text, or "" if no single expression can.
func (f Form) SQL(dialect source.Dialect, column string) string {
	text := dialect.AsText(column)
	pieces := func(y, m, d int) string {
		return fmt.Sprintf("(substr(%s, %d, 4) || '-' || substr(%[1]s, %[3]d, 2) || '-' || substr(%[1]s, %[4]d, 2))",
			text, y, m, d)
	}
	after := func(text string) string { return fmt.Sprintf("substr(%s, instr(%[1]s, '%s') + 1)", text, f.Separator) }
	ragged := func(y, m, d string) string {
		// printf writes NULL as zero.
		return fmt.Sprintf("nullif(printf('%%04d-%%02d-%%02d', %s, %s, %s), '0000-00-00')", y, m, d)
	}
	second, third := after(column), after(after(column))
	switch clock, isClock := f.clock(); {
	case dialect.Typed && f.Kind == ISO:
		return "substr(" + text + ", 1, 10)"
	case dialect.Typed && (f.Ragged || f.Kind == Julian):
		return ""
	case dialect.Typed && f.Kind == YearFirst:
		return pieces(1, 6, 9)
	case f.Kind == ISO, f.Kind == Julian:
		return "date(" + column + ")"
	case isClock:
		return dialect.AsText(fmt.Sprintf(dialect.FromEpoch, clock.secondsSQL(column)))
	case f.Kind == Compact:
		return pieces(1, 5, 7)
	case f.Kind == YearFirst:
		return ragged(column, second, third)
	case f.Kind == DayFirst && f.Ragged:
		return ragged(third, second, column)
	case f.Kind == MonthFirst && f.Ragged:
		return ragged(third, column, second)
	case f.Kind == DayFirst:
		return pieces(7, 4, 1)
	case f.Kind == MonthFirst:
		return pieces(7, 1, 4)
	}
	return ""
}

// Shape returns a quick condition that a value looks like the form's others, or "" if the form has no one shape.
func (f Form) Shape(column string) string {
	pattern := ""
	switch {
	case f.Numeric():
		digits, _, _ := strings.Cut(f.Example, ".")
		return fmt.Sprintf("%s LIKE '%s%%' AND %[1]s NOT LIKE '%%-%%' AND %[1]s NOT LIKE '%%/%%' AND "+
			"(%[1]s LIKE '%%.%%' OR length(%[1]s) <= %[3]d)", column, strings.Repeat("_", len(digits)-1), len(digits)+1)
	case f.Kind == "" || f.Kind == Mixed:
		return ""
	case f.Kind == ISO || f.Kind == YearFirst:
		pattern = "____/%/%"
	case f.Ragged:
		pattern = "%/%/____%"
	default:
		pattern = "__/__/____%"
	}
	return fmt.Sprintf("%s LIKE '%s'", column, strings.ReplaceAll(pattern, "/", f.Separator))
}

// DateSQL is like Form.SQL, but its expression has the type that the engine's date functions take.
func (f Form) DateSQL(dialect source.Dialect, column string) string {
	iso := f.SQL(dialect, column)
	if iso == "" || !dialect.Typed {
		return iso
	}
	return "CAST(" + iso + " AS DATE)"
}
