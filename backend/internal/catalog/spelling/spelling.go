// Package spelling tells which stored values are one value spelled in several ways, as "US", "us" and "U.S.A." are.
package spelling

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/unicode/norm"

	"sqlqueryagent/backend/internal/base/words"
)

var countryWords = strings.Fields("country nation land pays pais país market")

// Of returns the function that gives the same key for every spelling of a value in the named column.
func Of(column string) func(value string) string {
	if !slices.ContainsFunc(words.Stems(column),
		func(word string) bool { return slices.Contains(countryWords, word) }) {
		return plain
	}
	return func(value string) string {
		if code, found := countries()[plain(value)]; found {
			return code
		}
		return plain(value)
	}
}

// shortest is the least length of a word in which one l or two make no difference, as in "cancelled".
const shortest = 7

// plain ignores letter case, accents, and the separators between letters. Other signs stay, since A+ is not A-.
func plain(value string) string {
	runes := []rune(norm.NFD.String(strings.ToLower(strings.TrimSpace(value))))
	var key []rune
	for i, r := range runes {
		afterLetter := len(key) > 0 && unicode.IsLetter(key[len(key)-1])
		switch {
		case r >= 0x300 && r <= 0x36f:
			// These are the accents of Latin letters. The marks of other scripts change a word.
		case afterLetter && (r == '.' || strings.ContainsRune(" -_", r) && i+1 < len(runes)):
		case afterLetter && r == 'l' && key[len(key)-1] == r && len(runes) >= shortest:
		default:
			key = append(key, r)
		}
	}
	return string(key)
}

// countries maps the codes and English names of each country to its code of two letters.
var countries = sync.OnceValue(func() map[string]string {
	codes := map[string]string{}
	for name, code := range map[string]string{
		"UK": "GB", "Great Britain": "GB", "United States of America": "US", "UAE": "AE",
	} {
		codes[plain(name)] = code
	}
	for _, region := range language.Supported.Regions() {
		if region.IsCountry() && region.Canonicalize() == region {
			for _, name := range []string{region.String(), region.ISO3(), display.English.Regions().Name(region)} {
				if _, taken := codes[plain(name)]; !taken && name != "" && name != "ZZZ" {
					codes[plain(name)] = region.String()
				}
			}
		}
	}
	return codes
})
