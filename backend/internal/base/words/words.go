// Package words turns the names in a database, and counts of things, into plain English.
package words

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the lower-case words of a sentence, or of a name such as
// InvoiceLine, order_items or customerID.
func Split(text string) []string {
	var found []string
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		runes, start := []rune(field), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || startsWord(runes, i) {
				found = append(found, strings.ToLower(string(runes[start:i])))
				start = i
			}
		}
	}
	return found
}

func startsWord(runes []rune, i int) bool {
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	// The P of XMLParser starts a word; the D of IDs does not.
	endsAcronym := i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
	return !unicode.IsUpper(runes[i-1]) || endsAcronym
}

// Plain spells a name as words: "InvoiceLine" gives "invoice line".
func Plain(name string) string {
	if parts := Split(name); len(parts) > 0 {
		return strings.Join(parts, " ")
	}
	return name
}

// Capitalize puts the first letter in upper case.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Singular strips a regular English plural ending from a lower-case word.
func Singular(word string) string {
	switch {
	case len(word) > 4 && strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case hasSuffix(word, "sses", "xes", "ches", "shes", "tuses"):
		return word[:len(word)-2]
	case len(word) > 2 && strings.HasSuffix(word, "s") && !hasSuffix(word, "ss", "us", "is"):
		return word[:len(word)-1]
	}
	return word
}

// Plural gives the regular English plural of a lower-case noun, which may be plural already.
func Plural(noun string) string {
	switch {
	case Singular(noun) != noun, hasSuffix(noun, "people", "children", "data", "staff"):
		return noun
	case hasSuffix(noun, "s", "x", "ch", "sh"):
		return noun + "es"
	case strings.HasSuffix(noun, "y") && !hasSuffix(noun, "ay", "ey", "oy"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// Count gives "1 row" or "12,500 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return Number(n) + " " + noun
}

// Number writes a count with thousands separators.
func Number(n int) string { return grouped(strconv.Itoa(n)) }

func grouped(digits string) string {
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Amount writes a number with thousands separators and two decimals, which it drops if both are zero.
// A number between -1 and 1 gets three significant digits instead.
func Amount(f float64) string {
	if f != 0 && math.Abs(f) < 1 {
		return strconv.FormatFloat(f, 'g', 3, 64)
	}
	whole, decimals, _ := strings.Cut(strconv.FormatFloat(f, 'f', 2, 64), ".")
	return strings.TrimSuffix(grouped(whole)+"."+decimals, ".00")
}

// List gives "a, b and c", with the given conjunction.
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Clip shortens text to at most limit characters, and marks the cut.
func Clip(text string, limit int) string {
	count := 0
	for offset := range text {
		if count++; count == limit && utf8.RuneCountInString(text[offset:]) > 1 {
			return text[:offset] + "…"
		}
	}
	return text
}

// ModelTokens estimates how many of a model's tokens a text takes. Schemas and rows are denser
// than prose, so it counts three bytes to a token and errs on the high side.
func ModelTokens(text string) int { return (len(text) + 2) / 3 }
