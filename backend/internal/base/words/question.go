package words

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	numberWords = strings.Fields(
		`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
		sixteen seventeen eighteen nineteen twenty`)
	rankWords = strings.Fields(
		"top bottom most least best worst first last latest recent maximum minimum max min leading predominantly")
	// plainEst holds words that only look like superlatives.
	plainEst = strings.Fields("interest request forest guest contest invest harvest suggest manifest protest arrest " +
		"chest digest honest midwest northwest southwest")
)

// Numeral reads a number from zero to twenty that is spelled out.
func Numeral(word string) (int, bool) {
	n := slices.Index(numberWords, strings.ToLower(word))
	return n, n >= 0
}

// Mentions reports whether a sentence holds a whole number, in digits or spelled out.
func Mentions(sentence string, n int) bool {
	return slices.ContainsFunc(Split(strings.ReplaceAll(sentence, ",", "")), func(word string) bool {
		spelled, ok := Numeral(word)
		return ok && spelled == n || word == strconv.Itoa(n)
	})
}

// sortOrder matches a phrase such as "highest first", which puts all the rows in order and picks none.
var sortOrder = regexp.MustCompile(`(?i)\b(?:\w+est|(?:most|least)(?: \w+)?) first\s*(?:[,.;?!)]|$)`)

// Ranks reports whether an English question asks for the first or last of something.
func Ranks(question string) bool {
	parts := Split(sortOrder.ReplaceAllString(question, " "))
	for i, word := range parts {
		// "At least", "first name" and "last year" have a ranking word, but ask for no ranking.
		bound := i > 0 && parts[i-1] == "at"
		named := i+1 < len(parts) && (word == "first" || word == "last") &&
			slices.Contains([]string{"name", "names", "and", "middle", "year", "quarter", "month", "week"}, parts[i+1])
		superlative := len(word) > 4 && strings.HasSuffix(word, "est") && !slices.Contains(plainEst, word)
		if !bound && !named && (slices.Contains(rankWords, word) || superlative) {
			return true
		}
	}
	return false
}

var dateWords = regexp.MustCompile(`\b(?:\d{4}|today|yesterday` +
	`|(?:this|last|past|next|previous|current) (?:\w+ )?(?:day|week|month|quarter|year)s?` +
	`|january|february|march|april|may|june|july|august|september|october|november|december)\b`)

// NamesDate reports whether an English text names a year, a month or a period near today.
func NamesDate(text string) bool { return dateWords.MatchString(Fold(text)) }
