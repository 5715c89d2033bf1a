package reconcile

import (
	"slices"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/base/words"
)

// These limit the unpaired keys of each table that are set against each other, and the matches that are offered.
const (
	maxUnpaired = 300
	maxLikely   = 20
)

// Likely is two values of a key that may mean the same. It counts only once the user has put it into Pairing.Same.
type Likely struct {
	Pair `tstype:",extends"`
	Why  string `json:"why"`
}

// unpaired is a key that only one table has.
type unpaired struct {
	parts  []string
	amount money
}

// likelyMatches offers the keys that differ in one part only, where that is a short form or a slip of the other.
func likelyMatches(alone [2][]unpaired) []Likely {
	found := []Likely{}
	for _, left := range alone[0] {
		for _, right := range alone[1] {
			var differing []Pair
			for i := range left.parts {
				if loose(left.parts[i]) != loose(right.parts[i]) {
					differing = append(differing, Pair{left.parts[i], right.parts[i]})
				}
			}
			if len(differing) != 1 || slices.ContainsFunc(found, func(l Likely) bool {
				return l.Pair == differing[0]
			}) {
				continue
			}
			if why := likeness(differing[0], left.amount == right.amount && left.amount != 0); why != "" &&
				len(found) < maxLikely {
				found = append(found, Likely{differing[0], why})
			}
		}
	}
	return found
}

func likeness(p Pair, hasSameAmount bool) string {
	const longest = 80
	a, b := words.Fold(p.Left), words.Fold(p.Right)
	if len(a) > len(b) {
		a, b = b, a
	}
	// Invoices that follow each other differ by one digit too, so a number needs its amount to back it up.
	isName := !strings.ContainsFunc(a+b, unicode.IsDigit)
	switch {
	case a == "" || len(b) > longest || !isName && !hasSameAmount:
		return ""
	case isName && isShortFor(a, b):
		return "One looks like a short form of the other."
	case isName && words.Distance(a, b) <= len(b)/5:
		return "They are spelled nearly the same."
	case hasSameAmount && (words.Distance(a, b) <= 2 || strings.HasSuffix(b, a)):
		return "They are spelled nearly the same, and have the same amount."
	}
	return ""
}

// isShortFor reports whether a text begins as another does, and has only letters that stand in it in that order.
func isShortFor(short, long string) bool {
	rest := long
	for _, r := range strings.ReplaceAll(short, " ", "") {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found {
			return false
		}
	}
	return len(short) > 1 && short[0] == long[0]
}
