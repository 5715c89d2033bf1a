package cell

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Date is a cell that may be read with the day first, the month first, or either.
type Date struct {
	// DayFirst and MonthFirst are the two readings as YYYYMMDD, or zero where that reading
	// fails. A month with no day, such as March 2024, has day 00.
	DayFirst, MonthFirst int
	// Clock is HH:MM:SS with any fraction and offset, or empty.
	Clock string
	// Dotted is set for a date written like 31.12.2024, and ShortYear for a year of two digits.
	Dotted, ShortYear bool
}

// Midnight is the Clock to use for a date that has no time of day.
const Midnight = "00:00:00"

// ISO formats a YYYYMMDD number as YYYY-MM-DD, or as YYYY-MM if its day is 00.
func ISO(day int) string {
	text := [10]byte{4: '-', 7: '-'}
	rest := day
	for _, at := range [...]int{9, 8, 6, 5, 3, 2, 1, 0} {
		text[at], rest = byte('0'+rest%10), rest/10
	}
	if day%100 == 0 {
		return string(text[:7])
	}
	return string(text[:])
}

// Day returns a date as the number YYYYMMDD, or zero if there is no such day.
func Day(year, month, day int) int {
	if year < 1000 || year > 9999 || month < 1 || month > 12 || day < 1 ||
		day > 28 && time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() != day {
		return 0
	}
	return year*10000 + month*100 + day
}

// part is one of a date's parts: a number, or a month given by its name.
type part struct {
	value, digits int
	named         bool
}

// ParseDate reads a cell as a date, and reports whether it is one. The text must have no space around it.
func ParseDate(text string) (Date, bool) {
	if !IsISO(text) {
		return parseAnyDate(text)
	}
	part := func(digits string) int { value, _ := leadingDigits(digits); return int(value) }
	day := Day(part(text[:4]), part(text[5:7]), part(text[8:]))
	return Date{DayFirst: day, MonthFirst: day}, day > 0
}

// IsISO reports whether a text has the form YYYY-MM-DD.
func IsISO(text string) bool {
	if len(text) != len(time.DateOnly) {
		return false
	}
	for i := range len(time.DateOnly) {
		if isDash := time.DateOnly[i] == '-'; isDash && text[i] != '-' || !isDash && !isDigit(text[i]) {
			return false
		}
	}
	return true
}

func parseAnyDate(text string) (d Date, ok bool) {
	const minLength, maxLength, minDigits = 6, 48, 3
	if len(text) < minLength || len(text) > maxLength || countDigits(text) < minDigits {
		return d, false
	}
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		start := strings.LastIndexAny(text[:colon], " T")
		if start < 0 {
			return d, false
		}
		if d.Clock, text = parseClock(text[start+1:]), strings.TrimSuffix(text[:start], " at"); d.Clock == "" {
			return d, false
		}
	}
	var room [3]part
	parts, marks := split(text, room[:0])
	if len(parts) == 2 && parts[0].named && parts[1].digits == 4 && d.Clock == "" {
		month := max(Day(parts[1].value, parts[0].value, 1)-1, 0)
		return Date{DayFirst: month, MonthFirst: month}, month > 0
	}
	if len(parts) != 3 {
		return d, false
	}
	a, b, year := parts[0], parts[1], parts[2]
	d.Dotted = marks[0] == '.'
	switch isNumeric := !a.named && !b.named; {
	case year.named, a.named && b.named, isNumeric && (marks[0] != marks[1] || marks[0] == 0):
		return d, false
	case a.digits == 4 && b.digits <= 2 && year.digits <= 2:
		d.DayFirst = Day(a.value, b.value, year.value)
		d.MonthFirst = d.DayFirst
		return d, d.DayFirst > 0
	// Text such as 1.2.10 is taken for a version number, and not for a date.
	case a.digits > 2, b.digits > 2,
		year.digits != 4 && (year.digits != 2 || isNumeric && d.Dotted && a.digits+b.digits < 4):
		return d, false
	}
	if d.ShortYear = year.digits == 2; d.ShortYear {
		if year.value += 2000; year.value > LatestShortYear() {
			year.value -= 100
		}
	}
	d.DayFirst, d.MonthFirst = Day(year.value, b.value, a.value), Day(year.value, a.value, b.value)
	if a.named {
		d.DayFirst = d.MonthFirst
	} else if b.named {
		d.MonthFirst = d.DayFirst
	}
	return d, d.DayFirst+d.MonthFirst > 0
}

func countDigits(text string) (count int) {
	for i := range len(text) {
		if isDigit(text[i]) {
			count++
		}
	}
	return count
}

var thisYear = time.Now().Year()

