package wording

import (
	"math"
	"slices"

	"sqlqueryagent/backend/internal/sql/lineage"
)

// maxPaired is the most rows, or columns, of which every pair is tried. Among more, almost any number would turn up
// by chance.
const maxPaired = 8

// derived finds the number among the few operations that its clause could mean.
func (c *checker) derived(cl claim, sh *sheet) (fact, bool) {
	if cl.isLong() || len(sh.Rows) == 0 || !cl.s[cl.at].isFigure() {
		return fact{}, false
	}
	owners := c.owners(cl.s, sh, cl.at)
	rows, pairs := sh.rowsNamed(owners), cl.pairs(sh, len(owners) == 0)
	// "Of revenue" rules out a share of any other column.
	whole := cl.s[cl.at:min(cl.at+5, len(cl.s))].around(0)
	columns := slices.DeleteFunc(slices.Clone(sh.measures), func(column int) bool { return !whole.names(sh, column) })
	if !cl.isPart || len(columns) == 0 {
		columns = sh.measures
	}
	for _, column := range columns {
		scaled := cl.inUnitsOf(c.scales(claim{number: cl.asAmount(), s: cl.s, at: cl.at}, sh, column))
		if cells, found := scaled.ofColumn(sh, column, rows, len(owners) > 0); found {
			return fact{source: FromArithmetic, cells: cells}, true
		}
		for _, pair := range pairs {
			if scaled.compares(sh.values[column][pair[0]], sh.values[column][pair[1]], sh.isShare(column)) {
				return fact{source: FromArithmetic, cells: []Cell{{pair[0], column}, {pair[1], column}}}, true
			}
		}
	}
	if len(rows) > maxPaired && !cl.isPrecise() || len(sh.measures) > maxPaired {
		return fact{}, false
	}
	for _, row := range rows {
		if cells, found := cl.ofRow(sh, row); found {
			return fact{source: FromArithmetic, cells: cells}, true
		}
	}
	return fact{}, false
}

func (sh *sheet) isShare(column int) bool {
	return sh.known[column].Unit == lineage.Fraction || sh.isNamed(column, percents)
}

// inUnitsOf turns an amount into the unit of a column, where only one scale is possible.
func (cl claim) inUnitsOf(scales []float64) claim {
	if len(scales) == 1 && !cl.percent {
		cl.readings = slices.Clone(cl.readings)
		for i, r := range cl.readings {
			cl.readings[i] = reading{r.value / scales[0], r.step / scales[0]}
		}
	}
	return cl
}

// ofColumn tries a column's total and mean, those of the named rows, and their share of it.
func (cl claim) ofColumn(sh *sheet, column int, rows []int, isNamed bool) ([]Cell, bool) {
	clause := cl.s.around(cl.at)
	total, all := sh.sum(column, sh.allRows())
	figures := len(slices.DeleteFunc(slices.Clone(clause), func(it item) bool { return !it.isFigure() }))
	subsets := cl.subsets(sh, column, rows, isNamed)
	if !sh.Partial && (len(clause.mentionsIn(sh)) == 0 || figures > 1 || clause.has(averaging)) {
		subsets = append(subsets, sh.allRows())
	}
	for _, subset := range subsets {
		part, cells := sh.sum(column, subset)
		isAmount := len(cells) > 1 && cl.direction == 0 && cl.percent == sh.isShare(column)
		scale := 1.0
		if cl.percent && !sh.known[column].IsPercent() && math.Abs(part) <= float64(len(cells)) {
			scale = 100
		}
		switch {
		case isAmount && sh.adds(column) && cl.isWritten(scale*part),
			isAmount && (clause.has(averaging) || cl.isPrecise()) && cl.isWritten(scale*part/float64(len(cells))),
			cl.percent && cl.direction == 0 && sh.adds(column) && len(all) > 1 && cl.isWritten(100*part/total) &&
				(sh.isWhole() || !sh.Partial && cl.s.has(list("these those top shown listed"))):
			return cells, true
		case len(subset) == 1 && clause.has(averaging) && len(all) > 1 && cl.direction != 0 &&
			cl.compares(part, total/float64(len(all)), sh.isShare(column)):
			return all, true
		}
	}
	return nil, false
}

// subsets lists the sets of rows that a clause may speak of.
func (cl claim) subsets(sh *sheet, column int, rows []int, isNamed bool) (subsets [][]int) {
	if isNamed {
		subsets = append(subsets, rows)
		if len(rows) > maxPaired {
			return subsets
		}
	}
	for i, row := range rows {
		if isNamed || i == 0 || cl.isPrecise() {
			subsets = append(subsets, []int{row})
		}
	}
	if named := sh.rowsNamed(cl.s.mentionsIn(sh)); cl.s.has(list("together combined both rest others remaining " +
		"other")) {
		others := slices.DeleteFunc(sh.allRows(), func(row int) bool { return slices.Contains(named, row) })
		subsets = append(subsets, named, others)
	}
	// "The top three" are the highest, or the first.
	for _, it := range cl.s {
		if it.number != nil && it.start != cl.start && len(it.number.readings) == 1 {
			if n := it.number.readings[0].value; n > 1 && n < float64(len(sh.Rows)) {
				ranked := sh.ranked(column)
				subsets = append(subsets, ranked[:min(int(n), len(ranked))], sh.allRows()[:int(n)])
			}
		}
	}
	return subsets
}

