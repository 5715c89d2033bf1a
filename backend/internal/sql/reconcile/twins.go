package reconcile

import (
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// Twin returns another table that has most of a table's columns, or nil.
func Twin(table *source.Table, tables []*source.Table) *source.Table {
	for _, other := range tables {
		shared := 0
		for _, column := range table.Columns {
			if named(other, column.Name) != nil {
				shared++
			}
		}
		if other != table && 2*shared > len(table.Columns) {
			return other
		}
	}
	return nil
}

// Suggest returns a question to offer if the last of the files has a Twin, or "".
func Suggest(tables []*source.Table, files []string) string {
	for _, table := range tables {
		if len(files) == 0 || table.Name != files[len(files)-1] {
			continue
		}
		if other := Twin(table, tables); other != nil {
			return "Compare " + other.Name + " with " + table.Name
		}
	}
	return ""
}

// MakesNoChart reports whether a statement stands for a comparison of two tables. The second form is that of tiles
// from the first release.
func MakesNoChart(sql string) bool {
	return strings.HasPrefix(sql, statementOpening) || strings.HasPrefix(sql, "WITH sides AS (\n  SELECT 1 AS side,")
}
