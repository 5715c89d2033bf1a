package history

import (
	"database/sql"
	"encoding/json"
	"errors"
)

// Board is the stored form of a board. Like a Turn, it borrows no type. Its tiles are turns, which name it in their
// Pin.
type Board struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Period is as the user wrote it, such as "last month". It is empty if each tile keeps its own dates.
	Period  string        `json:"period"`
	Filters []BoardFilter `json:"filters"`
	// Items gives the order. A tile that is not listed comes last.
	Items []Item `json:"items"`
	// Folder is where scheduled reports go. It is empty until the user has chosen one.
	Folder   string    `json:"folder,omitempty"`
	Schedule *Schedule `json:"schedule,omitempty"`
	// LastRun is the latest scheduled run, and LastData the version of the data in the latest report that one made.
	LastRun  *ScheduledRun `json:"last_run,omitempty"`
	LastData string        `json:"last_data,omitempty"`
}

// BoardFilter keeps the rows in which table.column has one of some values.
type BoardFilter struct {
	Column string   `json:"column"`
	Values []string `json:"values"`
}

// Item is a tile, a heading or a text. A tile's ID is its Run.
type Item struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	Wide bool   `json:"wide,omitempty"`
}

// Schedule says when a board's report is made, and where it is sent. The password is in the keyring.
type Schedule struct {
	Day    int    `json:"day"`
	Hour   int    `json:"hour"`
	Period string `json:"period"`
	Format string `json:"format"`
	Mail   *Mail  `json:"mail,omitempty"`
}

// Mail is a mail server, and whom to write to.
type Mail struct {
	Host       string `json:"host"`
	Port       int    `json:"port"`
	Encryption string `json:"encryption"`
	User       string `json:"user"`
	From       string `json:"from"`
	To         string `json:"to"`
}

// ScheduledRun is how a scheduled run went. At is in Unix milliseconds.
type ScheduledRun struct {
	At      int64  `json:"at"`
	Outcome string `json:"outcome"`
	Message string `json:"message"`
}

// Boards lists a database's boards, oldest first. One that cannot be read comes back with only its ID.
func (s *Store) Boards(database int64) ([]Board, error) {
	type row struct {
		id   string
		body []byte
	}
	rows, err := list(s, func(r *row) []any { return []any{&r.id, &r.body} },
		"SELECT id, body FROM boards WHERE database = ? ORDER BY position", database)
	boards := make([]Board, len(rows))
	for i, r := range rows {
		if json.Unmarshal(r.body, &boards[i]) != nil {
			boards[i] = Board{ID: r.id, Name: "A damaged board"}
		}
	}
	return boards, err
}

// AddBoard stores a new board. It leaves alone one that has the same ID.
func (s *Store) AddBoard(database int64, board Board) error {
	body, err := json.Marshal(board)
	if err != nil {
		return err
	}
	return s.exec("INSERT OR IGNORE INTO boards VALUES (NULL, ?, ?, ?)", board.ID, database, string(body))
}

// AmendBoard reads a board, lets change alter it, and writes it back, all in one transaction.
func (s *Store) AmendBoard(id string, change func(*Board)) error {
	return s.write(func(tx *sql.Tx) error {
		var body []byte
		if err := tx.QueryRow("SELECT body FROM boards WHERE id = ?", id).Scan(&body); errors.Is(err, sql.ErrNoRows) {
			return ErrGone
		} else if err != nil {
			return err
		}
		board := Board{ID: id}
		_ = json.Unmarshal(body, &board) // A damaged board starts afresh.
		change(&board)
		body, err := json.Marshal(board)
		if err == nil {
			_, err = tx.Exec("UPDATE boards SET body = ? WHERE id = ?", string(body), id)
		}
		return err
	})
}

// DeleteBoard removes a board with the given tiles.
func (s *Store) DeleteBoard(id string, tiles []string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM boards WHERE id = ?", id)
		for i := 0; err == nil && i < len(tiles); i++ {
			_, err = tx.Exec("DELETE FROM entries WHERE id = ?", tiles[i])
		}
		return err
	})
}

// BoardWithOwner returns a board, and the path of its database.
func (s *Store) BoardWithOwner(id string) (path string, board Board, err error) {
	const statement = "SELECT path, body FROM databases JOIN boards ON database = databases.id WHERE boards.id = ?"
	var body []byte
	if err = s.db.QueryRow(statement, id).Scan(&path, &body); errors.Is(err, sql.ErrNoRows) {
		return "", board, ErrGone
	} else if err != nil {
		return "", board, s.explain(err)
	}
	return path, board, json.Unmarshal(body, &board)
}
