package agent

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// likeness is how far a second result bears out a first.
type likeness int

const (
	unlike likeness = iota
	// onlyPart is for a result that contradicts nothing, but lacks some of the figures or labels.
	onlyPart
	alike
)

// column is a result's column, ready to be compared.
type column struct {
	cells    []cell
	isFigure bool
}

// cell is a text, or a number that may be off by slack because the query rounded it.
type cell struct {
	text          string
	isNumber      bool
	number, slack float64
}

func (a cell) equals(b cell) bool {
	if !a.isNumber || !b.isNumber {
		return a.text == b.text
	}
	noise := 1e-11 * math.Abs(a.number)
	if !strings.Contains(a.text+b.text, ".") && a.slack+b.slack == 0 {
		return strings.TrimLeft(a.text, "0") == strings.TrimLeft(b.text, "0")
	}
	return math.Abs(a.number-b.number) <= max(a.slack, b.slack)+noise
}

// compare puts texts before numbers.
func (a cell) compare(b cell) int {
	switch {
	case a.isNumber && b.isNumber:
		return cmp.Compare(a.number, b.number)
	case a.isNumber:
		return 1
	case b.isNumber:
		return -1
	}
	return strings.Compare(a.text, b.text)
}

func columnsOf(tree *sqltree.Tree, names []string, rows [][]source.Value) []column {
	known := lineage.Of(tree, len(names))
	columns := make([]column, len(names))
	for i, shown := range lineage.Display(known, names, rows) {
		columns[i].isFigure = shown.Role == chart.Measure
		for _, row := range rows {
			columns[i].cells = append(columns[i].cells, cellOf(row[i], known[i]))
		}
	}
	return columns
}

func cellOf(value source.Value, known lineage.Column) cell {
	number, err := strconv.ParseFloat(value.Text, 64)
	c := cell{text: value.String(), number: number, slack: known.Step / 2}
	c.isNumber = err == nil && value.Kind != source.Blob && !math.IsNaN(number) && !math.IsInf(number, 0)
	// A number such as 75.42 may have been rounded in a way that lineage does not see. One such as 0.25 may be exact.
	if _, decimals, _ := strings.Cut(c.text, "."); len(decimals) >= 2 && len(strings.TrimLeft(c.text, "-0.")) > 3 {
		c.slack = max(c.slack, math.Pow10(-len(decimals))/2)
	}
	if known.IsPercent() {
		c.number, c.slack, c.text = c.number/100, c.slack/100, c.text+".%"
	}
	return c
}

// compareResults says whether other holds the figures of first, each beside the same labels. The order of rows and
// of columns makes no difference.
func compareResults(first, other []column) likeness {
	hasFigures := slices.ContainsFunc(first, func(c column) bool { return c.isFigure })
	if len(first[0].cells) != len(other[0].cells) {
		return compareShapes(first, other, hasFigures)
	}
	var mine, theirs, missing []column
	spare := slices.Clone(other)
	for _, c := range first {
		sorted := slices.SortedFunc(slices.Values(c.cells), cell.compare)
		at := slices.IndexFunc(spare, func(candidate column) bool {
			return slices.EqualFunc(sorted, slices.SortedFunc(slices.Values(candidate.cells), cell.compare),
				cell.equals)
		})
		if at < 0 {
			missing = append(missing, c)
			continue
		}
		mine, theirs, spare = append(mine, c), append(theirs, spare[at]), slices.Delete(spare, at, at+1)
	}
	has := func(columns []column, figures bool) bool {
		return slices.ContainsFunc(columns, func(c column) bool { return c.isFigure == figures })
	}
	switch {
	case len(mine) == 0 && !has(first, false) && !has(other, true):
		return onlyPart
	case len(mine) == 0, !slices.EqualFunc(rowsOf(mine, mine), rowsOf(theirs, mine), equalRows):
		return unlike
	case len(missing) == 0:
		return alike
	case has(missing, true) && has(spare, true), !hasFigures && has(spare, false):
		return unlike
	case hasFigures && !has(missing, true) && !has(spare, false) && (has(mine, false) || len(first[0].cells) == 1):
		return alike
	}
	return onlyPart
}

// compareShapes compares results with different numbers of rows. A list may differ only in its repeats, and one
// row of figures may be laid out as a column.
func compareShapes(first, other []column, hasFigures bool) likeness {
	if !hasFigures && len(first) == len(other) && slices.EqualFunc(slices.CompactFunc(rowsOf(first, first), equalRows),
		slices.CompactFunc(rowsOf(other, first), equalRows), equalRows) {
		return alike
	}
	figures := func(columns []column) (all []cell) {
		for _, c := range columns {
			if c.isFigure {
				all = append(all, c.cells...)
			}
		}
		slices.SortFunc(all, cell.compare)
		return all
	}
	if hasFigures && slices.EqualFunc(figures(first), figures(other), cell.equals) {
		return onlyPart
	}
	return unlike
}

// rowsOf gives the rows of some columns in order. The columns that are labels in like come first, since rounding
// may put figures in another order.
func rowsOf(columns, like []column) [][]cell {
	rows := make([][]cell, len(columns[0].cells))
	for _, figures := range []bool{false, true} {
		for i, c := range columns {
			for row := 0; row < len(rows) && like[i].isFigure == figures; row++ {
				rows[row] = append(rows[row], c.cells[row])
			}
		}
	}
	slices.SortFunc(rows, func(a, b []cell) int { return slices.CompareFunc(a, b, cell.compare) })
	return rows
}

func equalRows(a, b []cell) bool { return slices.EqualFunc(a, b, cell.equals) }

// stillHolds reports whether the rows that were shown are those that their query gives now, or the first of them.
func stillHolds(now [][]source.Value, shown Shown) bool {
	left := map[string]int{}
	key := func(row []source.Value) string {
		var text strings.Builder
		for _, value := range row {
			// Twelve digits hide the noise that comes from adding fractions in another order.
			if f, isNumber := value.Float(); isNumber && value.Kind == source.Real {
				value.Text = strconv.FormatFloat(f, 'g', 12, 64)
			}
			text.WriteString(value.Text + "\x00")
		}
		return text.String()
	}
	for _, row := range now {
		left[key(row)]++
	}
	return (!shown.Whole || len(now) == len(shown.Rows)) &&
		!slices.ContainsFunc(shown.Rows, func(row []source.Value) bool {
			left[key(row)]--
			return left[key(row)] < 0
		})
}
