package agent

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/llm"
)

// Knowledge is what is known of a database beyond its tables.
type Knowledge struct {
	Entries []knowledge.Entry
	Cards   []knowledge.Card
}

// known is the part of Knowledge that one question is given.
type known struct {
	notes, examples []knowledge.Entry
	// rules come from the skill card that shares most words with the question. A model with tools loads
	// its own card instead.
	rules []string
}

const maxKnownExamples = 2

// recall chooses the notes and examples that the model is given, and lists them in the answer.
func (r *run) recall() {
	about := r.Text
	if len(r.Earlier) > 0 {
		about += " " + r.Earlier[len(r.Earlier)-1].Question
	}
	budget, brief := min(r.gate.Context/16, 3000), r.direct && r.gate.IsSmall()
	shareable := r.gate.Shareable(r.Knowledge.Entries)
	r.known = known{
		notes:    knowledge.Notes(shareable, about, budget, brief),
		examples: knowledge.Examples(shareable, r.Text, maxKnownExamples, budget),
	}
	r.Answer.Notes, r.Answer.Skills = append(append([]knowledge.Entry{}, r.known.notes...), r.known.examples...),
		[]string{}
	if card, found := knowledge.Pick(r.Knowledge.Cards, about); found && r.direct {
		r.Answer.Skills, r.known.rules = []string{card.Name}, card.Related(about, budget, brief)
		r.known.examples = append(knowledge.Examples(card.Examples, r.Text, maxKnownExamples, budget),
			r.known.examples...)
	}
	r.reading.Values = slices.DeleteFunc(r.reading.Values, r.known.redefines)
}

// redefines reports whether a note gives another meaning to a word that is also a stored value. For
// example, "an open loan has status 'active'" means that "open" is not the status 'open'.
func (k known) redefines(value schema.NamedValue) bool {
	has := func(text string) bool {
		return strings.Contains(" "+strings.Join(words.Stems(text), " ")+" ",
			" "+strings.Join(words.Stems(value.Phrase), " ")+" ")
	}
	keepsValue := func(text string) bool { return strings.Contains(text, value.Places[0].Literal()) }
	return slices.ContainsFunc(k.rules, func(rule string) bool {
		return has(rule) && strings.Contains(rule, "'") && !keepsValue(rule)
	}) ||
		slices.ContainsFunc(k.notes, func(note knowledge.Entry) bool {
			return note.Kind == knowledge.Term && has(note.Subject) && !keepsValue(note.Text)
		})
}

// Shareable leaves out the entries that reveal more than may be shared.
func (g Gate) Shareable(entries []knowledge.Entry) []knowledge.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry knowledge.Entry) bool { return tagOf(entry) > g.Share })
}

// tagOf says how much an entry may reveal. A description counts as schema. A user's note may quote stored
// values, and an example or a model's note may quote results.
func tagOf(entry knowledge.Entry) llm.Tag {
	switch {
	case entry.Kind == knowledge.Example, entry.Unconfirmed, len(entry.From) > 0:
		return llm.Result
	case entry.Kind == knowledge.Note:
		return llm.Sample
	}
	return llm.Schema
}

// NoteList writes entries as a list for the model to read.
func NoteList(entries []knowledge.Entry) (parts []llm.Part) {
	for _, entry := range entries {
		line := "- " + entry.String()
		if entry.Unconfirmed {
			line += " (unconfirmed)"
		}
		parts = append(parts, llm.Tagged(tagOf(entry), line+"\n")...)
	}
	return parts
}

func (k known) guidance() []llm.Part {
	parts := NoteList(k.notes)
	for _, rule := range k.rules {
		parts = append(parts, llm.Tagged(llm.Schema, "- "+rule+"\n")...)
	}
	if len(parts) == 0 {
		return nil
	}
	return append(llm.Tagged(llm.Words, "\nNotes on this database, to follow where they apply:\n"), parts...)
}

// text joins all that was recalled. A value that a query takes from this text was not invented.
func (k known) text() string {
	said := slices.Clone(k.rules)
	for _, entry := range slices.Concat(k.notes, k.examples) {
		said = append(said, entry.Subject, entry.Text)
	}
	return strings.Join(said, " ")
}

// confirmedExamples gives examples to a model with tools as remarks. Shown as exchanges, they would teach
// it to reply with SQL instead of calling a tool.
func (k known) confirmedExamples() (parts []llm.Part) {
	for _, example := range k.examples {
		parts = append(parts, llm.Tagged(
			tagOf(example), "\n(The user confirmed this query for “"+example.Subject+"”: "+example.Text+")")...)
	}
	return parts
}

func (r *run) skillList() []llm.Part {
	if len(r.Knowledge.Cards) == 0 {
		return nil
	}
	var names, lines string
	for _, card := range r.Knowledge.Cards {
		names += "- " + card.Name + "\n"
		lines += "- " + card.Name + ": " + words.Clip(card.About(), 120) + "\n"
	}
	if words.ModelTokens(lines) > r.gate.Context/16 {
		lines = names
	}
	return llm.Tagged(llm.Schema, "\nBefore you query one of these subjects, call "+skillTool+" for its rules:\n"+lines)
}

func (r *run) loadSkill(name string) []llm.Part {
	card, found := knowledge.Named(r.Knowledge.Cards, strings.TrimSuffix(name, ".md"))
	if !found {
		return append(llm.Tagged(llm.Words, "There is no such skill."), r.skillList()...)
	}
	r.Answer.Skills = append(r.Answer.Skills, card.Name)
	return llm.Tagged(llm.Schema, words.Clip(card.String(), 3*r.schemaBudget()/2))
}
