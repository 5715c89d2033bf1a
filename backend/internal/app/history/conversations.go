package history

import (
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Conversation is a conversation as a list shows it.
type Conversation struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

const maxSearchWords = 20

// Conversations lists a database's conversations, the latest first. It keeps only those that have every word of
// search in their title, questions or answers.
func (s *Store) Conversations(database int64, search string) ([]Conversation, error) {
	statement, arguments := "SELECT id, title FROM conversations AS c WHERE database = ?", []any{database}
	wanted := strings.Fields(words.Fold(search))
	for _, word := range wanted[:min(len(wanted), maxSearchWords)] {
		statement += " AND (instr(folded_title, ?) OR EXISTS (SELECT 1 FROM entries WHERE conversation = c.id AND " +
			"instr(folded_words, ?)))"
		arguments = append(arguments, word, word)
	}
	fields := func(c *Conversation) []any { return []any{&c.ID, &c.Title} }
	return list(s, fields, statement+" ORDER BY updated_at DESC, rowid DESC", arguments...)
}

// Rename gives a conversation another title.
func (s *Store) Rename(conversation, title string) error {
	return s.exec("UPDATE conversations SET title = ?, folded_title = ? WHERE id = ?",
		title, words.Fold(title), conversation)
}

// DeleteConversation removes a conversation with its answers and their rows.
func (s *Store) DeleteConversation(id string) error {
	return s.exec("DELETE FROM conversations WHERE id = ?", id)
}
