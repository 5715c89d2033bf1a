package wording

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
)

// counting reports whether the number counts the result's rows, or those that its sentence describes.
func (*checker) counting(cl claim, sh *sheet) (fact, bool) {
	counted := fact{source: FromArithmetic}
	if cl.percent || cl.currency() != nil || !cl.s[cl.at].isFigure() {
		return counted, false
	}
	if cl.direction == 0 && sh.countsRows(cl.number) {
		return counted, true
	}
	if len(sh.Rows) < 2 {
		return counted, false
	}
	return counted, slices.ContainsFunc(slices.Concat(cl.namedCounts(sh), cl.signCounts(sh)), func(n int) bool {
		return cl.is(float64(n))
	})
}

// countsRows reports whether the number is the count of the result's rows. If each row is a group,
// that count does not vouch for the number of things that were grouped.
func (sh *sheet) countsRows(n number) bool {
	if sh.Total == 0 || !n.is(float64(sh.Total)) {
		return false
	}
	if sh.Tree == nil {
		return true
	}
	s := sh.Tree.Root.Selects[0]
	if isOneTotal := len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 && sh.Total == 1; isOneTotal || n.counted == "" {
		return !isOneTotal
	}
	namesGroups := false
	for _, group := range s.GroupBy {
		for _, column := range group.Meaning().Columns() {
			field, stored := column.Origin()
			namesGroups = namesGroups || slices.Contains(words.Stems(column.Text), n.counted) ||
				stored && words.Squash(field.Table.Name) == n.counted && (len(s.From) > 1 || field.IsKey())
		}
	}
	namesTable := false
	for _, r := range s.From {
		namesTable = namesTable || words.Squash(r.Name) == n.counted
	}
	return !s.Folds() || s.Distinct || namesGroups || !namesTable
}

// namedCounts counts the rows that a sentence names, the rest, and the different values of a column that it names.
func (cl claim) namedCounts(sh *sheet) (counts []int) {
	if mentions := cl.s.mentionsIn(sh); len(mentions) > 0 {
		named := len(sh.rowsNamed(mentions))
		// One row's name beside a count is more likely that row's figure.
		if named > 1 && (!sh.Partial || len(mentions) == named) {
			counts = append(counts, named)
		}
		if sh.Total > 0 && cl.s.has(list("other others more remaining rest")) {
			counts = append(counts, sh.Total-named, sh.Total-len(mentions))
		}
		if named := sh.rowsNamed(cl.s[cl.at:].around(0).mentionsIn(sh)); !sh.Partial && len(sh.measures) == 0 {
			counts = append(counts, len(named))
		}
	}
	for _, a := range sh.axes {
		if !sh.Partial && cl.counted != "" && slices.Contains(sh.stems[a.column], cl.counted) {
			counts = append(counts, len(slices.Compact(slices.Sorted(slices.Values(a.values)))))
		}
	}
	if word := cl.s.word(cl.at - 1); word == "top" || word == "bottom" || word == "first" {
		for n := range min(len(sh.Rows), 10) {
			counts = append(counts, n+1)
		}
	}
	return counts
}

// signCounts counts the rows that are above or below what the clause compares them with: another column, a number,
// their previous period, or zero.
func (cl claim) signCounts(sh *sheet) (counts []int) {
	from, to := cl.s.clause(cl.at)
	direction, base, threshold := 0, -1, 0.0
	hasThreshold := false
	// The words after the number are read first, and then those before it.
	for step := 1; step < to-from && direction == 0; step++ {
		i := from + (cl.at-from+step)%(to-from)
		next := cl.s.beside(i, 1)
		if cl.s.word(next) == "than" {
			next = cl.s.beside(next, 1)
		}
		switch word := cl.s[i].word; {
		case rising.has(word), greater.has(word), above.has(word), gains.has(word), word == "positive", word == "least":
			direction = 1
		case falling.has(word), lesser.has(word), below.has(word), list("negative loss lost").has(word):
			direction = -1
		default:
			continue
		}
		if base = sh.columnCalled(words.Singular(cl.s.word(next))); next < to && next != cl.at &&
			cl.s[next].isFigure() {
			if readings := cl.s[next].number.readings; len(readings) > 0 {
				threshold, hasThreshold = readings[0].value, true
			}
		}
	}
	directions := []int{direction}
	if direction == 0 && !cl.s.has(english) {
		directions = []int{1, -1}
	}
	for _, column := range sh.measures {
		values := sh.values[column]
		against := func(int) float64 { return threshold }
		switch isSigned := slices.Min(append(slices.Clip(values), 0)) < 0 || sh.isNamed(column, changes); {
		case sh.Partial, column == base, base >= 0 && sh.isNamed(column, changes):
			continue
		case base >= 0:
			against = func(row int) float64 { return sh.values[base][row] }
		case hasThreshold, isSigned:
		case sh.hasPeriods():
			against = func(row int) float64 { return values[max(sh.before[row], 0)] }
		default:
			continue
		}
		for _, sign := range directions {
			beyond, equal := 0, 0
			for row, value := range values {
				if gap := float64(sign) * (value - against(row)); gap > 0 {
					beyond++
				} else if gap == 0 && hasThreshold {
					equal++
				}
			}
			if sign != 0 {
				counts = append(counts, beyond, beyond+equal)
			}
		}
	}
	return counts
}
