package history

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/base/sqlitefile"
)

// markEnding ends the name of an empty file, which is left beside the store when damage is met. The next start
// sees it and mends the store. Checking for damage at every start would take as long as reading the whole file.
const markEnding = ".mend"

func isDamage(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == lib.SQLITE_NOTADB || failure.Code()&0xff == lib.SQLITE_CORRUPT)
}

// mend sets a damaged file aside, and starts a new one with the rows that can still be read.
func mend(path string) (db *sql.DB, notice string, err error) {
	aside := path + time.Now().Format(".20060102-150405.damaged")
	if err := os.Rename(path, aside); err != nil {
		return nil, "", err
	}
	_ = os.Remove(path + markEnding)
	if db, err = connect(path); err != nil {
		return nil, "", err
	}
	outcome := "none could be read from it"
	if damaged, err := sql.Open("sqlite", sqlitefile.URI(aside, "mode=ro")); err == nil {
		defer damaged.Close()
		saved := 0
		if transact(db, func(tx *sql.Tx) error {
			for _, table := range []string{"databases", "boards", "conversations", "entries", "copies"} {
				// Reading stops at the damage, so it is done from both ends.
				saved += copyRows(damaged, tx, table, "ASC") + copyRows(damaged, tx, table, "DESC")
			}
			return nil
		}) == nil && saved > 0 {
			outcome = "some may be missing now"
		}
	}
	return db, fmt.Sprintf("Your earlier conversations were in a file that is damaged, and %s. It is kept as %s.",
		outcome, aside), nil
}

// copyRows copies a table's rows until it meets damage. It skips a row that is there already, and a row whose
// conversation or database is lost.
func copyRows(from *sql.DB, to *sql.Tx, table, direction string) (copied int) {
	rows, err := from.Query("SELECT * FROM " + table + " ORDER BY rowid " + direction)
	if err != nil {
		return 0
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() && rows.Scan(targets...) == nil {
		insert := "INSERT INTO " + table + " VALUES (?" + strings.Repeat(", ?", len(values)-1) + ")"
		if _, err := to.Exec(insert, values...); err == nil {
			copied++
		}
	}
	return copied
}
