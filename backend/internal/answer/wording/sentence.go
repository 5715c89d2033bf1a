package wording

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
)

// item is a word, a mark, a number, or the name of some rows. A year is both of the last two.
type item struct {
	start, end int
	// word is the item's text in lower case.
	word     string
	capital  bool
	number   *number
	mentions []mention
	// filled is set for a number that code put in for a reference.
	filled *fact
}

// mention names the rows of a sheet that have one value on an axis.
type mention struct {
	sheet, axis int
	value       string
}

type sentence []item

var (
	wordOrMark    = lazy.Regexp(`[\pL\pM][\pL\pM\pN]*|\n|[^\s\pL\pM\pN*_]`)
	citation      = lazy.Regexp(`\[\d[\d, ]*\]`)
	abbreviations = list("vs tsd mio mrd ca approx no st mr mrs dr inc ltd co bzw")
)

// sentences splits the text into items, and those into sentences.
func (c *checker) sentences(filled []span) (all []sentence) {
	var current sentence
	items := c.items(filled)
	for i, it := range items {
		current = append(current, it)
		ends := slices.Contains([]string{"\n", "。", "!", "?"}, it.word)
		if it.word == "." && i+1 < len(items) && i > 0 {
			next := items[i+1]
			isOrdinal := items[i-1].number != nil && monthOf(next.word) > 0 && len(items[i-1].word) <= 2
			ends = next.start > it.end && !abbreviations.has(items[i-1].word) && !isOrdinal
		}
		if ends || i == len(items)-1 {
			all, current = append(all, current), nil
		}
	}
	return all
}

func (c *checker) items(filled []span) (items []item) {
	lower, taken := lowered(c.Text), make([]bool, len(c.Text))
	take := func(it item) {
		if !slices.Contains(taken[it.start:it.end], true) {
			copy(taken[it.start:it.end], slices.Repeat([]bool{true}, it.end-it.start))
			first, _ := utf8.DecodeRuneInString(c.Text[it.start:])
			it.word, it.capital = lower[it.start:it.end], unicode.IsUpper(first)
			items = append(items, it)
		}
	}
	numbers, names := map[[2]int]*number{}, c.mentions(lower)
	for _, n := range scan(c.Text) {
		numbers[[2]int{n.start, n.end}] = &n
	}
	for _, at := range citation().FindAllStringIndex(c.Text, -1) {
		if len(c.Tables) > 0 && c.Tables[0].Name != "" {
			take(item{start: at[0], end: at[1]})
		}
	}
	for _, f := range filled {
		n := numberAt(c.Text, f.start, f.end)
		take(item{start: f.start, end: f.end, number: &n, filled: &f.fact})
	}
	// The longest goes first, so that "North East" is not read as "North", nor "Store 12" as a number.
	spans := slices.Concat(keys(names), keys(numbers))
	slices.SortFunc(spans, func(a, b [2]int) int { return (b[1]-b[0]-a[1]+a[0])*len(c.Text) + a[0] - b[0] })
	for _, at := range spans {
		take(item{start: at[0], end: at[1], number: numbers[at], mentions: names[at]})
	}
	// A word may have lost a part, as text without spaces does to a name or a number within it.
	for from := 0; from < len(taken); {
		to := from + 1
		for to < len(taken) && taken[to] == taken[from] {
			to++
		}
		if !taken[from] {
			for _, at := range wordOrMark().FindAllStringIndex(c.Text[from:to], -1) {
				take(item{start: from + at[0], end: from + at[1]})
			}
		}
		from = to
	}
	slices.SortFunc(items, func(a, b item) int { return a.start - b.start })
	return items
}

func keys[V any](spans map[[2]int]V) (all [][2]int) {
	for at := range spans {
		all = append(all, at)
	}
	return all
}

// lowered puts a text in lower case, and keeps every byte's offset.
func lowered(text string) string {
	lower := []byte(text)
	for at, r := range text {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(lower[at:], small)
		}
	}
	return string(lower)
}

const maxLabelLength = 200

// mentions finds where the text names rows.
func (c *checker) mentions(lower string) map[[2]int][]mention {
	found := map[[2]int][]mention{}
	for _, sh := range c.sheets {
		for i, a := range sh.axes {
			seen := map[string]bool{"": true}
			for _, value := range a.values {
				if seen[value] || len(value) > maxLabelLength {
					continue
				}
				seen[value] = true
				for _, name := range sh.spellings(a, value) {
					for _, at := range occurrences(c.Text, lower, name) {
						found[at] = append(found[at], mention{sh.index, i, value})
					}
				}
			}
		}
	}
	return found
}

