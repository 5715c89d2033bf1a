package wording

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/words"
)

// number is a number as a text writes it.
type number struct {
	text  string
	start int
	// readings holds the values that the text may mean: 1,234 is either over a
	// thousand or just over one. A date has no readings.
	readings []reading
	// digits is the text without separators.
	digits   string
	percent  bool
	negative bool
	// spelled is set for a word such as "three", and vague after a word such as "about".
	spelled, vague bool
	// counted is the singular form of the plural noun that follows the number, if one does.
	counted string
	// unit is the word that follows the number, in lower case and in the singular.
	unit string
}

// reading is one value that a number may mean. step is the place value of its last digit, such as 0.01 for 2.50.
type reading struct{ value, step float64 }

var (
	numeral = regexp.MustCompile(`\d{4}-\d\d(?:-\d\d)?\b|` +
		`\d{1,3}(?:[ \x{a0}\x{202f}'’]\d{3})+\b(?:[.,]\d+)?|` +
		`\d+(?:[.,]\d+)*(?:[eE][-+]?\d+\b)?|\pL+`)
	suffix = regexp.MustCompile(`^[ \x{a0}\x{202f}]?(%|\pL+)`)
	hedge  = regexp.MustCompile(`(?i)(?:about|around|roughly|approximately|nearly|almost|over|under|than|some|~|≈|` +
		`environ|etwa|rund|unos|unas|cerca de)\s*\p{Sc}?$`)
	nextOne = regexp.MustCompile(`^\W{0,3}(?:(?:different|distinct|unique|total) )?(\pL+)`)
	scales  = map[string]float64{
		"k": 1e3, "thousand": 1e3, "mil": 1e3, "mille": 1e3, "tausend": 1e3, "hundred": 1e2,
		"m": 1e6, "mn": 1e6, "mio": 1e6, "million": 1e6, "millions": 1e6, "millionen": 1e6, "millones": 1e6,
		"milhões": 1e6, "milioni": 1e6,
		"b": 1e9, "bn": 1e9, "mrd": 1e9, "billion": 1e9, "milliard": 1e9, "milliards": 1e9, "milliarden": 1e9,
		"trillion": 1e12,
	}
)

// scan finds the numbers in a text. It skips digits within a name (Q3, B52) and those that number a list.
func scan(text string) []number {
	var found []number
	for _, at := range numeral.FindAllStringIndex(text, -1) {
		before, after := text[:at[0]], text[at[1]:]
		n := number{text: text[at[0]:at[1]], start: at[0]}
		previous, _ := utf8.DecodeLastRuneInString(before)
		spelled, isSpelled := words.Numeral(n.text)
		line := before[strings.LastIndexByte(before, '\n')+1:]
		switch first, _ := utf8.DecodeRuneInString(n.text); {
		case isSpelled && spelled > 1 && previous != '-':
			n.spelled, n.readings = true, []reading{{float64(spelled), 1}}
		case unicode.IsLetter(first), unicode.Is(unicode.Latin, previous) && !endsInCurrency.MatchString(line),
			previous == '_':
			continue
		case len(n.text) <= 2 && strings.TrimSpace(line) == "" &&
			(strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") ")):
			continue
		case len(n.text) < 7 || n.text[4] != '-':
			n.readings, n.digits = readings(n.text), strings.Map(keepDigit, n.text)
		}
		tail := line[max(len(line)-24, 0):]
		n.vague, n.negative = hedge.MatchString(tail), minus.MatchString(tail)
		n.takeSuffix(after)
		found = append(found, n)
	}
	return found
}

var (
	endsInCurrency = regexp.MustCompile(`\b(?:USD|EUR|GBP|CHF|JPY|Rs|kr)$`)
	minus          = regexp.MustCompile(`(?:^|[(:*]|[\pL,] )[-−]\p{Sc}?$`)
)

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func (n *number) takeSuffix(after string) {
	if match := suffix.FindStringSubmatch(after); match != nil {
		word := strings.ToLower(match[1])
		n.unit = words.Singular(word)
		n.percent = word == "%" || strings.HasPrefix(word, "percent") || word == "prozent" ||
			strings.HasPrefix(after, " per cent")
		if scale := scales[word]; scale > 0 {
			// A single letter may be a unit instead of a scale, as in 5 m, so both readings are kept.
			unscaled := slices.Clone(n.readings)
			for i := range n.readings {
				n.readings[i] = reading{n.readings[i].value * scale, n.readings[i].step * scale}
			}
			if n.digits = ""; len(word) == 1 {
				n.readings = append(n.readings, unscaled...)
			}
		}
	}
	if match := nextOne.FindStringSubmatch(after); match != nil {
		if noun := strings.ToLower(match[1]); words.Singular(noun) != noun {
			n.counted = words.Singular(noun)
		}
	}
}

