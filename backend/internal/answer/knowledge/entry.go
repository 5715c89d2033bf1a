// Package knowledge holds what is known of a database beyond its tables, in Markdown
// files that people may edit: notes, descriptions, confirmed answers and skill cards.
package knowledge

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
)

// Kind is the sort of an entry.
type Kind string

// The kinds.
const (
	Note Kind = "note"
	// A Description's Subject is a table, or table.column.
	Description Kind = "description"
	// A Term's Subject is a business term.
	Term Kind = "term"
	// An Example's Subject is a question, and its Text is the SQL.
	Example Kind = "example"
)

// Entry is one thing that is known. Scripts depend on its JSON.
type Entry struct {
	// ID changes when the entry's words do.
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	// Unconfirmed marks a model's note that the user has yet to accept.
	Unconfirmed bool `json:"unconfirmed"`
	// From is the columns that were read on the way to a model's note. It is empty for the user's own.
	From []string `json:"-"`
}

const (
	maxTextLength = 2000
	maxSQLLength  = 20_000
)

// String is the entry on one line, or an example's question.
func (e Entry) String() string {
	switch {
	case e.Kind == Example:
		return e.Subject
	case e.Subject != "":
		return e.Subject + ": " + e.Text
	}
	return e.Text
}

func (e Entry) identified() Entry {
	e.ID = fmt.Sprintf("%.8x", sha256.Sum256([]byte(string(e.Kind)+"\n"+e.Subject+"\n"+e.Text)))
	return e
}

var commentMarks = strings.NewReplacer("<!--", "<!- -", "-->", "- ->")

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// tidied returns the entry as it will read back from a file, or says why it cannot be stored.
func (e Entry) tidied() (Entry, error) {
	limit := maxSQLLength
	e.Subject = oneLine(e.Subject)
	e.Text = strings.TrimSpace(strings.ReplaceAll(e.Text, "\r", ""))
	if e.Kind != Example {
		limit = maxTextLength
		subject := strings.Trim(oneLine(strings.ReplaceAll(e.Subject, "*", "")), "`: ")
		e.Subject, e.Text = commentMarks.Replace(subject), commentMarks.Replace(oneLine(e.Text))
	}
	if e.Kind == Note {
		e.Subject = ""
	}
	switch {
	case headings[e.Kind] == "":
		return e, problem.New(problem.BadInput, "There is no kind of note called %q.", e.Kind)
	case e.Text == "" || e.Subject == "" && e.Kind != Note:
		return e, problem.New(problem.BadInput, "The note is empty. Fill in each field.")
	case utf8.RuneCountInString(e.Subject+e.Text) > limit:
		return e, problem.New(problem.BadInput,
			"The note is longer than %s characters. Shorten it, or split it in two.", words.Number(limit))
	case !e.readsBack():
		return e, problem.New(problem.BadInput,
			"The note holds only marks, or characters that the notes file cannot keep. Write it in plain words.")
	}
	return e.identified(), nil
}

func (e Entry) readsBack() bool {
	content := parse(nil).with(e)
	return !slices.Contains(content, 0) && parse(content).holds(e)
}

// telling returns the sorted stems of the words that say what a text is about.
func telling(text string) []string {
	stems := slices.DeleteFunc(words.Stems(text), words.IsFiller)
	slices.Sort(stems)
	return slices.Compact(stems)
}

// shared counts the words of a that are in b, which is sorted.
func shared(a, b []string) (count int) {
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			count++
		}
	}
	return count
}

// repeats reports whether e says what other does. A model's note counts as a repeat if other has four fifths
// of its words.
func (e Entry) repeats(other Entry) bool {
	if e.Unconfirmed {
		said := telling(e.Text)
		return other.Kind != Example && 5*shared(said, telling(other.String())) >= 4*len(said)
	}
	return e.Kind == other.Kind && strings.EqualFold(e.Subject, other.Subject) &&
		(e.Kind != Note || strings.EqualFold(e.Text, other.Text))
}
