package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/words"
)

const (
	maxPhraseWords   = 8
	maxQuestionWords = 200
)

// Stored is a value, and the column that holds it.
type Stored struct{ Table, Column, Value string }

// Mention is a phrase of a question, and the stored values that it may mean.
type Mention struct {
	Phrase string
	// Exact is false if the match allowed for a typo, a different ending or a missing word.
	Exact bool
	// Marked is set if the question sets the phrase apart, with a capital letter or quotation marks.
	Marked bool
	Stored []Stored
}

// index finds values by their folded text.
type index struct {
	stored map[string][]Stored
	sorted []string
	// names holds the words in the names of tables and columns. In a question these usually do not mean values.
	names map[string]bool
}

func (p *Profile) lookup() *index {
	if p == nil {
		return &index{}
	}
	p.indexed.Do(func() {
		p.index = &index{stored: map[string][]Stored{}, names: map[string]bool{}}
		for _, tableName := range slices.Sorted(maps.Keys(p.Tables)) {
			columns := p.Tables[tableName].Columns
			for _, name := range slices.Sorted(maps.Keys(columns)) {
				for _, stem := range words.Stems(tableName + " " + name) {
					p.index.names[stem] = true
				}
				for _, value := range columns[name].Values {
					if folded := words.Fold(value); strings.ContainsFunc(folded, unicode.IsLetter) {
						p.index.stored[folded] = append(p.index.stored[folded], Stored{tableName, name, value})
					}
				}
			}
		}
		p.index.sorted = slices.Sorted(maps.Keys(p.index.stored))
	})
	return p.index
}

// Mentions finds the stored values that a question names, taking the longest phrases first.
func (p *Profile) Mentions(question string) []Mention {
	x, tokens := p.lookup(), words.Tokens(question)
	tokens = tokens[:min(len(tokens), maxQuestionWords)]
	taken, found := make([]bool, len(tokens)), map[int]Mention{}
	for size := maxPhraseWords; size > 0; size-- {
		for _, exact := range []bool{true, false} {
			for at := 0; at+size <= len(tokens); at++ {
				if slices.Contains(taken[at:at+size], true) {
					continue
				}
				phrase := phrase{text: strings.Join(tokens[at:at+size], " "), first: at == 0, question: question}
				if stored := x.match(phrase, exact); len(stored) > 0 {
					found[at] = Mention{phrase.text, exact, phrase.marked(), stored}
					copy(taken[at:], slices.Repeat([]bool{true}, size))
				}
			}
		}
	}
	var mentions []Mention
	for _, at := range slices.Sorted(maps.Keys(found)) {
		mentions = append(mentions, found[at])
	}
	return mentions
}

type phrase struct {
	text, question string
	first          bool
}

// marked reports whether the question sets the phrase apart, with a capital letter or quotation marks.
func (p phrase) marked() bool {
	initial, _ := utf8.DecodeRuneInString(p.text)
	return unicode.IsUpper(initial) && !p.first && p.text != "I" ||
		slices.ContainsFunc([]string{`'%'`, `"%"`, `“%”`}, func(form string) bool {
			return strings.Contains(p.question, strings.Replace(form, "%", p.text, 1))
		})
}

func (x *index) match(p phrase, exact bool) []Stored {
	folded := strings.ToLower(p.text)
	parts := strings.Fields(folded)
	ordinary := func(word string) bool {
		return words.IsFiller(word) || x.names[words.Singular(word)] || len(word) > 7 && x.names[word[:5]]
	}
	if !p.marked() && !slices.ContainsFunc(parts, func(word string) bool { return !ordinary(word) }) {
		return nil
	}
	if exact {
		stored := x.stored[folded]
		if len(stored) == 0 && len(folded) > 3 {
			stored = x.stored[words.Singular(folded)]
		}
		// A short, unmarked word does not match a code that is merely spelled like it, such as ARE or CAN.
		return slices.DeleteFunc(slices.Clone(stored), func(s Stored) bool {
			return len(folded) <= 3 && !p.marked() && s.Value != strings.ToLower(s.Value) &&
				(len(folded) < 3 || s.Value == strings.ToUpper(s.Value) && len(x.stored) > 200)
		})
	}
	if len(parts) > 3 || len(folded) < 4 || ordinary(parts[0]) || ordinary(parts[len(parts)-1]) ||
		!strings.ContainsFunc(parts[len(parts)-1], unicode.IsLetter) {
		return nil
	}
	if near := x.near(folded, p.marked()); near != "" {
		return x.stored[near]
	}
	if holders := x.holding(" " + folded + " "); p.marked() && len(holders) == 1 {
		return x.stored[holders[0]]
	}
	return nil
}

// near finds the value that a phrase misspells. A marked phrase may also be
// derived from the value, as Brazilian is from Brazil.
func (x *index) near(folded string, marked bool) string {
	allowed := 0
	if length := utf8.RuneCountInString(folded); length >= 10 || marked && length >= 8 {
		allowed = 2
	} else if length >= 6 || marked && length >= 5 {
		allowed = 1
	}
	best, bestDistance := "", allowed+1
	from, _ := slices.BinarySearch(x.sorted, folded[:1])
	for _, value := range x.sorted[from:] {
		if value[0] != folded[0] {
			break
		}
		extra := len(folded) - len(value)
		if extra < -2 || extra > 3 || digits(value) != digits(folded) {
			continue
		}
		distance := words.Distance(folded, value)
		if marked && len(value) >= 4 && extra > 0 && strings.HasPrefix(folded, value[:max(len(value)-1, 4)]) {
			distance = min(distance, allowed)
		}
		// Where two are as near, "Asian" means Asia sooner than it misspells another name.
		if distance < bestDistance || distance == bestDistance && best != "" && strings.HasPrefix(folded, value) {
			best, bestDistance = value, distance
		}
	}
	return best
}

func digits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// holding lists the values that contain a text, the shortest first. Put spaces
// around the text to match only whole words.
func (x *index) holding(text string) []string {
	var found []string
	for _, value := range x.sorted {
		if strings.Contains(value, strings.TrimSpace(text)) && strings.Contains(" "+value+" ", text) {
			found = append(found, value)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return found
}

// Search lists up to limit stored values that hold a text or are spelled like it.
func (p *Profile) Search(text string, limit int) []Stored {
	x, folded := p.lookup(), words.Fold(text)
	if folded == "" {
		return nil
	}
	keys := x.holding(folded)
	if nearest, ok := words.Nearest(folded, x.sorted); ok && !slices.Contains(keys, nearest) {
		keys = append(keys, nearest)
	}
	var found []Stored
	for _, key := range keys[:min(len(keys), limit)] {
		found = append(found, x.stored[key]...)
	}
	return found[:min(len(found), limit)]
}
