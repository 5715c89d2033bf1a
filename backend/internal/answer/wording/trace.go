package wording

import (
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// fact is a number that the tables vouch for.
type fact struct {
	source Source
	table  int
	cells  []Cell
	// rows holds, for a cell, all the rows that the text may mean and that hold the same number.
	rows  []int
	value float64
}

// claim is a number with what its clause says about it.
type claim struct {
	number
	s  sentence
	at int
	// direction is 1 if the number is said to be a rise or an excess, and -1 if the opposite. base is the word for
	// what it is compared with, as "budget" is in "over budget".
	direction int
	base      string
	// isPart is set for a percentage of something.
	isPart bool
}

func (s sentence) claimAt(i int) claim {
	cl := claim{number: *s[i].number, s: s, at: i}
	next := s.beside(i, 1)
	if list("percent per cent prozent").has(s.word(next)) {
		next = s.beside(next, 1)
	}
	cl.isPart = cl.percent && wholes.has(s.word(next))
	if cl.isPart || levels.has(s.word(s.beside(i, -1))) && (next >= len(s) || s.direction(next) == 0) {
		return cl
	}
	from, to := s.clause(i)
	for _, step := range []int{1, -1} {
		const reach = 5
		for at := i + step; at >= from && at < to && (at-i)*step <= reach; at += step {
			if s[at].isFigure() || s[at].word == "and" || step == 1 && at > s.beside(next, 1)+1 {
				break
			}
			if cl.direction = s.direction(at); cl.direction != 0 {
				base := s.beside(at, 1)
				if list("than of from").has(s.word(base)) {
					base = s.beside(base, 1)
				}
				cl.base = words.Singular(s.word(base))
				return cl
			}
		}
	}
	return cl
}

// goes reports whether a change has the direction that is claimed for it, if one is.
func (cl claim) goes(change float64) bool { return float64(cl.direction)*change >= 0 }

// trace finds what the number at i stands for.
func (c *checker) trace(s sentence, i int) (fact, bool) {
	cl := s.claimAt(i)
	if f := s[i].filled; f != nil {
		return *f, c.fitsItsClause(cl, *f)
	}
	if cl.isDatePart() {
		return fact{}, false
	}
	for _, find := range []func(claim, *sheet) (fact, bool){c.inCell, c.counting, c.derived} {
		for _, sh := range c.sheets {
			if f, found := find(cl, sh); found && c.hasItsCurrency(cl, sh, f) {
				f.table = sh.index
				return f, true
			}
		}
	}
	isKnown := func(value float64) bool { return cl.rounds(value) && (!cl.percent || cl.isWritten(value)) }
	return fact{source: FromArithmetic}, slices.ContainsFunc(c.Statistics, isKnown) || c.acrossTables(cl)
}

// fitsItsClause checks what the model wrote around a reference: the row's name, the direction and the currency.
func (c *checker) fitsItsClause(cl claim, f fact) bool {
	sh := c.sheets[f.table]
	if len(f.rows) == 0 {
		return c.hasItsCurrency(cl, sh, f) && (f.value >= 0 || cl.direction <= 0 || !cl.negative)
	}
	return slices.Contains(sh.rowsNamed(c.owners(cl.s, sh, cl.at)), f.rows[0]) && c.hasItsCurrency(cl, sh, f) &&
		cl.hasItsSign(sh, f.cells[0])
}

// inCell finds the number in a row that its clause names.
func (c *checker) inCell(cl claim, sh *sheet) (f fact, found bool) {
	rows := sh.allRows()
	if cl.s[cl.at].isFigure() {
		rows = sh.rowsNamed(c.owners(cl.s, sh, cl.at))
	}
	best, clause := 0, cl.s.around(cl.at)
	counted := slices.IndexFunc(sh.measures, func(column int) bool {
		return sh.known[column].Unit != lineage.Fraction && slices.Contains(sh.stems[column], cl.counted)
	})
	for column := range sh.Columns {
		// In "41 customers", 41 is not another count's, if there is a column of customers.
		if counted >= 0 && !slices.Contains(sh.stems[column], cl.counted) && sh.known[column].Unit == lineage.Count {
			continue
		}
		holds, named := c.holder(cl, sh, column), clause.names(sh, column)
		for _, row := range rows {
			rank := holds(row)
			if rank == 0 || !cl.hasItsSign(sh, Cell{row, column}) {
				continue
			}
			if named {
				rank += 2
			}
			switch {
			case rank > best:
				best, f = rank, fact{source: FromCell, cells: []Cell{{row, column}}, rows: []int{row}}
			case rank == best && column == f.cells[0].Column:
				f.rows = append(f.rows, row)
			}
		}
	}
	// Of several rows with the same number, the one that was named last is meant.
	for _, m := range cl.s[:cl.at].mentionsIn(sh) {
		at := slices.IndexFunc(f.rows, func(row int) bool { return sh.axes[m.axis].values[row] == m.value })
		if at >= 0 {
			f.cells[0].Row = f.rows[at]
		}
	}
	return f, best > 0
}

// unitFactors holds, for each unit, the divisors that convert a stored value into it.
var unitFactors = map[string][]float64{
	"second": {1e3}, "minute": {60, 6e4}, "hour": {60, 3600, 3.6e6, 1.0 / 24}, "day": {24, 86400}, "week": {7},
	"year": {12, 365.25},

	"kb": {1e3, 1 << 10}, "mb": {1e6, 1 << 20}, "gb": {1e9, 1 << 30}, "km": {1e3}, "kg": {1e3},
}

// holder returns the test of whether a column's cell is the number: 2 if exactly, 1 if when rounded, and else 0.
func (c *checker) holder(cl claim, sh *sheet, column int) func(row int) int {
	factors, isPossible := c.scales(cl, sh, column), !cl.isGroupedYear() || slices.Contains(sh.measures, column)
	for _, divisor := range unitFactors[cl.unit] {
		factors = append(factors, 1/divisor)
	}
	return func(row int) int {
		cell, value := sh.Rows[row][column], sh.values[column][row]
		switch {
		case !isPossible, cell.Kind == source.Integer && cl.isLong() && cell.Text != cl.digits:
		case math.IsNaN(value):
			// A date's parts vouch only for a year, since any small number could be a month or a day.
			if strings.ContainsAny(cell.Text, "0123456789") && cell.Kind == source.Text &&
				(!period().MatchString(cell.Text) || !cl.s[cl.at].isFigure()) && cl.isIn(cell.Text) {
				return 1
			}
		case len(factors) > 0 && cl.is(value*factors[0]):
			return 2
		case slices.ContainsFunc(factors, func(factor float64) bool { return cl.isWritten(value * factor) }):
			return 1
		}
		return 0
	}
}

// scales lists the factors by which a column's values may have been multiplied to give the number.
func (c *checker) scales(cl claim, sh *sheet, column int) []float64 {
	known := sh.known[column]
	inCents := known.Hundredths() != "" || sh.isNamed(column, list("cent pence"))
	switch {
	case !cl.percent && inCents && cl.currency() != nil:
		return []float64{0.01}
	case !cl.percent && (inCents || cl.currency() != nil && c.given.mentionsCents):
		return []float64{1, 0.01}
	case !cl.percent, known.IsPercent():
		return []float64{1}
	case known.IsFraction():
		return []float64{100}
	case sh.isNamed(column, percents) || strings.Contains(sh.Columns[column], "%") || known.Factor == 100 ||
		sh.mayBePercent(column):
		return []float64{1, 100}
	}
	return nil
}

// mayBePercent reports whether a column may hold percentages, though neither its name nor its lineage says so.
func (sh *sheet) mayBePercent(column int) bool {
	known, values := sh.known[column], sh.values[column]
	switch {
	case known.Unit == lineage.Count:
		return false
	case !slices.ContainsFunc(values, func(value float64) bool { return math.Abs(value) > 1 }):
		return true
	case known.Unit == lineage.NoUnit && known.Role == lineage.Measure:
		return slices.ContainsFunc(values, func(value float64) bool { return value != math.Trunc(value) })
	}
	// Among several stored amounts, a percentage is more likely a row's share.
	return known.Aggregate != "SUM" && (len(values) == 1 || known.Aggregate != "")
}

// hasItsSign reports whether a cell is above or below zero as the text says.
func (cl claim) hasItsSign(sh *sheet, cell Cell) bool {
	values := sh.values[cell.Column]
	value, direction := values[cell.Row], float64(cl.direction)
	if value < 0 && direction == 0 && !cl.negative {
		clause := cl.s.around(cl.at)
		return !clause.has(gains) || clause.has(list("negative loss lost minus"))
	}
	if direction == 0 || math.IsNaN(value) {
		return true
	}
	// Whether a variance above zero is over or under budget depends on which was taken from which.
	if base := sh.columnCalled(cl.base); base >= 0 && base != cell.Column {
		for _, other := range sh.measures {
			if gap := sh.values[other][cell.Row] - sh.values[base][cell.Row]; other != cell.Column && gap != 0 &&
				math.Abs(math.Abs(gap)-math.Abs(value)) < 0.01 {
				return cl.goes(gap)
			}
		}
	}
	if sources := sh.known[cell.Column].Sources; len(sources) > 1 && cl.base != "" &&
		slices.Contains(words.Stems(sources[0].Table.Name+" "+sources[0].Column.Name), cl.base) {
		value = -value
	}
	isSigned := sh.isNamed(cell.Column, changes) || slices.ContainsFunc(values, func(v float64) bool { return v < 0 })
	return !isSigned || cl.goes(value)
}

// columnCalled returns the measure that has a word in its name or in that of its source, or -1.
func (sh *sheet) columnCalled(word string) int {
	for _, column := range sh.measures {
		if word != "" && slices.Contains(sh.stems[column], word) && !sh.isNamed(column, changes) &&
			!sh.isNamed(column, slices.Concat(above, below)) {
			return column
		}
	}
	return -1
}

// acrossTables reports whether the number compares two results that are one figure each.
func (c *checker) acrossTables(cl claim) bool {
	const most = 4
	var singles []float64
	for _, sh := range c.sheets {
		if len(sh.Rows) == 1 && len(sh.measures) == 1 {
			singles = append(singles, sh.values[sh.measures[0]][0])
		}
	}
	for i, a := range singles {
		for j, b := range singles {
			if i != j && len(singles) <= most && cl.compares(a, b, false) {
				return true
			}
		}
	}
	return false
}
