package reconcile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
)

// money is an amount in ten-thousandths, so that sums are exact.
type money int64

const (
	perUnit = 10_000
	// maxAmount limits a table's amounts taken together, whatever their signs, so that no sum overflows.
	maxAmount = 4e14
)

func moneyOf(amount float64) money { return money(math.Round(amount * perUnit)) }

func (m money) abs() money { return max(m, -m) }

func (m money) float() float64 { return float64(m) / perUnit }

func (m money) value() source.Value {
	digits := strconv.FormatInt(int64(m.abs()/perUnit), 10) + "." + strconv.Itoa(int(perUnit + m.abs()%perUnit))[1:]
	if digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), "."); m < 0 {
		digits = "-" + digits
	}
	return source.ExactValue(digits)
}

// numberIn reads a value as a number, also if it is stored as text. NULL counts as zero.
func numberIn(value source.Value) (float64, bool) {
	text := strings.TrimSpace(value.Text)
	if value.Kind == source.Null || text == "" {
		return 0, true
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && value.Kind != source.Blob && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// written gives a value as text, and a number in one way whatever its type.
func written(value source.Value) string {
	if value.Kind.IsFraction() && strings.Contains(value.Text, ".") && !strings.ContainsAny(value.Text, "eE") {
		return strings.TrimSuffix(strings.TrimRight(value.Text, "0"), ".")
	}
	return value.Text
}

// loose drops a key's letter case, its spaces, and the zeros in front of each of its numbers.
func loose(key string) string {
	var kept strings.Builder
	kept.Grow(len(key))
	inNumber := false
	for i, r := range key {
		isPadding := r == '0' && !inNumber && i+1 < len(key) && unicode.IsDigit(rune(key[i+1]))
		if !isPadding && !unicode.IsSpace(r) {
			kept.WriteRune(unicode.ToLower(r))
			inNumber = unicode.IsDigit(r) || inNumber && (r == '.' || r == ',')
		}
	}
	return kept.String()
}

// keysWithin lists the known keys that stand in a text, as a word or as two words in a row.
func keysWithin(text string, isKnown func(key string) bool) (found []string) {
	parts := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",;:()#", r)
	})
	try := func(part string) bool {
		key := loose(strings.Trim(part, ".-/"))
		isKey := key != "" && isKnown(key)
		if isKey && !slices.Contains(found, key) {
			found = append(found, key)
		}
		return isKey
	}
	for i, part := range parts {
		if try(part) || i+1 < len(parts) && !unicode.IsDigit(rune(part[0])) && try(part+parts[i+1]) {
			continue
		}
		for piece := range strings.SplitSeq(part, "/") {
			if !try(piece) && len(piece) > 0 && unicode.IsLetter(rune(piece[0])) {
				try(strings.TrimLeftFunc(piece, func(r rune) bool { return !unicode.IsDigit(r) }))
			}
		}
	}
	return found
}

// day counts the days since the year 1, so that zero stands for no date.
type day int32

const secondsInDay, daysTo1970 = 24 * 60 * 60, 719_163

func dayOf(value source.Value, form dates.Form) day {
	moment, err := time.Parse(time.DateOnly, value.Text[:min(len(value.Text), len(time.DateOnly))])
	if err != nil {
		var isDate bool
		if moment, isDate = form.Day(value.Text); !isDate || value.Kind == source.Null {
			return 0
		}
	}
	return day(math.Floor(float64(moment.Unix())/secondsInDay) + daysTo1970)
}

func (d day) String() string {
	return time.Unix(int64(d-daysTo1970)*secondsInDay, 0).UTC().Format(time.DateOnly)
}

var periodLengths = map[Way]int{ByDay: len("2006-01-02"), ByMonth: len("2006-01"), ByYear: len("2006")}

// text gives one part of a row's key as the user reads it.
func (w Way) text(value source.Value, form dates.Form) string {
	length := periodLengths[w]
	if length == 0 {
		return written(value)
	}
	text := written(value)
	if d := dayOf(value, form); d != 0 && len(text) > len("2006-01") {
		text = d.String()
	}
	return text[:min(len(text), length)]
}

func (w Way) fold(text string) string {
	if w == Exactly {
		return text
	}
	return loose(text)
}

// currencyCodes gives the currency that a sign most often stands for.
var currencyCodes = map[string]string{"€": "EUR", "£": "GBP", "$": "USD", "US$": "USD", "¥": "JPY", "₹": "INR"}

func currencyOf(text string) string {
	text = strings.TrimSpace(text)
	return cmp.Or(currencyCodes[text], strings.ToUpper(text))
}
