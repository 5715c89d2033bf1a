//go:build cgo

package engine

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/worker"
)

func (c *conn) guardedQuery(ctx context.Context, sql string, result *worker.Result) error {
	statement, err := guard.Read(sqltoken.Postgres, sql)
	if err != nil {
		return err
	}
	if err := c.approve(ctx, statement); err != nil {
		return err
	}
	return c.query(ctx, statement, result)
}

// query runs a statement and has DuckDB itself cast each value to text, which is exact for all of its many types.
func (c *conn) query(ctx context.Context, statement guard.Statement, result *worker.Result) error {
	prepared, err := c.prepare(statement.Text)
	if err != nil {
		return err
	}
	width, placeholders := int(mapping.PreparedStatementColumnCount(prepared)), mapping.NParams(prepared)
	names, types, spelled := make([]string, width), make([]mapping.Type, width), make([]string, width)
	for i := range width {
		names[i] = mapping.PreparedStatementColumnName(prepared, mapping.IdxT(i))
		types[i] = mapping.PreparedStatementColumnType(prepared, mapping.IdxT(i))
		spelled[i] = fmt.Sprintf("CAST(#%d AS VARCHAR)", i+1)
		if types[i] == mapping.TypeBlob {
			spelled[i] = fmt.Sprintf("CAST(octet_length(#%d) AS VARCHAR)", i+1)
		}
	}
	if mapping.DestroyPrepare(&prepared); placeholders > 0 {
		return &source.QueryError{
			Fault: source.Syntax, Message: "The query has a placeholder such as ? or $1. Write the value itself.",
		}
	}
	sql := "SELECT " + strings.Join(spelled, ", ") + " FROM (" + statement.Text + ")"
	if statement.Tokens[0].Is("EXPLAIN") {
		// EXPLAIN already gives text, and cannot be used as a subquery.
		sql = statement.Text
	}
	if err := result.Begin(names, func() error { return nil }); err != nil {
		return err
	}
	var row worker.Row
	if err := c.each(ctx, sql, func(cells [][]byte) error {
		row.Reset()
		for i, cell := range cells {
			add(&row, types[i], cell)
		}
		return result.Add(&row)
	}); err != nil {
		return err
	}
	return result.Flush()
}

func add(row *worker.Row, kind mapping.Type, cell []byte) {
	if cell == nil {
		row.Null()
		return
	}
	switch kind {
	case mapping.TypeTinyInt, mapping.TypeSmallInt, mapping.TypeInteger, mapping.TypeBigInt, mapping.TypeHugeInt,
		mapping.TypeBigNum, mapping.TypeDecimal,
		mapping.TypeUTinyInt, mapping.TypeUSmallInt, mapping.TypeUInteger, mapping.TypeUBigInt, mapping.TypeUHugeInt:
		row.Exact(cell)
	case mapping.TypeFloat, mapping.TypeDouble:
		f, _ := strconv.ParseFloat(strings.Replace(string(cell), "-nan", "nan", 1), 64)
		row.Real(f)
	case mapping.TypeBoolean:
		row.Boolean(string(cell) == "true")
	case mapping.TypeBlob:
		size, _ := strconv.Atoi(string(cell))
		row.Blob(size)
	default:
		row.Text(cell)
	}
}
