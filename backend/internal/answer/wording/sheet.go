package wording

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// sheet is a table with what is known of its columns and rows.
type sheet struct {
	Table
	index int
	known []lineage.Column
	shown []chart.Column
	// stems holds the words of each column's name.
	stems [][]string
	// values holds the numbers column by column, with NaN for a cell that is none.
	values   [][]float64
	measures []int
	labels   []int
	axes     []axis
	// when puts the rows in the order of time, if they are periods. before holds the row of each one's previous
	// period, or -1.
	when   []string
	before []int
}

// axis is one way in which a text can name rows: by a column's value, or by the year, quarter or month in it.
type axis struct {
	column int
	part   axisPart
	values []string
}

type axisPart int

const (
	byLabel axisPart = iota
	byYear
	byQuarter
	byMonth
)

func newSheet(table Table, index int) *sheet {
	sh := &sheet{Table: table, index: index, known: lineage.Of(table.Tree, len(table.Columns))}
	sh.shown = lineage.Display(sh.known, table.Columns, table.Rows)
	sh.when = make([]string, len(table.Rows))
	for column, name := range table.Columns {
		values := make([]float64, len(table.Rows))
		for row, cells := range table.Rows {
			values[row] = numberIn(cells[column])
		}
		sh.values, sh.stems = append(sh.values, values), append(sh.stems, words.Stems(name))
		if sh.shown[column].Role == chart.Measure {
			sh.measures = append(sh.measures, column)
		} else {
			sh.labels = append(sh.labels, column)
			sh.addAxes(column)
		}
	}
	sh.linkPeriods()
	return sh
}

func numberIn(cell source.Value) float64 {
	if cell.Kind.IsNumber() || cell.Kind == source.Text {
		if f, err := strconv.ParseFloat(strings.TrimSpace(cell.Text), 64); err == nil && !math.IsInf(f, 0) {
			return f
		}
	}
	return math.NaN()
}

func (sh *sheet) addAxes(column int) {
	moments, arePeriods := make([]moment, len(sh.Rows)), true
	labels := make([]string, len(sh.Rows))
	isMonth := sh.known[column].Months == 1 || slices.Equal(sh.stems[column], []string{"month"})
	for row, cells := range sh.Rows {
		labels[row] = cells[column].Text
		m, ok := momentOf(labels[row])
		if n := sh.values[column][row]; isMonth && n >= 1 && n <= 12 {
			m, ok = moment{month: twoDigits(int(n))}, true
		}
		moments[row], arePeriods = m, arePeriods && ok
	}
	if !arePeriods || slices.Contains(sh.stems[column], "id") {
		sh.axes = append(sh.axes, axis{column, byLabel, labels})
		return
	}
	parts := [...]func(moment) string{
		byYear:    func(m moment) string { return m.year },
		byQuarter: func(m moment) string { return m.quarter },
		byMonth:   func(m moment) string { return m.month },
	}
	for part := byYear; part <= byMonth; part++ {
		values := make([]string, len(moments))
		for row, m := range moments {
			values[row] = parts[part](m)
		}
		if !slices.Contains(values, "") {
			sh.axes = append(sh.axes, axis{column, part, values})
		}
	}
	// Months with no year that run from December into January are in the order of the rows.
	wraps := slices.Contains(moments, moment{month: "12"}) && slices.Contains(moments, moment{month: "01"}) &&
		len(moments) < 12
	for row, m := range moments {
		if wraps {
			m.month = strconv.Itoa(1e6 + row)
		}
		sh.when[row] = m.year + sh.when[row] + m.quarter + m.month + m.day
	}
}

func (sh *sheet) hasPeriods() bool { return len(sh.when) > 1 && sh.when[0] != "" }

// series tells apart the rows that are periods of different things, such as countries.
func (sh *sheet) series(row int) string {
	var key strings.Builder
	for _, a := range sh.axes {
		if a.part == byLabel {
			key.WriteString(a.values[row] + "\x00")
		}
	}
	return key.String()
}

func (sh *sheet) linkPeriods() {
	sh.before = slices.Repeat([]int{-1}, len(sh.Rows))
	if !sh.hasPeriods() {
		return
	}
	latest := map[string]int{}
	for _, row := range sh.inTime(sh.allRows()) {
		if earlier, found := latest[sh.series(row)]; found && sh.when[earlier] < sh.when[row] {
			sh.before[row] = earlier
		}
		latest[sh.series(row)] = row
	}
}

func (sh *sheet) inTime(rows []int) []int {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b int) int {
		return cmp.Compare(sh.when[a], sh.when[b])
	})
}

func (sh *sheet) allRows() []int {
	rows := make([]int, len(sh.Rows))
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// sum adds a column's numbers in some rows, and returns their cells.
func (sh *sheet) sum(column int, rows []int) (total float64, cells []Cell) {
	for _, row := range rows {
		if value := sh.values[column][row]; !math.IsNaN(value) {
			total, cells = total+value, append(cells, Cell{row, column})
		}
	}
	return total, cells
}

// ranked sorts the rows that have a number in a column, the highest first.
func (sh *sheet) ranked(column int) []int {
	values := sh.values[column]
	rows := slices.DeleteFunc(sh.allRows(), func(row int) bool { return math.IsNaN(values[row]) })
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return rows
}

// adds reports whether a column's total means something. Where the query does not show that, it is taken to.
func (sh *sheet) adds(column int) bool {
	known := sh.known[column]
	return known.Role != lineage.Measure || known.Adds || known.Aggregate == "SUM" || known.Unit == lineage.Count ||
		known.Unit == lineage.Fraction
}

// isWhole reports whether the rows are all that there are, so that each has a share of their total.
func (sh *sheet) isWhole() bool { return !sh.Partial && !lineage.LeavesGroupsOut(sh.Tree) }

func (sh *sheet) isNamed(column int, names vocabulary) bool {
	return slices.ContainsFunc(sh.stems[column], names.has)
}

// label names a row by its labels.
func (sh *sheet) label(row int) string {
	const longest, most = 60, 3
	var parts []string
	hasText := slices.ContainsFunc(sh.labels, func(column int) bool { return sh.shown[column].Role == chart.Text })
	for _, column := range sh.labels {
		cell := sh.Rows[row][column]
		if isID := slices.Contains(sh.stems[column], "id"); len(parts) == most || isID && hasText {
			continue
		}
		text := periodName(words.Clip(strings.Join(strings.Fields(cell.String()), " "), longest))
		switch {
		case cell.Kind == source.Null || text == "":
			text = "no " + sh.name(column)
		case cell.Kind.IsNumber() && !isYear(text):
			text = sh.name(column) + " " + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}
