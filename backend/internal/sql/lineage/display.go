package lineage

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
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

// Groupings says what a chart needs to know of the columns by which a query groups.
func Groupings(tree *sqltree.Tree, known []Column) map[int]*chart.Grouping {
	steps := map[int]calendar.Grain{1: calendar.Month, 3: calendar.Quarter, 12: calendar.Year}
	groupings := map[int]*chart.Grouping{}
	for i, column := range known {
		if column.Role == Key || column.Role == Period {
			groupings[i] = &chart.Grouping{Step: steps[column.Months], Skips: skips(tree, column.Sources)}
		}
	}
	return groupings
}

// skips reports whether some filter on the dates may keep more than one unbroken stretch of them.
func skips(tree *sqltree.Tree, dates []source.Field) bool {
	isDate := func(e *sqltree.Expr) bool {
		return slices.ContainsFunc(e.Definition().Columns(), func(column *sqltree.Expr) bool {
			field, _ := column.Origin()
			return slices.Contains(dates, field)
		})
	}
	isStretch := func(e *sqltree.Expr) bool {
		if e.Is("IS") || e.Is("LIKE") && !e.Not && !strings.ContainsAny(strings.TrimSuffix(e.Args[1].Text, "%"), "%_") {
			return true
		}
		if !e.Is("=", "<", "<=", ">", ">=", "BETWEEN") || e.Not {
			return false
		}
		subject := e.Args[0].Definition()
		if subject.Kind == sqltree.Cast {
			subject = subject.Args[0]
		}
		return subject.Kind != sqltree.Call || subject.Is("DATE", "DATETIME") || subject.DatePart().HasYear
	}
	for _, s := range tree.Selects {
		for _, filter := range s.Filters() {
			if slices.ContainsFunc(filter.Columns(), isDate) && !isStretch(filter) {
				return true
			}
		}
	}
	return len(dates) == 0
}
