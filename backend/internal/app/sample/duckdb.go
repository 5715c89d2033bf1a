package sample

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// The schemas are written for SQLite, which has no type for dates or decimals. These patterns find the
// columns that become DATE and DOUBLE in DuckDB. Every other REAL is money, and becomes DECIMAL.
var (
	dateColumn = regexp.MustCompile(`(_date +)TEXT`)
	rateColumn = regexp.MustCompile(`(_rate +)REAL`)
)

func storeInDuckDB(ctx context.Context, path, schema string, tables []table) error {
	var script strings.Builder
	schema = rateColumn.ReplaceAllString(dateColumn.ReplaceAllString(schema, "${1}DATE"), "${1}DOUBLE")
	script.WriteString(strings.ReplaceAll(schema, " REAL", " DECIMAL(14, 2)"))
	for _, table := range tables {
		tuples := make([]string, len(table.rows))
		for i, row := range table.rows {
			tuples[i] = literals(row)
		}
		// In DuckDB a row cannot refer to another row of the same statement, as an employee does to a
		// manager, so a table that refers to itself is filled one row at a time.
		perStatement := len(tuples)
		_, rest, _ := strings.Cut(schema, "CREATE TABLE "+table.name)
		definition, _, _ := strings.Cut(rest, ";")
		if strings.Contains(definition, "REFERENCES "+table.name) {
			perStatement = 1
		}
		for batch := range slices.Chunk(tuples, perStatement) {
			fmt.Fprintf(&script, "INSERT INTO %s VALUES %s;\n", table.name, strings.Join(batch, ", "))
		}
	}
	return duckdb.Create(ctx, path, strings.NewReader(script.String()))
}

func literals(values row) string {
	spelled := make([]string, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case nil:
			spelled[i] = "NULL"
		case int, int64, float64:
			spelled[i] = fmt.Sprint(value)
		default:
			spelled[i] = sqltoken.Quote(fmt.Sprint(value))
		}
	}
	return "(" + strings.Join(spelled, ", ") + ")"
}
