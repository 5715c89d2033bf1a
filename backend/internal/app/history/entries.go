package history

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
)

// Entry is a turn of a conversation or a tile of a board. It is stored as JSON, so its fields' names must last.
type Entry interface {
	// Index gives its id, the id of its result if it has one, and the words by which it is found.
	Index() (id, result, words string)
}

// Place is where an entry goes: in a conversation, which its first entry starts, or else on the database's board.
type Place struct {
	Database            int64
	Conversation, Title string
}

// ErrGone is the error for an entry that is not there.
var ErrGone = problem.New(problem.BadInput, "That has been deleted, perhaps in another window.")

// Add appends an entry.
func (s *Store) Add(place Place, entry Entry) error {
	id, resultID, found := entry.Index()
	body, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		var conversation, board any = nil, place.Database
		if place.Conversation != "" {
			conversation, board = place.Conversation, nil
			if _, err := tx.Exec(
				"INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id) DO UPDATE SET updated_at = ?5",
				conversation, place.Database, place.Title, words.Fold(place.Title),
				time.Now().UnixMilli()); err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)", id, conversation, board, resultID,
			words.Fold(found), string(body))
		return err
	})
}

// Amend reads an entry into entry, calls change, and writes it back, all in one step. Unless rows is nil, it becomes the copy of its result.
func (s *Store) Amend(id string, entry Entry, change func(), rows *result.Copy) error {
	return s.write(func(tx *sql.Tx) error {
		if err := decode(tx.QueryRow("SELECT body FROM entries WHERE id = ?", id), entry); err != nil {
			return err
		}
		change()
		_, resultID, found := entry.Index()
		body, err := json.Marshal(entry)
		if err == nil {
			_, err = tx.Exec("UPDATE entries SET result = ?, folded_words = ?, body = ? WHERE id = ?", resultID,
				words.Fold(found), string(body), id)
		}
		if err == nil && rows != nil {
			columns, _ := json.Marshal(rows.Columns)
			_, err = tx.Exec("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, coalesce(?, x''))", id, rows.SQL,
				string(columns), rows.Notice, rows.Rows)
		}
		return err
	})
}

// Read fills in one entry.
func (s *Store) Read(id string, entry Entry) error {
	return s.explain(decode(s.db.QueryRow("SELECT body FROM entries WHERE id = ?", id), entry))
}

func decode(row *sql.Row, entry Entry) error {
	var body []byte
	if err := row.Scan(&body); errors.Is(err, sql.ErrNoRows) {
		return ErrGone
	} else if err != nil {
		return err
	}
	return json.Unmarshal(body, entry)
}

// Entries returns the JSON of all those in a place, oldest first.
func (s *Store) Entries(place Place) ([][]byte, error) {
	into := func(body *[]byte) []any { return []any{body} }
	if place.Conversation == "" {
		return list(s, into, "SELECT body FROM entries WHERE board = ? ORDER BY position", place.Database)
	}
	return list(s, into, "SELECT body FROM entries WHERE conversation = ? ORDER BY position", place.Conversation)
}

// Delete removes an entry with the copy of its result.
func (s *Store) Delete(id string) error { return s.exec("DELETE FROM entries WHERE id = ?", id) }

// Owner returns the id of the entry that has a result.
func (s *Store) Owner(resultID string) (id string, err error) {
	if err = s.db.QueryRow("SELECT id FROM entries WHERE result = ?", resultID).Scan(&id); errors.Is(err,
		sql.ErrNoRows) {
		return "", result.ErrGone
	}
	return id, s.explain(err)
}

// Copy returns what is kept of a result.
func (s *Store) Copy(resultID string) (rows result.Copy, err error) {
	var columns []byte
	err = s.db.QueryRow("SELECT sql, columns, notice, rows FROM copies JOIN entries ON entry = id WHERE result = ?",
		resultID).
		Scan(&rows.SQL, &columns, &rows.Notice, &rows.Rows)
	if errors.Is(err, sql.ErrNoRows) {
		return rows, result.ErrGone
	} else if err != nil {
		return rows, s.explain(err)
	}
	return rows, json.Unmarshal(columns, &rows.Columns)
}
