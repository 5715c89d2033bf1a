package history

import (
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Conversation is one in a list.
type Conversation struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

const maxSearchWords = 20

// Conversations lists a database's, the latest first. It keeps those whose title, questions or answers have every word of search.
func (s *Store) Conversations(database int64, search string) ([]Conversation, error) {
	statement, arguments := "SELECT id, title FROM conversations AS c WHERE database = ?", []any{database}
	wanted := strings.Fields(words.Fold(search))
	for _, word := range wanted[:min(len(wanted), maxSearchWords)] {
		statement += " AND (instr(folded_title, ?) OR EXISTS (SELECT 1 FROM entries WHERE conversation = c.id AND " +
			"instr(folded_words, ?)))"
		arguments = append(arguments, word, word)
	}
	return list(s, func(c *Conversation) []any {
		return []any{&c.ID, &c.Title}
	}, statement+" ORDER BY updated_at DESC, rowid DESC", arguments...)
}

// Rename gives a conversation another title.
func (s *Store) Rename(conversation, title string) error {
	return s.exec("UPDATE conversations SET title = ?, folded_title = ? WHERE id = ?", title,
		words.Fold(title), conversation)
}

// DeleteConversation removes it with its answers and their rows.
func (s *Store) DeleteConversation(id string) error {
	return s.exec("DELETE FROM conversations WHERE id = ?", id)
}
