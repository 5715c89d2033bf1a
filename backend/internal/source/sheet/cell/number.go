// Package cell reads numbers and dates as people write them in spreadsheets.
package cell

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"
)

// maxDigits is the most digits that a whole number may have before it is taken for
// a code. A float64 holds that many exactly.
const maxDigits = 15

// Number is a cell that may be read with a decimal point, a decimal comma, or either.
type Number struct {
	// Point and Comma are the values with each decimal mark, or NaN where that reading
	// fails. A percentage is given as a fraction.
	Point, Comma float64
	// Unit is a currency, %, or a measure such as kg.
	Unit string
	// Code is set if storing the cell as a number would lose something: a leading zero
	// or plus sign, or digits beyond maxDigits.
	Code bool
	// Plain is set for bare digits, and Marked if there is a point or a comma among them.
	Plain, Marked bool
	// Credit and Debit are set for an amount that is marked CR or DR. The values do not have that mark's sign.
	Credit, Debit bool
}

// ParseNumber reads a cell as a number, and reports whether it is one. The text must have no space around it.
func ParseNumber(text string) (n Number, ok bool) {
	whole, digits := leadingDigits(text)
	if digits == len(text) && digits > 0 {
		return Number{
			Point: whole, Comma: whole, Plain: true, Code: digits > maxDigits || digits > 1 && text[0] == '0',
		}, true
	}
	// Most other cells of a large file are of three sorts, which are told quickly.
	if digits > 0 && text[digits] == '.' && len(text) <= maxDigits {
		// Three digits after the point could be a group of thousands.
		if fraction, size := leadingDigits(text[digits+1:]); digits+1+size == len(text) && size > 0 && size != 3 {
			scale := math.Pow10(size)
			return Number{Point: (whole*scale + fraction) / scale, Comma: math.NaN(), Marked: true}, true
		}
	}
	if IsISO(text) || beginsWithWord(text) {
		return n, false
	}
	return parseAnyNumber(text)
}

// beginsWithWord reports whether a text begins with more letters than any currency has.
func beginsWithWord(text string) bool {
	const length = 4
	for i := range min(len(text), length) {
		if (text[i]|0x20)-'a' >= 26 {
			return false
		}
	}
	return len(text) >= length
}

func parseAnyNumber(text string) (n Number, ok bool) {
	const maxLength = 60
	if len(text) > maxLength || !strings.ContainsFunc(text, unicode.IsDigit) {
		return n, false
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= '\uff00' }) {
		// Full-width characters, as in East Asian text, become their ordinary forms.
		text = norm.NFKC.String(text)
	}
	text, side := cutSide(text)
	core, sign, unit, ok := undress(text)
	if !ok {
		return n, false
	}
	shift := 0
	if unit == "%" {
		shift = -2
	}
	n = Number{
		Point: sign * read(core, '.', ',', shift), Comma: sign * read(core, ',', '.', shift), Unit: unit,
		Marked: strings.ContainsAny(core, ".,"), Credit: side == "CR", Debit: side == "DR",
	}
	const leastPhoneLength = 8
	hasLeadingZero := len(core) > 1 && core[0] == '0'
	isPhone := text[0] == '+' && len(core) >= leastPhoneLength
	isTooLong := math.Abs(n.Point) >= 1e15 && !strings.ContainsAny(core, "eE")
	n.Code = !n.Marked && (hasLeadingZero || isPhone || isTooLong)
	return n, !math.IsNaN(n.Point) || !math.IsNaN(n.Comma)
}

// cutSide takes off the CR or DR with which a statement ends an amount. Without a space or decimals before it, as in
// 12CR, it is more likely part of a code.
func cutSide(text string) (amount, side string) {
	bare := strings.TrimSuffix(text, ".")
	at := max(len(bare)-2, 0)
	if last := bare[at:]; len(last) == 2 && last[1]|0x20 == 'r' && strings.ContainsAny(bare[:at], " .,") {
		if side = strings.ToUpper(last); side == "CR" || side == "DR" {
			return strings.TrimSpace(bare[:at]), side
		}
	}
	return text, ""
}

// ParseDuration reads h:mm or h:mm:ss as a number of hours, which may be over 24.
func ParseDuration(text string) (hours float64, ok bool) {
	rest, isNegative := strings.CutPrefix(text, "-")
	hours, size := leadingDigits(rest)
	if rest = rest[size:]; size == 0 || size > 5 || len(rest) != len(":mm") && len(rest) != len(":mm:ss") {
		return 0, false
	}
	for perHour := 60.0; rest != ""; rest, perHour = rest[3:], 60*perHour {
		part, digits := leadingDigits(rest[1:])
		if rest[0] != ':' || digits != 2 || part > 59 {
			return 0, false
		}
		hours += part / perHour
	}
	if isNegative {
		hours = -hours
	}
	return hours, true
}

