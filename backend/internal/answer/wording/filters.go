package wording

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// claimedExclusion finds "excluding …" and its like, said of rows that the query takes in.
func (c *checker) claimedExclusion(s sentence, i int) {
	from, to := s.clause(i)
	word, next := s[i].word, s.word(i+1)
	var named sentence
	switch {
	case list("excluding excludes exclude ignoring omitting ohne hors excluyendo").has(word):
		named = s[i+1 : to]
	case word == "not" && list("counting including").has(next), list("leaving leaves").has(word) && next == "out":
		named = s[min(i+2, to):to]
	case word == "excluded" || word == "left" && next == "out":
		named = s[from:i]
	}
	sh := c.sheets[0]
	if len(named) == 0 || sh.Tree == nil || s.has(list("would if")) || s[from:i].has(negations) ||
		len(named.mentionsIn(sh)) > 0 {
		return
	}
	isFiltered := slices.ContainsFunc(sh.Tree.Selects, func(s *sqltree.Select) bool {
		return len(s.Conditions()) > 0 || s.Having != nil || s.Distinct ||
			len(s.From) == 1 && s.From[0].Table != nil && s.From[0].Table.View
	})
	for _, it := range named[:min(len(named), 3)] {
		stem := words.Singular(it.word)
		isIncluded := slices.ContainsFunc(sh.Remarks, func(remark string) bool {
			parts := words.Stems(remark)
			at := slices.Index(parts, stem)
			return strings.HasPrefix(remark, "Includes ") && at >= 0 && at < len(parts)-1 && it.number == nil &&
				len(stem) > 3
		})
		isMarked := len(stem) > 3 && !strings.Contains(c.given.queries, stem) &&
			(c.hasFlag(sh, stem) || !isFiltered && c.holdsValue(sh, stem))
		if isIncluded && !strings.Contains(c.given.queries, stem) || isMarked {
			c.fault("The query does not leave out what “%s” says it does.", c.quote(s, i))
		}
	}
}

// hasFlag reports whether a table that the query reads has a column such as is_test for a word.
func (*checker) hasFlag(sh *sheet, word string) bool {
	for _, s := range sh.Tree.Selects {
		for _, table := range s.Tables() {
			for _, column := range table.Columns {
				if !table.View && slices.Equal(words.Stems(column.Name), []string{"is", word}) {
					return true
				}
			}
		}
	}
	return false
}

// holdsValue reports whether a word is among the values of a category in the tables that the query reads.
func (c *checker) holdsValue(sh *sheet, word string) bool {
	for _, s := range sh.Tree.Selects {
		for _, table := range s.Tables() {
			for _, field := range table.Fields() {
				known := c.Profile.Column(field)
				if known.IsCategory() && slices.ContainsFunc(known.Values, func(value string) bool {
					return slices.ContainsFunc(words.Stems(value), func(part string) bool {
						return strings.HasPrefix(part, word)
					})
				}) {
					return true
				}
			}
		}
	}
	return false
}

// claimedValues finds a figure that is said of a name from the question, though the query never singles that out.
func (c *checker) claimedValues(s sentence) {
	if !slices.ContainsFunc(s, item.isFigure) ||
		s.has(slices.Concat(negations, list("including includes all overall"))) {
		return
	}
	text := c.Text[s[0].start:s[len(s)-1].end]
	for _, named := range c.Named {
		isCovered := slices.ContainsFunc(c.sheets, func(sh *sheet) bool {
			return sh.Tree == nil || len(s.mentionsIn(sh)) > 0 || c.maySingleOut(sh.Tree, named)
		})
		if !isCovered && named.Value != strings.ToLower(named.Value) && strings.Contains(text, named.Value) {
			c.fault("The query does not single out %s, so its result is not that of %[1]s.", named.Value)
		}
	}
}

// maySingleOut reports whether a query may keep only the rows of a value: by its text, or by a code or an id for it.
func (c *checker) maySingleOut(tree *sqltree.Tree, named Named) bool {
	if strings.Contains(words.Fold(c.given.queries), words.Fold(named.Value)) ||
		c.Profile.Column(named.Field).Distinct == 1 {
		return true
	}
	for _, s := range tree.Selects {
		for _, filter := range s.Filters() {
			for _, column := range filter.Columns() {
				if field, stored := column.Origin(); !stored || c.Profile.Column(field).Dates.Kind == "" &&
					(field.Table == named.Field.Table || slices.Contains(words.Stems(field.Column.Name), "id")) {
					return true
				}
			}
		}
	}
	return slices.ContainsFunc(tree.Selects, func(s *sqltree.Select) bool {
		return slices.ContainsFunc(s.Tables(), func(table *source.Table) bool { return table.View })
	})
}