// LatestShortYear returns the latest year that a year of two digits can stand for.
func LatestShortYear() int { return thisYear + 15 }

// split appends the parts of a date to parts. It returns nil if the text holds anything that
// a date cannot. Each mark is the punctuation after a part, if any.
func split(text string, parts []part) (_ []part, marks [3]byte) {
	for text != "" {
		switch value, size := leadingDigits(text); {
		case size > 4 || size > 0 && len(parts) == 3:
			return nil, marks
		case size > 0:
			parts, text = append(parts, part{value: int(value), digits: size}), text[size:]
		case strings.IndexByte("-/.", text[0]) >= 0 && len(parts) > 0:
			marks[len(parts)-1], text = text[0], text[1:]
		case text[0] == ' ' || text[0] == ',':
			text = text[1:]
		default:
			if size = strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); size < 0 {
				size = len(text)
			}
			switch month, known := lookUp(text[:size]); {
			case !known || month > 0 && len(parts) == 3:
				return nil, marks
			case month > 0:
				parts = append(parts, part{value: month, named: true})
			case len(parts) > 0 && strings.ContainsAny(text[:size], "年月日"):
				marks[len(parts)-1] = '-'
			}
			text = text[size:]
		}
	}
	return parts, marks
}

// words maps the names of months, in English and other western European languages, to their
// numbers. The other words that a date may hold, such as weekdays, map to zero.
var words = func() map[string]int {
	all := map[string]int{}
	for month, names := range []string{
		"st nd rd th of de er 年 月 日 mon tue tues wed thu thur thurs fri sat sun " +
			"monday tuesday wednesday thursday friday saturday sunday",
		"jan january januar janvier janv enero ene gennaio gen januari janeiro",
		"feb february februar février févr febrero febbraio februari fevereiro fev",
		"mar march märz mär mrz mars marzo maart mrt março marts",
		"apr april avril avr abril abr aprile",
		"may mai mayo maggio mag mei maio maj",
		"jun june juni juin junio giugno giu junho",
		"jul july juli juillet juil julio luglio lug julho",
		"aug august août agosto ago augustus augusti",
		"sep sept september septembre septiembre settembre set setembro",
		"oct october oktober okt octobre octubre ottobre ott outubro out",
		"nov november novembre noviembre novembro",
		"dec december dezember dez décembre déc diciembre dic dicembre dezembro",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = month
		}
	}
	return all
}()

// lookUp finds a word in words, in any letter case. It allocates nothing, since most cells of text come here.
func lookUp(word string) (month int, known bool) {
	lower := make([]byte, 0, 64)
	for _, letter := range word {
		lower = utf8.AppendRune(lower, unicode.ToLower(letter))
	}
	month, known = words[string(lower)]
	return month, known
}

// Month returns the number of the month that a word names, or zero.
func Month(word string) int {
	month, _ := lookUp(word)
	return month
}

var punctuation = strings.NewReplacer(" ", "", "\u202f", "", ".", "", ":", "")

// parseClock normalises a time of day to the form of Date.Clock. It returns "" if the text is not a time.
func parseClock(text string) string {
	hour, size := leadingDigits(text)
	rest, clock := text[size:], [3]int{int(hour)}
	for i := 1; i < 3 && strings.HasPrefix(rest, ":"); i++ {
		value, digits := leadingDigits(rest[1:])
		if digits != 2 || value > 59 {
			return ""
		}
		clock[i], rest = int(value), rest[3:]
	}
	if size == 0 || size > 2 || hour > 23 {
		return ""
	}
	if rest == "" && len(text) == len(Midnight) {
		return text
	}
	fraction := ""
	if strings.HasPrefix(rest, ".") {
		_, digits := leadingDigits(rest[1:])
		fraction, rest = strings.TrimRight(rest[:1+digits], ".0"), rest[1+digits:]
	}
	rest = strings.ToUpper(punctuation.Replace(rest))
	if half := rest[:min(len(rest), 2)]; (half == "AM" || half == "PM") && hour <= 12 {
		clock[0], rest = clock[0]%12+12*strings.Count(half, "P"), rest[2:]
	}
	switch _, digits := leadingDigits(rest[min(len(rest), 1):]); {
	case rest == "":
	case rest == "Z" || rest == "UTC" || rest == "GMT":
		rest = "+00:00"
	case (rest[0] == '+' || rest[0] == '-') && digits == len(rest)-1 && (digits == 2 || digits == 4):
		rest = rest[:3] + ":" + (rest + "00")[3:5]
	default:
		return ""
	}
	return fmt.Sprintf("%02d:%02d:%02d%s%s", clock[0], clock[1], clock[2], fraction, rest)
}
