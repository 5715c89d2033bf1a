package server

import (
	"database/sql"

	"sqlqueryagent/backend/internal/source"
)

// Send passes rows to a sink, and leaves them for the caller to close. valueOf converts each cell that is not NULL, and
// explain converts any error from reading the rows. The sink's errors are returned as they are.
func Send(
	rows *sql.Rows, sink source.Sink, valueOf func(*sql.ColumnType, any) source.Value, explain func(error) error,
) error {
	// An engine may find a fault only when it is asked for the first row.
	names, _ := rows.Columns()
	types, err := rows.ColumnTypes()
	more := err == nil && rows.Next()
	if !more && rows.Err() != nil {
		return explain(rows.Err())
	}
	if err != nil {
		return explain(err)
	}
	cells, targets := make([]any, len(types)), make([]any, len(types))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for err = sink.Begin(names); more && err == nil; more = err == nil && rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return explain(err)
		}
		row := make([]source.Value, len(cells))
		for i, cell := range cells {
			if cell != nil {
				row[i] = valueOf(types[i], cell)
			}
		}
		err = sink.Row(row)
	}
	if err == nil && rows.Err() != nil {
		return explain(rows.Err())
	}
	return err
}
