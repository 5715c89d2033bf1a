package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Tokens splits text into runs of letters and digits, without accents.
func Tokens(text string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
	return strings.FieldsFunc(bare, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// Fold gives the same text for spellings that differ in case, accents or punctuation.
func Fold(text string) string { return strings.ToLower(strings.Join(Tokens(text), " ")) }

// Stems returns the words of a name or sentence, each in the singular.
func Stems(text string) []string {
	stems := Split(text)
	for i, word := range stems {
		stems[i] = Singular(word)
	}
	return stems
}

// Squash gives the same text for OrderItems, order_item and "order items".
func Squash(name string) string { return strings.Join(Stems(name), "") }

// Distance counts the characters that must be added, removed or changed to turn a into b. If the only difference
// is that two neighbours have swapped places, the distance is 1.
func Distance(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && len(a) == len(b) {
		at := 0
		for a[at] == b[at] {
			at++
		}
		if at+2 <= len(a) && a[at] == b[at+1] && a[at+1] == b[at] && a[at+2:] == b[at+2:] {
			return 1
		}
	}
	return distance
}

// Nearest returns the candidate that name most likely misspells, ignoring case, accents and separators.
func Nearest(name string, candidates []string) (string, bool) {
	squeeze := func(text string) string { return strings.ReplaceAll(Fold(text), " ", "") }
	want := squeeze(name)
	best, bestDistance := "", (utf8.RuneCountInString(want)+1)/3+1
	for _, candidate := range candidates {
		if distance := Distance(want, squeeze(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

var fillers = strings.Fields(`
	a about above across after all along also among an and any are as at average be been before being below between
	both but by can count did different distinct do does each either every fewer find first for from get give
	greater had has have her highest his how i if in into is it its largest last least less list lowest many
	maximum me minimum more most much my name names no none not number of on once one only or order other our over
	per please return same show smallest so some sum tell than that the their them there these they this those to
	top total under up us was we were what when where which who whose with without you`)

// IsFiller reports whether a lower-case word is one that English questions use whatever they are about.
func IsFiller(word string) bool { return slices.Contains(fillers, word) }

// Quoted puts a stored value in quotation marks, for a sentence.
func Quoted(value string) string { return "“" + Clip(value, 60) + "”" }