// spellings lists the ways in which a text may name a value.
func (sh *sheet) spellings(a axis, value string) []string {
	n, err := strconv.Atoi(value)
	switch {
	case a.part == byMonth:
		names := []string{strconv.Itoa(n) + "月"}
		for _, name := range monthNames[n-1] {
			names = append(names, words.Capitalize(name))
		}
		return names
	case a.part == byLabel && err == nil:
		// A bare number could be any figure, so it names a row only after its column's name.
		var names []string
		for _, stem := range sh.stems[a.column] {
			names = append(names, stem+" "+value)
		}
		return names
	}
	return []string{strings.TrimSpace(value)}
}

// occurrences finds a name as whole words. One as short as "US" or "May" must have its own letter case.
func occurrences(text, lower, name string) (found [][2]int) {
	const shortName = 3
	within, wanted := lower, lowered(name)
	if len(name) <= shortName || words.IsFiller(wanted) {
		within, wanted = text, name
	}
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	for from := 0; strings.IndexFunc(name, isWordPart) >= 0 || first >= cjk; {
		at := strings.Index(within[from:], wanted)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(wanted)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if (!isWordPart(first) || !isWordPart(before)) && (!isWordPart(last) || !isWordPart(after)) {
			found = append(found, [2]int{start, from})
		}
	}
	return found
}

// cjk is where the scripts begin that put no spaces between words.
const cjk = 0x2e80

func isWordPart(r rune) bool { return r < cjk && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

// word returns the word at an index, or "" if there is none.
func (s sentence) word(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i].word
}

// fillers stand between a number and the word that tells its role.
var fillers = list("about around roughly approximately nearly almost just only some the a an its their your " +
	"usd eur gbp $ € £ ¥ - − + % . k m million thousand")

// beside returns the index of the first item after i, or before it if step is -1, that is no filler.
func (s sentence) beside(i, step int) int {
	for i += step; fillers.has(s.word(i)); {
		i += step
	}
	return i
}

var breaks = list(", ; : ( ) — 、 ， ； （ ） but while whereas although aber während mais pero")

// clause returns the range of the items that stand between the same two breaks as the one at i.
func (s sentence) clause(i int) (from, to int) {
	for from = i; from > 0 && !breaks.has(s[from-1].word); {
		from--
	}
	for to = i + 1; to < len(s) && !breaks.has(s[to].word); {
		to++
	}
	return from, to
}

func (s sentence) around(i int) sentence {
	from, to := s.clause(i)
	return s[from:to]
}

func (s sentence) has(names vocabulary) bool {
	return slices.ContainsFunc(s, func(it item) bool { return it.mentions == nil && names.has(it.word) })
}

// names reports whether the items hold a word of a column's name.
func (s sentence) names(sh *sheet, column int) bool {
	return slices.ContainsFunc(s, func(it item) bool {
		return len(it.word) > 2 && !words.IsFiller(it.word) &&
			slices.Contains(sh.stems[column], words.Singular(it.word))
	})
}

func (s sentence) mentionsIn(sh *sheet) (found []mention) {
	for _, it := range s {
		for _, m := range it.mentions {
			if m.sheet == sh.index {
				found = append(found, m)
			}
		}
	}
	return found
}

// isFigure reports whether an item is a number that names nothing.
func (it item) isFigure() bool { return it.number != nil && it.mentions == nil && !isYear(it.word) }

// direction returns 1 if the word at i says that something is or became greater, -1 if less, and otherwise 0.
func (s sentence) direction(i int) int {
	word, next := s.word(i), s.beside(i, 1)
	hasBase := next < len(s) && (baselines.has(s[next].word) || s[next].mentions != nil && !isYear(s[next].word)) ||
		next == len(s) || breaks.has(s.word(next))
	isHedge := s.word(i+1) == "than" && s.beside(i+1, 1) < len(s) && s[s.beside(i+1, 1)].isFigure()
	switch {
	case s[i].mentions != nil, isHedge, list("or make makes made making add adds added set signed").has(s.word(i - 1)),
		word == "up" && s.word(i+1) == "to", word == "down" && s.word(i-1) == "broken":
		return 0
	case rising.has(word), greater.has(word), above.has(word) && hasBase:
		return 1
	case falling.has(word), lesser.has(word), below.has(word) && hasBase:
		return -1
	}
	return 0
}
