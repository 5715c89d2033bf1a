package sample

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // registers the driver

	"sqlqueryagent/backend/internal/base/sqlitefile"
)

// table is the rows of one table, with their columns in the order of its schema.
type table struct {
	name string
	rows []row
}

type row []any

// rowsPerInsert balances the cost of a statement against that of binding its
// arguments, which grows faster than their number.
const rowsPerInsert = 25

// store writes tables into a new database file.
func store(ctx context.Context, path, schema string, tables []table) (err error) {
	db, err := sql.Open("sqlite", sqlitefile.URI(path))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()

	if _, err := tx.ExecContext(ctx, schema); err != nil {
		return fmt.Errorf("create tables: %w", err)
	}
	for _, table := range tables {
		if err := insert(ctx, tx, table.name, table.rows); err != nil {
			return fmt.Errorf("fill %s: %w", table.name, err)
		}
	}
	return tx.Commit()
}

func insert(ctx context.Context, tx *sql.Tx, table string, rows []row) error {
	for batch := range slices.Chunk(rows, rowsPerInsert) {
		tuple := "(" + repeatWithCommas("?", len(batch[0])) + ")"
		statement := "INSERT INTO " + table + " VALUES " + repeatWithCommas(tuple, len(batch))
		if _, err := tx.ExecContext(ctx, statement, slices.Concat(batch...)...); err != nil {
			return err
		}
	}
	return nil
}

func repeatWithCommas(text string, count int) string {
	return text + strings.Repeat(","+text, count-1)
}
