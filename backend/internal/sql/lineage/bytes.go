package lineage

import (
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// over begins a query that reads another's result as "earlier", with the columns c0, c1 and so on.
func over(dialect source.Dialect, sql string, width int) string {
	end := 0
	for token := range dialect.Syntax.All(sql) {
		if !token.Is(";") {
			end = token.Offset + len(token.Text)
		}
	}
	names := make([]string, width)
	for i := range names {
		names[i] = fmt.Sprintf("c%d", i)
	}
	return fmt.Sprintf("WITH earlier(%s) AS (\n%s\n)\n", strings.Join(names, ", "), sql[:end])
}

// Bytes returns a query for the content, in hexadecimal, of each blob that a cell may be. A result holds
// only a blob's size, so the blob is found by that size and the other cells of its row.
func Bytes(dialect source.Dialect, sql string, row []source.Value, column int) string {
	const maxClues, maxClueLength = 50, 200
	hex := fmt.Sprintf(dialect.Hex, fmt.Sprint("c", column))
	conditions := []string{fmt.Sprintf("length(%s) = 2 * %s", hex, row[column].Text)}
	if !dialect.Typed {
		// SQLite knows a blob's length without reading it.
		conditions[0] = fmt.Sprintf("length(c%d) = %s", column, row[column].Text)
	}
	for i, value := range row {
		cell := fmt.Sprint("c", i)
		if value.Kind == source.Text {
			// The cell is compared as text, because it may be JSON, which has no equality operator.
			cell = dialect.AsText(cell)
		}
		condition := equals(dialect, cell, value)
		if condition != "" && len(value.Text) <= maxClueLength && len(conditions) < maxClues {
			conditions = append(conditions, condition)
		}
	}
	return over(dialect, sql, len(row)) +
		fmt.Sprintf("SELECT DISTINCT %s FROM earlier WHERE %s", hex, strings.Join(conditions, " AND "))
}
