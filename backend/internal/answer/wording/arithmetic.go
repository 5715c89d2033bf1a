package wording

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
)

// maxPairedCells is the most numeric cells for which every pair is tried. Among
// more, almost any number would turn up by chance.
const maxPairedCells = 8

// unitFactors holds, for each unit, the divisors that convert a stored value into it, as 100 turns cents into dollars.
var unitFactors = map[string][]float64{
	"dollar": {100}, "euro": {100}, "pound": {100},
	"second": {1e3}, "minute": {60, 6e4}, "hour": {60, 3600, 3.6e6}, "day": {24, 86400}, "week": {7},
	"year": {12, 365.25},

	"kb": {1e3, 1 << 10}, "mb": {1e6, 1 << 20}, "gb": {1e9, 1 << 30}, "km": {1e3}, "kg": {1e3},
}

type amount struct {
	Cell
	value float64
}

func (t Table) column(column int) (amounts []amount) {
	for row, values := range t.Rows {
		if f, ok := values[column].Float(); ok {
			amounts = append(amounts, amount{Cell{row, column}, f})
		}
	}
	return amounts
}

func cellsOf(amounts ...amount) (cells []Cell) {
	for _, a := range amounts {
		cells = append(cells, a.Cell)
	}
	return cells
}

// deriving reports whether a number is the count of rows or simple arithmetic on cells, and returns those cells.
func (t Table) deriving(n number) ([]Cell, bool) {
	if t.counts(n) {
		return nil, true
	}
	if n.isLong() {
		return nil, false
	}
	var all []amount
	for column := range t.Columns {
		amounts := t.column(column)
		if cells, found := t.fromColumn(n, amounts); found {
			return cells, true
		}
		all = append(all, amounts...)
	}
	for _, a := range all {
		if slices.ContainsFunc(unitFactors[n.unit], func(factor float64) bool { return n.rounds(a.value / factor) }) {
			return cellsOf(a), true
		}
	}
	for _, a := range all {
		for _, b := range all {
			related := len(all) <= maxPairedCells || a.Row == b.Row && n.isPrecise() ||
				a.Column == b.Column && t.areCompared(a.Row, b.Row) && n.isPrecise()
			if a != b && related && combine(n, a.value, b.value) {
				return cellsOf(a, b), true
			}
		}
	}
	return nil, false
}

// areCompared reports whether a sentence is likely to compare two rows: neighbours, or the first and the last.
func (t Table) areCompared(a, b int) bool {
	return a-b == 1 || b-a == 1 || min(a, b) == 0 && max(a, b) == len(t.Rows)-1
}

// counts reports whether the number is the count of the result's rows. If each row is a group,
// that count does not vouch for the number of things that were grouped.
func (t Table) counts(n number) bool {
	if n.percent || t.Total == 0 || !n.is(float64(t.Total)) {
		return false
	}
	if t.Tree == nil {
		return true
	}
	s := t.Tree.Root.Selects[0]
	if isOneTotal := len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 && t.Total == 1; isOneTotal || n.counted == "" {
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

// fromColumn reports whether a number is a column's total or mean, the sum of its first
// rows, or a share of its total. It returns the cells involved.
func (t Table) fromColumn(n number, amounts []amount) ([]Cell, bool) {
	const leading = 5
	total := 0.0
	for _, a := range amounts {
		total += a.value
	}
	whole := !t.Partial && len(amounts) > 1
	if whole && (n.rounds(total) || n.rounds(total/float64(len(amounts)))) {
		return cellsOf(amounts...), true
	}
	sum := 0.0
	for i, a := range amounts {
		sum += a.value
		if whole && n.percent && (i < leading || n.isPrecise()) && n.rounds(a.value/total) {
			return cellsOf(a), true
		}
		if i < leading && (n.isPrecise() && n.rounds(sum) || whole && n.percent && n.rounds(sum/total)) {
			return cellsOf(amounts[:i+1]...), true
		}
	}
	return nil, false
}

func combine(n number, a, b float64) bool {
	if n.percent {
		return n.rounds(a/b) && a/b < 100 || n.rounds((a-b)/b) || n.rounds(a-b) || n.rounds(a+b)
	}
	isRatio := n.unit == "time" || n.unit == "x" || n.isPrecise()
	return n.rounds(a+b) || n.rounds(a-b) || isRatio && n.rounds(a/b) || n.is(a*b)
}
