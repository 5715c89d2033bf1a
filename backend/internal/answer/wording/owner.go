package wording

import (
	"slices"
	"strings"
)

// group returns the range of the clauses that belong with the figure at i. A group ends once it has both a name and
// a figure, and another name follows.
func (s sentence) group(sh *sheet, i int) (from, to int) {
	hasName, hasFigure := false, false
	for to < len(s) {
		_, end := s.clause(to)
		clause := s[to:end]
		isNamed := len(clause.mentionsIn(sh)) > 0
		if isNamed && hasName && hasFigure {
			if i < to {
				break
			}
			from, hasName, hasFigure = to, false, false
		}
		hasName, hasFigure, to = hasName || isNamed, hasFigure || slices.ContainsFunc(clause, item.isFigure), end
	}
	return from, to
}

// rowsNamed returns the rows that fit the mentions on every axis that has some.
func (sh *sheet) rowsNamed(mentions []mention) []int {
	return slices.DeleteFunc(sh.allRows(), func(row int) bool {
		return slices.ContainsFunc(mentions, func(m mention) bool {
			return !slices.Contains(mentions, mention{m.sheet, m.axis, sh.axes[m.axis].values[row]})
		})
	})
}

// attached returns the names that directly follow a figure as its own, as in "5 orders in March 2024".
func (s sentence) attached(sh *sheet, i int) []mention {
	at := s.beside(i, 1)
	if !within.has(s.word(at)) && at < len(s) && s[at].number == nil && s[at].mentions == nil &&
		s.direction(at) == 0 && !breaks.has(s[at].word) && !comparing.has(s[at].word) && s[at].word != "and" {
		at = s.beside(at, 1)
	}
	if !within.has(s.word(at)) {
		return nil
	}
	from := min(s.beside(at, 1), len(s))
	to := from
	for to < len(s) && s[to].mentions != nil {
		to++
	}
	if list("and or to through").has(s.word(to)) && to+1 < len(s) && s[to+1].mentions != nil {
		return nil
	}
	return s[from:to].mentionsIn(sh)
}

// owners returns the names of the rows that the figure at i is said of. It returns none where the text may have
// turned to another row, by a word such as "from" or by a name that is not in the result.
func (c *checker) owners(s sentence, sh *sheet, i int) []mention {
	from, to := s.group(sh, i)
	own := s.attached(sh, i)
	last := i - 1
	for last >= from && len(s[last:last+1].mentionsIn(sh)) == 0 {
		last--
	}
	_, end := s.clause(i)
	between, after := s[max(last+1, from):i], s[i+1:min(i+4, end)]
	turns := between.has(comparing) && last >= from || after.has(list("earlier before previously")) ||
		slices.ContainsFunc(slices.Concat(between, after),
			func(it item) bool { return it.start > s[0].start && c.isStranger(it) }) ||
		!s.has(english) && len(s.around(i).mentionsIn(sh)) == 0
	if turns {
		return own
	}
	others := s[from:i].mentionsIn(sh)
	if len(others) == 0 {
		others = s[i:to].mentionsIn(sh)
	}
	return append(slices.DeleteFunc(others, func(m mention) bool {
		return slices.ContainsFunc(own, func(o mention) bool { return o.axis == m.axis })
	}), own...)
}

// isStranger reports whether a word may be another spelling of a row's name.
func (c *checker) isStranger(it item) bool {
	return it.capital && it.mentions == nil && monthOf(it.word) == 0 && currencies[it.word] == nil &&
		!english.has(it.word) && !fillers.has(it.word) && !strings.Contains(c.given.queries, it.word)
}

// dropMisplaced takes back the figures that are not in the order of their rows' names, as in "A and B made b and a".
func (c *checker) dropMisplaced(s sentence, traced map[int]fact) {
	type place struct{ table, group, column, axis int }
	reached := map[place]int{}
	for i := range s {
		f, found := traced[i]
		if !found || len(f.rows) == 0 || !s[i].isFigure() {
			continue
		}
		sh := c.sheets[f.table]
		from, _ := s.group(sh, i)
		if len(c.owners(s, sh, i)) == 0 || len(s.attached(sh, i)) > 0 {
			continue
		}
		for axis, a := range sh.axes {
			names := slices.DeleteFunc(s[from:i].mentionsIn(sh), func(m mention) bool { return m.axis != axis })
			if len(names) < 2 {
				continue
			}
			key := place{f.table, from, f.cells[0].Column, axis}
			at := slices.IndexFunc(names[reached[key]:], func(m mention) bool {
				return slices.ContainsFunc(f.rows, func(row int) bool { return a.values[row] == m.value })
			})
			if reached[key] += max(at, 0); at < 0 {
				delete(traced, i)
			}
		}
	}
}