// compares reports whether the number says how a stands to the base b: as a difference, a change or a ratio.
func (cl claim) compares(a, b float64, areShares bool) bool {
	inPoints := areShares && !cl.isPart && (cl.isWritten(a-b) || cl.isWritten(100*(a-b)))
	switch {
	case a < b && cl.direction == 0 && !cl.negative && cl.s.around(cl.at).has(gains):
		return false
	case cl.isPart:
		return cl.isWritten(100 * a / b)
	case cl.unit == "time" || cl.unit == "x" || cl.unit == "mal":
		return cl.isWritten(a / b)
	case cl.percent:
		return cl.goes(a-b) && (inPoints || cl.isWritten(100*(a-b)/math.Abs(b)))
	}
	return cl.goes(a-b) && (inPoints || cl.isWritten(a-b))
}

// pairs lists the rows that the sentence may compare, each with its base.
func (cl claim) pairs(sh *sheet, isUnowned bool) (pairs [][2]int) {
	mentions := cl.s.mentionsIn(sh)
	named, last := sh.rowsNamed(mentions), len(sh.Rows)-1
	isComparison := cl.direction != 0 || cl.negative || cl.s.has(comparing) || !cl.s.has(english) && !cl.isPart ||
		cl.s.has(list("+ difference gap change lead margin times"))
	add := func(a, b int) {
		if a != b && b >= 0 && b <= last && cl.isBase(sh, a, b) {
			pairs = append(pairs, [2]int{a, b})
		}
	}
	if len(mentions) > 0 && len(named) <= maxPaired {
		for _, a := range named {
			for _, b := range named {
				add(a, b)
			}
		}
	}
	if !isComparison || cl.isPart || last < 1 {
		return pairs
	}
	for i, a := range named {
		if len(named) <= maxPaired && len(mentions) > 0 || cl.isPrecise() || i == 0 || i == last {
			add(a, sh.before[a])
			if !sh.hasPeriods() {
				add(a, a-1)
				add(a, a+1)
			}
		}
	}
	if ordered := sh.inTime(named); len(ordered) > 1 && (isUnowned || sh.hasPeriods()) {
		add(ordered[len(ordered)-1], ordered[0])
		add(ordered[0], ordered[len(ordered)-1])
	}
	return pairs
}

// isBase reports whether b can be the base with which the sentence compares a. That is the row that is named second
// after a word such as "higher", and otherwise the earlier period.
func (cl claim) isBase(sh *sheet, a, b int) bool {
	from, to := cl.s.clause(cl.at)
	place := func(row, other int) int {
		namesIt := func(it item) bool {
			return slices.ContainsFunc(it.mentions, func(m mention) bool {
				return m.sheet == sh.index && sh.axes[m.axis].values[row] == m.value &&
					sh.axes[m.axis].values[other] != m.value
			})
		}
		if at := slices.IndexFunc(cl.s[from:to], namesIt); at >= 0 {
			return from + at
		}
		return slices.IndexFunc(cl.s, namesIt)
	}
	first, second := place(a, b), place(b, a)
	isComparative := cl.isPart || cl.s.has(slices.Concat(greater, lesser, above, below, list("times")))
	switch {
	case sh.when[a] != sh.when[b] && (!isComparative || first < 0 || second < 0):
		return sh.when[a] > sh.when[b]
	case !cl.s.has(english) || first < 0 && second < 0:
		return true
	case first < 0 || second < 0:
		// The row that is named is the subject, unless it stands after the comparison.
		at := max(first, second)
		return (first >= 0) != list("than of behind above below").has(cl.s.word(cl.s.beside(at, -1)))
	}
	return first < second
}

// ofRow tries the operations on two columns of a row.
func (cl claim) ofRow(sh *sheet, row int) ([]Cell, bool) {
	base := sh.columnCalled(cl.base)
	for _, a := range sh.measures {
		for _, b := range sh.measures {
			x, y := sh.values[a][row], sh.values[b][row]
			isAlike := sh.known[a].Unit == sh.known[b].Unit && sh.isShare(a) == sh.isShare(b)
			isPartOf := len(sh.known[a].Conditions) > 0 || sh.isNamed(b, baselines) ||
				cl.s.names(sh, a) && cl.s.names(sh, b)
			switch {
			case a == b:
			case isAlike && (base < 0 && !sh.isEarlier(a, b) || b == base) && (isPartOf || !cl.isPart) &&
				(!sh.isNamed(a, changes) || cl.isPart) && cl.compares(x, y, sh.isShare(a)),
				isAlike && isPartOf && cl.percent && cl.direction == 0 && cl.isWritten(100*x/y),
				isAlike && cl.percent && sh.isNamed(a, changes) && sh.isNamed(b, baselines) && cl.goes(x) &&
					cl.isWritten(100*x/y),
				isAlike && len(sh.Rows) == 1 && cl.percent && cl.direction == 0 && cl.isWritten(100*x/(x+y)),
				isAlike && !cl.percent && cl.direction == 0 && cl.isWritten(x+y),
				!cl.percent && cl.direction == 0 && (cl.isPrecise() || cl.s.has(averaging)) && cl.isWritten(x/y):
				return []Cell{{row, a}, {row, b}}, true
			}
		}
	}
	return nil, false
}

// isEarlier reports whether the names of two columns show a to be the base of b, as last_year is of this_year.
func (sh *sheet) isEarlier(a, b int) bool {
	when := func(column int) (key string) {
		for _, stem := range sh.stems[column] {
			if m, ok := momentOf(stem); ok {
				key = m.year + key + m.month
			}
		}
		return key
	}
	if when(a) != "" && when(b) != "" {
		return when(a) < when(b) && when(a)+when(b) != "0112"
	}
	return sh.isNamed(a, baselines) && !sh.isNamed(b, baselines) && !sh.isNamed(a, list("total all"))
}
