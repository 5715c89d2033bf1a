package wording

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
)

// number is a number as a text writes it.
type number struct {
	text       string
	start, end int
	// readings holds the values that the text may mean: 1,234 is either over a
	// thousand or just over one. A date or a time has no readings.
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

const dateOrTime = `\d{4}-(?:0\d|1[0-2])(?:-\d\d)?\b|\d\d?[./]\d\d?[./]\d{4}\b|\d\d?:\d\d(?::\d\d)?\b`

var (
	numeral = lazy.Regexp(dateOrTime + `|` +
		`(?:\d+(?:[.,]\d+)*[兆億亿万千])+(?:\d+(?:[.,]\d+)*)?|` +
		`\d{1,3}(?:[ \x{a0}\x{202f}'’]\d{3})+\b(?:[.,]\d+)?|` +
		`\d+(?:[.,]\d+)*(?:[eE][-+]?\d+\b)?|\p{Latin}+`)
	isDateOrTime = lazy.Regexp(`^(?:` + dateOrTime + `)$`)
	myriad       = lazy.Regexp(`([\d.,]+)([兆億亿万千]?)`)
	suffix       = lazy.Regexp(`^[ \x{a0}\x{202f}]?([%％]|\pL+)`)
	hedge        = lazy.Regexp(`(?i)(?:about|around|roughly|approximately|nearly|almost|over|under|than|some|` +
		`~|≈|environ|etwa|rund|ca\.|knapp|gut|über|unos|unas|cerca de|約|约|およそ)\s*\p{Sc}?$`)
	nextOne = lazy.Regexp(`^\W{0,3}(?:(?:different|distinct|unique|total) )?(\pL+)`)
	scales  = map[string]float64{
		"k": 1e3, "thousand": 1e3, "mil": 1e3, "mille": 1e3, "tausend": 1e3, "tsd": 1e3, "hundred": 1e2,
		"m": 1e6, "mn": 1e6, "mio": 1e6, "million": 1e6, "millions": 1e6, "millionen": 1e6, "millones": 1e6,
		"milhões": 1e6, "milioni": 1e6,
		"b": 1e9, "bn": 1e9, "mrd": 1e9, "billion": 1e9, "milliard": 1e9, "milliards": 1e9, "milliarden": 1e9,
		"trillion": 1e12, "lakh": 1e5, "crore": 1e7, "md": 1e9, "mln": 1e6, "millón": 1e6, "milhão": 1e6,
	}
)

// scan finds the numbers in a text. It skips digits within a name (Q3, B52) and those that number a list.
func scan(text string) []number {
	var found []number
	for _, at := range numeral().FindAllStringIndex(text, -1) {
		written, before, after := text[at[0]:at[1]], text[max(at[0]-lookBack, 0):at[0]], text[at[1]:]
		previous, _ := utf8.DecodeLastRuneInString(before)
		spelled, isSpelled := words.Numeral(written)
		line := before[strings.LastIndexByte(before, '\n')+1:]
		switch first, _ := utf8.DecodeRuneInString(written); {
		case isSpelled && spelled > 1 && previous != '-':
		case unicode.IsLetter(first), unicode.Is(unicode.Latin, previous) && !endsInCurrency().MatchString(line),
			previous == '_':
			continue
		case len(written) <= 2 && strings.TrimSpace(line) == "" &&
			(strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") ")):
			continue
		}
		found = append(found, numberAt(text, at[0], at[1]))
	}
	return found
}

// lookBack is how many bytes before a number can bear on it.
const lookBack = 24

func numberAt(text string, start, end int) number {
	n := number{text: text[start:end], start: start, end: end}
	switch spelled, isSpelled := words.Numeral(n.text); {
	case isSpelled:
		n.spelled, n.readings = true, []reading{{float64(spelled), 1}}
	case strings.ContainsAny(n.text, "兆億亿万千"):
		n.readings = []reading{inMyriads(n.text)}
	case !isDateOrTime().MatchString(n.text):
		n.readings, n.digits = readings(n.text), strings.Map(keepDigit, n.text)
	}
	before := text[max(start-lookBack, 0):start]
	n.vague, n.negative = hedge().MatchString(before), minus().MatchString(before)
	n.takeSuffix(text[end:])
	return n
}

// inMyriads reads a Chinese or Japanese number such as 61万7,085.
func inMyriads(text string) (sum reading) {
	units := map[string]float64{"": 1, "千": 1e3, "万": 1e4, "億": 1e8, "亿": 1e8, "兆": 1e12}
	for _, part := range myriad().FindAllStringSubmatch(text, -1) {
		if read := readings(part[1]); len(read) > 0 {
			sum = reading{sum.value + read[0].value*units[part[2]], read[0].step * units[part[2]]}
		}
	}
	return sum
}

var (
	endsInCurrency = lazy.Regexp(`\b(?:USD|EUR|GBP|CHF|JPY|Rs|kr)$`)
	minus          = lazy.Regexp(`(?:^|[(:*]|[\pL,] )[-−]\p{Sc}?$`)
)

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func (n *number) takeSuffix(after string) {
	if match := suffix().FindStringSubmatch(after); match != nil {
		word := strings.ToLower(match[1])
		n.unit = words.Singular(word)
		n.percent = word == "%" || word == "％" || strings.HasPrefix(word, "percent") || word == "prozent" ||
			slices.ContainsFunc(list("per pour por"), func(per string) bool {
				return strings.HasPrefix(after, " "+per+" c") &&
					strings.Contains(after[:min(len(after), len(" pour cent"))], "ent")
			})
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
	if match := nextOne().FindStringSubmatch(after); match != nil {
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
		grouped := len(groups) <= 1 || len(groups[len(groups)-1]) == 3 && len(groups[0]) <= 3 && groups[0] != "0"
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

// rounds is like isWritten, but f may also be the fraction for a percentage.
func (n number) rounds(f float64) bool { return n.isWritten(f) || n.percent && n.isWritten(100*f) }

// isWritten reports whether the number is f to as many digits as it shows.
func (n number) isWritten(f float64) bool {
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
	return n.is(f) || !isWhole && n.fits(f, slack)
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

// isGroupedYear reports whether the number has the size of a year, but a separator that no year has.
func (n number) isGroupedYear() bool { return isYear(n.digits) && !isYear(n.text) }

// asAmount is the number without its per cent sign.
func (n number) asAmount() number {
	n.percent = false
	return n
}

// isIn reports whether a text holds the number.
func (n number) isIn(text string) bool {
	if f, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return n.isWritten(f)
	}
	return n.readings == nil && strings.Contains(text, n.text) || slices.ContainsFunc(valuesIn(text), n.is)
}

// isPercentOf reports whether a text is the fraction for this percentage.
func (n number) isPercentOf(text string) bool {
	f, err := strconv.ParseFloat(text, 64)
	return err == nil && n.is(100*f)
}

func wholeNumbersIn(text string) (numbers []int) {
	for _, digits := range strings.FieldsFunc(text, func(r rune) bool { return keepDigit(r) < 0 }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}