// readings tries the full stop and the comma in turn as the decimal mark.
func readings(text string) []reading {
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "eE") {
		return []reading{{f, f / 100}}
	}
	var all []reading
	for _, mark := range []string{".", ","} {
		whole, fraction, _ := strings.Cut(text, mark)
		groups := strings.FieldsFunc(whole, func(r rune) bool { return keepDigit(r) < 0 })
		// Groups have three digits, except that Indian numbers have groups of two before the last.
		grouped := len(groups) == 1 || len(groups[len(groups)-1]) == 3 && len(groups[0]) <= 3 && groups[0] != "0"
		if f, err := strconv.ParseFloat(strings.Join(groups, "")+"."+fraction, 64); err == nil && grouped {
			all = append(all, reading{f, math.Pow10(-len(fraction))})
		}
	}
	return slices.Compact(all)
}

// valuesIn lists every number that a text may hold, those within names and dates too.
func valuesIn(text string) []float64 {
	var values []float64
	for _, n := range scan(text) {
		for _, r := range n.readings {
			values = append(values, r.value)
		}
	}
	isBetweenNumbers := func(r rune) bool { return keepDigit(r) < 0 && r != '.' && r != ',' }
	for _, part := range strings.FieldsFunc(text, isBetweenNumbers) {
		if f, err := strconv.ParseFloat(part, 64); err == nil {
			values = append(values, f)
		}
	}
	return values
}

// is reports whether the number is exactly f. A number without a sign also matches
// a negative f, since a fall of 5 is written without one.
func (n number) is(f float64) bool {
	return n.fits(f, func(r reading) float64 { return 1e-12 * r.value })
}

// rounds reports whether the number is f to as many digits as it shows, as a percentage if it is one.
func (n number) rounds(f float64) bool {
	slack := func(r reading) float64 {
		step := r.step
		// Trailing zeros count as rounding only after a word such as "about", or in a
		// large number that still has three significant digits.
		for r.value > 0 && math.Mod(r.value, 10*step) == 0 && step >= 1 &&
			(n.vague || r.value >= 1000*step && r.value > 9999) {
			step *= 10
		}
		if n.vague {
			return min(step, max(r.step, r.value/10)) * (1 + 1e-9)
		}
		return step / 2 * (1 + 1e-9)
	}
	isWhole := f == math.Trunc(f) && !n.percent &&
		slices.ContainsFunc(n.readings, func(r reading) bool { return r.step == 1 && slack(r) < 1.1 })
	return n.is(f) || !isWhole && n.fits(f, slack) || n.percent && n.fits(100*f, slack)
}

func (n number) fits(f float64, slack func(reading) float64) bool {
	return (!n.negative || f <= 0) &&
		slices.ContainsFunc(n.readings, func(r reading) bool { return math.Abs(math.Abs(f)-r.value) <= slack(r) })
}

// isLong reports whether the number has more digits than a float keeps.
func (n number) isLong() bool {
	return len(n.digits) > 15 && !strings.HasSuffix(n.digits, "000") && n.readings != nil && n.readings[0].step == 1
}

// isPrecise reports whether the number has too many digits to match by chance.
func (n number) isPrecise() bool { return len(strings.Trim(strings.Map(keepDigit, n.text), "0")) >= 3 }

// isIn reports whether a stored text holds the number.
func (n number) isIn(text string) bool {
	if f, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return n.rounds(f)
	}
	return n.isRepeatedFrom(text)
}

func (n number) isRepeatedFrom(text string) bool {
	return n.readings == nil && strings.Contains(text, n.text) || slices.ContainsFunc(valuesIn(text), n.is)
}
