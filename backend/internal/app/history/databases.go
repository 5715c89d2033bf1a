package history

import (
	"database/sql"
	"time"
)

// Database is a file that has been opened.
type Database struct {
	ID         int64
	Path, Name string
	// Folder is where the app keeps this database's notes and privacy choices.
	Folder string
	// Shape stands for the names of its tables and columns, and Stamp for its size and time.
	Shape, Stamp string
	// OpenedAt is in Unix milliseconds, or zero for one that is not to be listed.
	OpenedAt int64
	IsOpen   bool
	// Offer is an earlier database whose notes and board the user has yet to take or decline, or zero.
	Offer int64
}

// Databases lists every database, the last opened first.
func (s *Store) Databases() ([]Database, error) {
	const statement = `SELECT id, path, name, folder, shape, stamp, opened_at, is_open, offer FROM databases
		ORDER BY opened_at DESC, id DESC`
	return list(s, func(d *Database) []any {
		return []any{&d.ID, &d.Path, &d.Name, &d.Folder, &d.Shape, &d.Stamp, &d.OpenedAt, &d.IsOpen, &d.Offer}
	}, statement)
}

// Opened records a database by its path, and fills in its ID. If the ID is already set, that database has moved
// to this path.
func (s *Store) Opened(d *Database) error {
	return s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec("UPDATE OR IGNORE databases SET path = ? WHERE id = ?", d.Path, d.ID); err != nil {
			return err
		}
		return tx.QueryRow(`INSERT INTO databases (path, name, folder, shape, stamp, opened_at, is_open, offer)
			VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1, ?7)
			ON CONFLICT (path) DO UPDATE SET name = ?2, folder = ?3, shape = ?4, stamp = ?5, opened_at = ?6, is_open = 1
			RETURNING id, offer`,
			d.Path, d.Name, d.Folder, d.Shape, d.Stamp, time.Now().UnixMilli(), d.Offer).Scan(&d.ID, &d.Offer)
	})
}

// Closed records that a database is not to be opened at the next start.
func (s *Store) Closed(id int64) error {
	return s.exec("UPDATE databases SET is_open = 0 WHERE id = ?", id)
}

// Unlist takes a file off the recent ones. Its conversations stay, for when it is opened again.
func (s *Store) Unlist(path string) error {
	return s.exec("UPDATE databases SET is_open = 0, opened_at = 0 WHERE path = ?", path)
}

// SettleOffer ends a database's offer. Unless takeFrom is zero, the database takes over that one's conversations.
func (s *Store) SettleOffer(id, takeFrom int64) error {
	return s.exec(`UPDATE conversations SET database = ?1 WHERE database = ?2;
		UPDATE databases SET offer = 0 WHERE id = ?1`, id, takeFrom)
}
