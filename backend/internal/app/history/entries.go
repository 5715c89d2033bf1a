package history

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
)

// Place is where a turn goes. With no Conversation it is the database's board.
// A conversation is started by its first turn, which also gives it its Title.
type Place struct {
	Database            int64
	Conversation, Title string
}

// ErrGone is the error for a turn that is not there.
var ErrGone = problem.New(problem.BadInput, "That has been deleted, perhaps in another window.")

// index gives the id of a turn's result, if it has one, and the folded words by which a search finds it.
func (t *Turn) index() (resultID, found string) {
	if t.Answer == nil {
		return "", words.Fold(t.Question)
	}
	if t.Answer.Result != nil {
		resultID = t.Answer.Result.ID
	}
	return resultID, words.Fold(t.Question + "\n" + t.Answer.Text)
}

// Add appends a turn. Its Run becomes its id.
func (s *Store) Add(place Place, turn Turn) error {
	const startOrTouch = "INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?5) " +
		"ON CONFLICT (id) DO UPDATE SET updated_at = ?5"
	resultID, found := turn.index()
	body, err := json.Marshal(turn)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		var conversation, board any = nil, place.Database
		if place.Conversation != "" {
			conversation, board = place.Conversation, nil
			_, err := tx.Exec(startOrTouch,
				conversation, place.Database, place.Title, words.Fold(place.Title), time.Now().UnixMilli())
			if err != nil {
				return err
			}
		}
		_, err := tx.Exec("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
			turn.Run, conversation, board, resultID, found, string(body))
		return err
	})
}

// Amend reads a turn, lets change alter it, and writes it back, all in one transaction. It returns the turn as
// written. Unless rows is nil, it replaces the stored copy of the turn's result.
func (s *Store) Amend(id string, change func(*Turn), rows *result.Copy) (turn Turn, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if err := decode(tx.QueryRow("SELECT body FROM entries WHERE id = ?", id), &turn); err != nil {
			return err
		}
		change(&turn)
		resultID, found := turn.index()
		body, err := json.Marshal(turn)
		if err == nil {
			_, err = tx.Exec("UPDATE entries SET result = ?, folded_words = ?, body = ? WHERE id = ?",
				resultID, found, string(body), id)
		}
		if err == nil && rows != nil {
			columns, _ := json.Marshal(rows.Columns)
			_, err = tx.Exec("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?, coalesce(?, x''))",
				id, rows.SQL, string(columns), rows.Notice, rows.Rows)
		}
		return err
	})
	return turn, err
}

// Read returns one turn, or ErrGone.
func (s *Store) Read(id string) (turn Turn, err error) {
	err = decode(s.db.QueryRow("SELECT body FROM entries WHERE id = ?", id), &turn)
	return turn, s.explain(err)
}

func decode(row *sql.Row, turn *Turn) error {
	var body []byte
	if err := row.Scan(&body); errors.Is(err, sql.ErrNoRows) {
		return ErrGone
	} else if err != nil {
		return err
	}
	return json.Unmarshal(body, turn)
}

// Turns returns all those in a place, oldest first. A turn that cannot be read comes back with no answer, and
// perhaps with no Run, so that the others still open.
func (s *Store) Turns(place Place) ([]Turn, error) {
	statement, owner := "SELECT body FROM entries WHERE conversation = ? ORDER BY position", any(place.Conversation)
	if place.Conversation == "" {
		statement, owner = "SELECT body FROM entries WHERE board = ? ORDER BY position", place.Database
	}
	bodies, err := list(s, func(body *[]byte) []any { return []any{body} }, statement, owner)
	turns := make([]Turn, len(bodies))
	for i, body := range bodies {
		if json.Unmarshal(body, &turns[i]) != nil {
			turns[i].Question, turns[i].Answer = cmp.Or(turns[i].Question, "A damaged entry"), nil
		}
	}
	return turns, err
}

// Delete removes a turn with the copy of its result.
func (s *Store) Delete(id string) error { return s.exec("DELETE FROM entries WHERE id = ?", id) }

// Owner returns the id of the turn that has a result.
func (s *Store) Owner(resultID string) (id string, err error) {
	err = s.db.QueryRow("SELECT id FROM entries WHERE result = ?", resultID).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return "", result.ErrGone
	}
	return id, s.explain(err)
}

// Copy returns the rows that were kept of a result.
func (s *Store) Copy(resultID string) (rows result.Copy, err error) {
	const statement = "SELECT sql, columns, notice, rows FROM copies JOIN entries ON entry = id WHERE result = ?"
	var columns []byte
	err = s.db.QueryRow(statement, resultID).Scan(&rows.SQL, &columns, &rows.Notice, &rows.Rows)
	if errors.Is(err, sql.ErrNoRows) {
		return rows, result.ErrGone
	} else if err != nil {
		return rows, s.explain(err)
	}
	return rows, json.Unmarshal(columns, &rows.Columns)
}