func leadingDigits(text string) (value float64, count int) {
	for count < len(text) && isDigit(text[count]) {
		value, count = 10*value+float64(text[count]-'0'), count+1
	}
	return value, count
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// undress strips a number of its sign, in any of its forms, and of one unit. It
// reports false if anything else surrounds the digits.
func undress(text string) (core string, sign float64, unit string, ok bool) {
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 {
		return "", 0, "", false
	}
	if first > 0 && (text[first-1] == '.' || text[first-1] == ',') &&
		(first == 1 || !unicode.IsLetter(rune(text[first-2]))) {
		first--
	}
	before, core, after := text[:first], text[first:last+1], text[last+1:]
	if before == "" && after == "" {
		return core, 1, "", true
	}
	signs := 0
	// The dash in "5,-" or "5,- €" marks a whole amount, and is not a minus sign.
	sign, after = 1, strings.TrimPrefix(strings.TrimPrefix(after, ",-"), ".-")
	if strings.Count(before, "(") == 1 && strings.Count(after, ")") == 1 {
		before, after, sign, signs = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), -1, 1
	}
	isOuter := func(r rune) bool {
		if r == '-' || r == '−' || r == '–' {
			sign, signs = -1, signs+1
			return true
		}
		return r == '+' || unicode.IsSpace(r)
	}
	joined := before != "" && !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "\u00a0")
	before, after = trim(before, isOuter), trim(after, isOuter)
	// A currency code must stand apart from the digits, since USD-100 and ALL5 are more likely identifiers.
	isUnit := before == "" && (after == "%" || slices.Contains(measures, after)) ||
		IsCurrency(before+after) && (!joined || !isCurrencyCode(before))
	return core, sign, before + after, signs <= 1 && (before == "" || after == "") && (before+after == "" || isUnit) &&
		!strings.HasSuffix(text, "+")
}

// trim is like strings.TrimFunc, but never calls outer twice for one character, since outer counts signs.
func trim(text string, outer func(rune) bool) string {
	text = strings.TrimLeftFunc(text, outer)
	if _, size := utf8.DecodeRuneInString(text); size < len(text) {
		return text[:size] + strings.TrimRightFunc(text[size:], outer)
	}
	return text
}

var (
	measures      = strings.Fields("kg g mg lb lbs oz km m cm mm mi ft l ml kWh h hrs min pcs °C °F")
	currencyWords = strings.Fields("kr kr. Kr Kr. zł Kč Ft lei Fr. Rs Rs. R$ US$ A$ AU$ C$ CA$ NZ$ HK$ S$ 円 元")
)

func isCurrencyCode(unit string) bool {
	if len(unit) != 3 || unit != strings.ToUpper(unit) {
		return false
	}
	_, err := currency.ParseISO(unit)
	return err == nil
}

// IsCurrency reports whether a unit is a currency's sign or code.
func IsCurrency(unit string) bool {
	symbol, size := utf8.DecodeRuneInString(unit)
	return size == len(unit) && unicode.Is(unicode.Sc, symbol) || slices.Contains(currencyWords, unit) ||
		isCurrencyCode(unit)
}

// read parses a number with the given decimal and grouping marks, and multiplies it by ten to the power of
// shift. It returns NaN if that fails, as when thousands are not grouped correctly.
func read(core string, decimal, grouping byte, shift int) float64 {
	var room [72]byte
	digits, rest := room[:0], core
	for groups, mark := 0, ""; ; groups++ {
		_, size := leadingDigits(rest)
		digits, rest = append(digits, rest[:size]...), rest[size:]
		next := groupMark(rest, grouping)
		// Groups have three digits, except that Indian numbers are grouped by twos before the last three.
		if groups > 0 && size != 3 && (size != 2 || next != ",") ||
			next != "" && (groups == 0 && (size == 0 || size > 3 || digits[0] == '0') || groups > 0 && next != mark) {
			return math.NaN()
		}
		if mark, rest = next, rest[len(next):]; next == "" {
			break
		}
	}
	hasFraction := rest != "" && rest[0] == decimal
	if hasFraction {
		_, size := leadingDigits(rest[1:])
		digits, rest, shift = append(digits, rest[1:1+size]...), rest[1+size:], shift-size
	}
	// An exponent needs a fraction or a sign, since 12E4 is more likely a code than 120,000.
	if len(rest) > 1 && rest[0]|0x20 == 'e' && (hasFraction || !isDigit(rest[1])) {
		if exponent, err := strconv.ParseInt(rest[1:], 10, 16); err == nil {
			rest, shift = "", shift+int(exponent)
		}
	}
	if rest != "" || len(digits) == 0 {
		return math.NaN()
	}
	if whole, _ := leadingDigits(string(digits)); len(digits) <= maxDigits && shift <= 0 && shift >= -22 {
		// Both operands are exact, so the quotient is the nearest float.
		return whole / math.Pow10(-shift)
	}
	f, err := strconv.ParseFloat(string(digits)+"e"+strconv.Itoa(shift), 64)
	if err != nil {
		return math.NaN()
	}
	return f
}

func groupMark(rest string, grouping byte) string {
	if rest == "" || rest[0] == grouping {
		return rest[:min(len(rest), 1)]
	}
	for _, mark := range []string{" ", "'", "\u00a0", "\u202f", "\u2009", "’"} {
		if strings.HasPrefix(rest, mark) {
			return mark
		}
	}
	return ""
}

var missing = strings.Fields("na n/a n.a. n.a nan null none nil missing - -- – — . " +
	"? \\n (blank) (null) <na> #n/a #div/0! #value! #ref! #name? #num! #null!")

// IsMissing reports whether a cell says that there is no value. In a column of
// text such a cell may be a real value, as NA is for Namibia.
func IsMissing(text string) bool {
	const maxLength = 7
	return len(text) <= maxLength && slices.ContainsFunc(missing, func(word string) bool {
		return len(word) == len(text) && strings.EqualFold(word, text)
	})
}
