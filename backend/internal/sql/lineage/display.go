package lineage

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

// Display says how each column is shown, charted and compared. A column of numbers is a measure or a label by its
// lineage. Its name decides only where the query does not: for a stored value that is passed on as it is.
func Display(known []Column, names []string, rows [][]source.Value) []chart.Column {
	columns := chart.Describe(names, rows)
	for i := range columns {
		column := &columns[i]
		column.Adds, column.Total, column.Fraction = known[i].Adds, known[i].Total, known[i].IsFraction()
		if column.Role != chart.Measure && column.Role != chart.Label {
			continue
		}
		switch aggregate := known[i].Aggregate; {
		case known[i].Role == Period, known[i].Role == Key && !areToldApart(rows, otherLabels(known, columns, i)):
			column.Role = chart.Label
		case known[i].Role != Measure:
		case aggregate != "MIN" && aggregate != "MAX":
			// The lowest or the highest of some labels, such as years, is a label too.
			column.Role = chart.Measure
		}
	}
	return columns
}

func otherLabels(known []Column, columns []chart.Column, except int) (others []int) {
	for i, column := range columns {
		if i != except && known[i].Role != Measure && column.Role != chart.Measure {
			others = append(others, i)
		}
	}
	return others
}

// areToldApart reports whether some columns name each row by themselves. A further key, such as a department's
// budget, is then an amount that was grouped by only because SQL demands it.
func areToldApart(rows [][]source.Value, columns []int) bool {
	seen := map[string]bool{}
	return len(columns) > 0 && !slices.ContainsFunc(rows, func(row []source.Value) bool {
		var name strings.Builder
		for _, column := range columns {
			name.WriteString(row[column].Text + "\x00")
		}
		repeated := seen[name.String()]
		seen[name.String()] = true
		return repeated
	})
}
