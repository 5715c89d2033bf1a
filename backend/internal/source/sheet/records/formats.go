package records

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sqlqueryagent/backend/internal/source/sheet/cell"
)

// format is what a cell's number format says about the meaning of its value.
type format struct {
	isDate, isTime, isDuration, isPercentage bool
	// digits is the width to which the number is padded with leading zeros.
	digits   int
	currency string
	// These are the rest of the cell's style, as far as it shows the layout.
	bold   bool
	indent int
}

// dress gives a row the style of a cell that is about to be stored in it, if that is its first.
func (f format) dress(row *Record) {
	if len(row.Cells) == 0 {
		row.Bold, row.Indent = f.bold, f.indent
	}
}

// styles holds a workbook's formats, by the number of their style.
type styles struct {
	formats  []format
	from1904 bool
}

func (s *styles) format(style int) format {
	if style < 0 || style >= len(s.formats) {
		return format{}
	}
	return s.formats[style]
}

func (s *styles) spell(stored string, style int) (text string, exact bool) {
	return s.format(style).spell(stored, s.from1904)
}

func truth(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

var (
	// builtIn holds the formats that a workbook names by number alone. The others from 27 to 36
	// and from 50 to 58 are East Asian dates, which numberedFormat handles.
	builtIn = map[int]string{
		9: "%", 10: "%", 14: "d", 15: "d", 16: "d", 17: "d", 18: "h", 19: "h", 20: "h", 21: "h", 22: "d", 32: "h",
		33: "h", 45: "h", 46: "[h]", 47: "h",
	}
	// literal matches the parts of a format that say nothing about the value: literal text, a colour or a language.
	literal     = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^]]{3,}]|(?i:general)`)
	namedSymbol = regexp.MustCompile(`\[\$([^]-]*)[^]]*]`)
)

func parseFormat(code string) (f format) {
	code, _, _ = strings.Cut(code, ";")
	if named := namedSymbol.FindStringSubmatch(code); named != nil {
		f.currency = named[1]
	} else if at := strings.IndexFunc(code, func(r rune) bool { return unicode.Is(unicode.Sc, r) }); at >= 0 {
		f.currency = string([]rune(code[at:])[0])
	}
	if !cell.IsCurrency(f.currency) {
		f.currency = ""
	}
	code = strings.ToLower(literal.ReplaceAllString(code, ""))
	f.isPercentage = strings.Contains(code, "%")
	// An m on its own is a month, but in brackets it counts the minutes of a duration.
	f.isTime = strings.ContainsAny(code, "hs") || strings.Contains(code, "[m")
	f.isDuration = strings.Contains(code, "[h") || strings.Contains(code, "[m") || strings.Contains(code, "[s")
	f.isDate = strings.ContainsAny(code, "dy") || !f.isTime && strings.Contains(code, "m")
	if strings.Trim(code, "0") == "" {
		f.digits = len(code)
	}
	return f
}

// numberedFormat finds a format among a workbook's own, or else among those that are built in.
func numberedFormat(id int, own map[int]string) format {
	code, known := own[id]
	if !known {
		code, known = builtIn[id]
	}
	if !known && (id >= 27 && id <= 36 || id >= 50 && id <= 58) {
		code = "d"
	}
	return parseFormat(code)
}

// spell returns the text that a stored number stands for in its style, to the 15 digits that Excel
// keeps. exact is true if that text is still a number, and not a date or a time.
func (f format) spell(stored string, from1904 bool) (text string, exact bool) {
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return stored, false
	}
	rounded := func(n float64) string {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	const lastDay = 2958465
	switch {
	case f.isDuration:
		return rounded(math.Round(n*86400e3)/3600e3) + " h", true
	case f.isDate && n >= 0 && n <= lastDay:
		return FromSerial(n, from1904).Format(time.DateTime), false
	case f.isTime && n >= 0 && n <= lastDay:
		return clock(n), false
	case f.isPercentage:
		return rounded(100*n) + "%", true
	case f.digits > 1 && n >= 0 && n == math.Trunc(n):
		return fmt.Sprintf("%0*.0f", min(f.digits, 30), n), true
	case len(stored) > 15 && strings.Trim(stored, "0123456789") == "":
		// This is a long ID written by a program other than Excel, so all of its digits are kept.
		return stored, true
	}
	return strings.TrimSpace(rounded(n) + " " + f.currency), true
}

// clock writes a number of days as hours, minutes and seconds.
func clock(days float64) string {
	seconds, sign := int64(math.Round(math.Abs(days)*86400)), ""
	if days < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}

// FromSerial converts a spreadsheet's count of days to a time, rounded to the second.
func FromSerial(days float64, from1904 bool) time.Time {
	switch {
	case from1904:
		days += 1462
	case days < 60:
		// Excel counts 29 February 1900, which never was, so earlier dates are a day off.
		days++
	}
	const daysTo1970 = 25569
	return time.Unix(int64(math.Round((days-daysTo1970)*86400)), 0).UTC()
}
