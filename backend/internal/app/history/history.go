// Package history is what the window remembers: databases, conversations and boards,
// in one SQLite file that several copies of the app may share.
package history

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sqlitefile"
)

// migrations take the file from each version to the next. A released one never changes.
var migrations = []string{`
CREATE TABLE databases (
	id INTEGER PRIMARY KEY,
	path TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	folder TEXT NOT NULL,
	shape TEXT NOT NULL,
	stamp TEXT NOT NULL,
	opened_at INTEGER NOT NULL,
	is_open INTEGER NOT NULL,
	offer INTEGER NOT NULL
);
CREATE TABLE conversations (
	id TEXT PRIMARY KEY,
	database INTEGER NOT NULL REFERENCES databases,
	title TEXT NOT NULL,
	folded_title TEXT NOT NULL,
	updated_at INTEGER NOT NULL
);
CREATE INDEX conversations_by_database ON conversations (database, updated_at);
CREATE TABLE entries (
	position INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE,
	conversation TEXT REFERENCES conversations ON DELETE CASCADE,
	board INTEGER REFERENCES databases,
	result TEXT NOT NULL,
	folded_words TEXT NOT NULL,
	body TEXT NOT NULL
);
CREATE INDEX entries_by_conversation ON entries (conversation);
CREATE INDEX entries_by_board ON entries (board);
CREATE INDEX entries_by_result ON entries (result);
CREATE TABLE copies (
	entry TEXT PRIMARY KEY REFERENCES entries (id) ON DELETE CASCADE,
	sql TEXT NOT NULL,
	columns TEXT NOT NULL,
	notice TEXT NOT NULL,
	rows BLOB NOT NULL
);`, `
CREATE TABLE boards (
	position INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE,
	database INTEGER NOT NULL REFERENCES databases,
	body TEXT NOT NULL
);`}

// Store is safe for concurrent use. Each change is on disk when its call returns.
type Store struct {
	// Notice says why earlier conversations are missing or new ones will not be kept. It is usually empty.
	Notice string
	db     *sql.DB
	path   string
}

var errNewer = errors.New("it comes from a newer version of this app")

// Open always gives a store that works. A damaged file is set aside, and one that cannot be used is left alone.
func Open(path string) *Store {
	db, err := connect(path)
	var notice string
	_, noMark := os.Stat(path + markEnding)
	if isDamage(err) || err == nil && noMark == nil && db.Close() == nil {
		db, notice, err = mend(path)
	}
	if err != nil {
		notice = fmt.Sprintf("Conversations cannot be kept in %s (%v), so they last only until the app closes.",
			path, err)
		db, _ = connect(inMemory)
	}
	return &Store{notice, db, path}
}

const inMemory = ":memory:"

func connect(path string) (*sql.DB, error) {
	const options = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"
	address := inMemory + "?" + options
	if path != inMemory {
		address = sqlitefile.URI(path, options)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		// The file is made here, because SQLite would make one that all users can read.
		if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = file.Close()
		}
	}
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := transact(db, migrate); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// migrate runs under the write lock, so that two copies of the app that start together take turns.
func migrate(tx *sql.Tx) error {
	var version int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	if version < 0 || version > len(migrations) {
		return errNewer
	}
	for i, script := range migrations[version:] {
		if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", script, version+i+1)); err != nil {
			return err
		}
	}
	_, err := tx.Exec("SELECT 1 FROM databases LIMIT 1")
	return err
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	// The store has one connection, which a panic in the work must not leave inside a transaction.
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (s *Store) write(work func(*sql.Tx) error) error { return s.explain(transact(s.db, work)) }

func (s *Store) exec(statement string, arguments ...any) error {
	_, err := s.db.Exec(statement, arguments...)
	return s.explain(err)
}

// list scans each row into the fields that into names.
func list[T any](s *Store, into func(*T) []any, statement string, arguments ...any) ([]T, error) {
	rows, err := s.db.Query(statement, arguments...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(into(&item)...); err != nil {
			return nil, s.explain(err)
		}
		all = append(all, item)
	}
	return all, s.explain(rows.Err())
}

// explain words SQLite's errors for the user. It also marks a damaged file, to be mended at the next start.
func (s *Store) explain(err error) error {
	if isDamage(err) {
		_ = os.WriteFile(s.path+markEnding, nil, 0o600)
		return problem.New(problem.Internal,
			"The app’s file of conversations is damaged. Start the app again, and it will save what it can.")
	}
	if _, ok := errors.AsType[*sqlite.Error](err); ok {
		return problem.New(problem.Internal,
			"The app’s file of conversations could not be used (%v). "+
				"Check that the disk has room, and start the app again.", err)
	}
	return err
}
