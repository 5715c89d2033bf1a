package result

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/source"
)

// typed is the text of a filter, in each way that it can be read.
type typed struct {
	// sign is empty, or one of =, <>, <, <=, > and >=.
	sign, text string
	isRange    bool
	// numbers and days are nil unless the text can be read as those.
	numbers *numberRange
	days    *dayRange
}

// numberRange includes both of its ends.
type numberRange struct{ low, high key }

// dayRange includes both of its ends, and every moment within them. They are written as ISO dates or times.
type dayRange struct{ first, last string }

// place is negative for a number below the range, and positive for one above it.
func (r numberRange) place(k key) int {
	return cmp.Or(min(k.compare(r.low), 0), max(k.compare(r.high), 0))
}

func (r dayRange) place(cell string) int {
	against := func(end string) int {
		shared := min(len(cell), len(end))
		return strings.Compare(strings.Replace(cell[:shared], "T", " ", 1), end[:shared])
	}
	return cmp.Or(min(against(r.first), 0), max(against(r.last), 0))
}

func (t typed) isOrder() bool { return t.sign != "<>" && strings.ContainsAny(t.sign, "<>") }

// admits reports whether a cell that lies below, within or above what was typed passes.
func (t typed) admits(place int) bool {
	if !t.isOrder() {
		return place == 0
	}
	return place < 0 && t.sign[0] == '<' || place > 0 && t.sign[0] == '>' || place == 0 && len(t.sign) == 2
}

var (
	operator      = regexp.MustCompile(`^(?:<>|!=|<=|>=|=<|=>|[=<>≤≥≠])`)
	plainOperator = strings.NewReplacer("!=", "<>", "≠", "<>", "≤", "<=", "≥", ">=", "=<", "<=", "=>", ">=")
	// A bare hyphen is tried last, since a date has some of its own.
	rangeForms = []*regexp.Regexp{
		regexp.MustCompile(`(?i)^(.+?)(?: to | - | ?\.\. ?| ?– ?)(.+)$`), regexp.MustCompile(`^(.+?) ?-(.+)$`),
	}
)

func (a Arrangement) read(text string) typed {
	text = strings.TrimSpace(text)
	sign := operator.FindString(text)
	t := typed{sign: plainOperator.Replace(sign), text: strings.TrimSpace(text[len(sign):])}
	t.numbers, t.days = a.numbersBetween(t.text, t.text), a.daysBetween(t.text, t.text)
	for _, form := range rangeForms {
		if ends := form.FindStringSubmatch(t.text); ends != nil && t.numbers == nil && !t.isOrder() {
			t.numbers, t.days = a.numbersBetween(ends[1], ends[2]), cmp.Or(t.days, a.daysBetween(ends[1], ends[2]))
			t.isRange = true
		}
	}
	return t
}

func (a Arrangement) numbersBetween(from, to string) *numberRange {
	low, isLow := readNumber(from, a.Decimal)
	high, isHigh := readNumber(to, a.Decimal)
	if !isLow || !isHigh || keyOf(low).compare(keyOf(high)) > 0 {
		return nil
	}
	return &numberRange{keyOf(low), keyOf(high)}
}

func (a Arrangement) daysBetween(from, to string) *dayRange {
	first, last := a.readDays(from), a.readDays(to)
	if first == nil || last == nil || first.first > last.last {
		return nil
	}
	return &dayRange{first.first, last.last}
}

var (
	moment    = regexp.MustCompile(`^\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?$`)
	yearLast  = regexp.MustCompile(`^(\d\d?)[/.-](\d\d?)[/.-](\d{4})$`)
	dayForms  = []string{"2006/1/2", "2006-1-2", "2 January 2006", "2 Jan 2006", "January 2, 2006", "Jan 2, 2006"}
	monthLast = regexp.MustCompile(`^(\d\d?)[/.](\d{4})$`)
)

func (a Arrangement) readDays(text string) *dayRange {
	if text = strings.TrimSpace(text); moment.MatchString(text) {
		text = strings.Replace(text, "T", " ", 1)
		return &dayRange{text, text}
	}
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		day, _ := strconv.Atoi(parts[1])
		month, _ := strconv.Atoi(parts[2])
		if month > 12 || a.MonthFirst && day <= 12 {
			day, month = month, day
		}
		text = fmt.Sprintf("%s-%02d-%02d", parts[3], month, day)
	}
	for _, form := range dayForms {
		if day, err := time.Parse(form, text); err == nil {
			text = day.Format(time.DateOnly)
		}
	}
	today := calendar.Default.DayOf(time.Now())
	period, ok := calendar.Default.Parse(monthLast.ReplaceAllString(text, "$2-$1"), today, today)
	// A month with no year could be any year's.
	if !ok || period.Yearless {
		return nil
	}
	return &dayRange{period.Start.Format(time.DateOnly), period.Last().Format(time.DateOnly)}
}

var (
	plainNumber = regexp.MustCompile(`^-?(?:\d+\.?\d*|\.\d+)$`)
	thousands   = regexp.MustCompile(`^-?\d{1,3}(?:[.,'’\s\x{a0}\x{202f}]\d{2,3})*[.,'’\s\x{a0}\x{202f}]\d{3}$`)
	currency    = regexp.MustCompile(`\s*\p{Sc}\s*`)
)

// readNumber reads a number typed with the given decimal separator. It accepts a currency's sign, thousands
// separators, and also a point that can only be a decimal point.
func readNumber(typed, decimal string) (source.Value, bool) {
	typed = strings.TrimSpace(currency.ReplaceAllString(strings.ReplaceAll(typed, "−", "-"), ""))
	whole, fraction, hasFraction := strings.Cut(typed, cmp.Or(decimal, "."))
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
	return storedNumber(whole)
}

// storedNumber reads a text that has only digits, a minus sign and a point.
func storedNumber(text string) (source.Value, bool) {
	if text == "" || text[0] > '9' || !plainNumber.MatchString(text) {
		return source.Value{}, false
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return source.IntegerValue(n), true
	}
	f, _ := strconv.ParseFloat(text, 64)
	return source.RealValue(f), true
}
