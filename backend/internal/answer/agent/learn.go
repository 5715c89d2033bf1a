package agent

import (
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
)

const notePrompt = "A query has answered a question about a database. Write one short sentence that will help " +
	"with other questions on it: how two tables join, what a term means, or what a status means. " +
	"Name the tables and columns. Give no figures and do not retell the answer. If nothing is " +
	"worth keeping, reply NONE."

const (
	maxNoteLength = 240
	minNoteWords  = 4
)

// Teaches reports whether an answer is sound enough to learn from.
func (a *Answer) Teaches() bool {
	final := a.FinalQuery()
	return a.Status == Answered && final != nil && final.Tree != nil && final.RowCount > 0 && !final.Empty() &&
		len(a.Warnings) == 0 && a.Metrics == nil && a.Bridge == nil && len(a.Proposals) == 0
}

// Learn asks the model for a note on an answer that Teaches. The note has no text if nothing is worth keeping.
func (a *Agent) Learn(ctx context.Context, question Question, answer *Answer) (knowledge.Entry, []Step, error) {
	r, final := newRun(a, question, func(Event) {}), answer.FinalQuery()
	if r.readsSlowly() && r.Runner.Schema.AccountsFor(r.reading) {
		// There is no term to explain, and the call would take half as long as the answer did.
		return knowledge.Entry{}, r.Answer.Steps, nil
	}
	var failed []llm.Part
	for _, outcome := range answer.Queries {
		if outcome.Error != "" && len(failed) == 0 && !r.gate.IsSmall() {
			failed = llm.Tagged(llm.Result, "\nA first try failed: "+outcome.Error)
		}
	}
	_, reply, err := r.gate.Send(ctx, r.Journal,
		Step{Label: "Taking a note", Reason: "Later questions may gain from what this one showed."}, llm.Request{
			MaxTokens: 80,
			Messages: []llm.Message{
				{
					Role:  llm.System,
					Parts: slices.Concat(llm.Tagged(llm.Words, notePrompt), known{notes: answer.Notes}.guidance()),
				},
				{Role: llm.User, Parts: slices.Concat(
					llm.Tagged(llm.Words, "Question: "+r.Text), llm.Tagged(llm.Result, "\nQuery: "+final.SQL), failed,
					llm.Tagged(llm.Words, "\nThe sentence, or NONE:"))},
			},
		}, func(string) {})
	note := knowledge.Entry{Kind: knowledge.Note, Unconfirmed: true, From: ColumnsRead(final.Tree)}
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(reply.Text, "-* \n"), "Note:"))
	if err == nil && !reply.Truncated && r.isReusable(text, final) {
		note.Text = text
	}
	return note, r.Answer.Steps, err
}

// isReusable reports whether a note is worth keeping. It is not if it names no column of the query, or if
// it retells the answer, which will go out of date.
func (r *run) isReusable(note string, final *query.Outcome) bool {
	stems := words.Stems(note)
	if len(note) > maxNoteLength || len(stems) < minNoteWords || stems[0] == "none" || withoutCode(note) != note ||
		strings.Contains(note, "?") {
		return false
	}
	// A note that speaks of the query, the question or the answer is of no use to other questions.
	if slices.ContainsFunc(stems, func(stem string) bool {
		return stem == "query" || stem == "question" || stem == "answer"
	}) {
		return false
	}
	if !wording.OnlyRepeats(note, final.Tree) || words.Ranks(note) || words.NamesDate(note) {
		return false
	}
	reading := r.Runner.Schema.Read(note)
	return slices.ContainsFunc(fieldsRead(final.Tree), func(field source.Field) bool {
		return reading.Spells(field.Column.Name)
	})
}

func fieldsRead(tree *sqltree.Tree) (fields []source.Field) {
	for _, s := range tree.Selects {
		for e := range s.All() {
			if field, stored := e.Origin(); stored && !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// ColumnsRead lists the stored columns that a query names, as a note's From does.
func ColumnsRead(tree *sqltree.Tree) (names []string) {
	for _, field := range fieldsRead(tree) {
		names = append(names, field.Table.Name+"."+field.Column.Name)
	}
	return names
}
