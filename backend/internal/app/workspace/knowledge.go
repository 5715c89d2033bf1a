package workspace

import (
	"context"
	"errors"
	"slices"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
)

// Notes is what is known of a database.
type Notes struct {
	// File is empty, and Notice says why, when notes are turned off.
	File    string            `json:"file"`
	Notice  string            `json:"notice"`
	Entries []knowledge.Entry `json:"entries"`
	Cards   []Card            `json:"cards"`
	// CardFolder is where a new card can be put.
	CardFolder string           `json:"card_folder"`
	HeldBack   service.HeldBack `json:"held_back"`
	// Replaced is the entry on the same subject whose place a new one has just taken, if there was one.
	Replaced *knowledge.Entry `json:"replaced,omitempty"`
}

// Card is a skill card.
type Card struct {
	Name  string `json:"name"`
	About string `json:"about"`
	Text  string `json:"text"`
}

// Notes reads a database's notes and skill cards.
func (w *Workspace) Notes(id string) (*Notes, error) {
	return w.changeNotes(id, func(knowledge.Memory) error { return nil })
}

// SaveNote adds an entry that has no id. It rewords and confirms an entry that has one.
func (w *Workspace) SaveNote(id string, entry knowledge.Entry) (*Notes, error) {
	var before []knowledge.Entry
	notes, err := w.changeNotes(id, func(memory knowledge.Memory) (err error) {
		if entry.Unconfirmed = false; entry.ID != "" {
			return memory.Replace(entry)
		}
		if before, err = memory.Entries(); err == nil {
			_, err = memory.Add(entry)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, old := range before {
		if !slices.ContainsFunc(notes.Entries, func(kept knowledge.Entry) bool { return kept.ID == old.ID }) {
			notes.Replaced = &old
		}
	}
	return notes, nil
}

// DeleteNote removes an entry.
func (w *Workspace) DeleteNote(id, entry string) (*Notes, error) {
	return w.changeNotes(id, func(memory knowledge.Memory) error { return memory.Delete(entry) })
}

func (w *Workspace) changeNotes(id string, change func(knowledge.Memory) error) (*Notes, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	notes := &Notes{Entries: []knowledge.Entry{}, Cards: []Card{}, CardFolder: d.CardFolder()}
	cards, err := d.Cards()
	if err != nil {
		notes.Notice = err.Error()
	}
	for _, card := range cards {
		notes.Cards = append(notes.Cards, Card{card.Name, card.About(), card.String()})
	}
	memory, err := d.Memory()
	if errors.Is(err, service.ErrMemoryOff) {
		notes.Notice, notes.HeldBack = err.Error(), d.HeldBack(d.ctx, nil, cards)
		return notes, nil
	}
	if err := change(memory); err != nil {
		return nil, err
	}
	notes.File = memory.Path
	notes.Entries, err = memory.Entries()
	notes.HeldBack = d.HeldBack(d.ctx, notes.Entries, cards)
	return notes, err
}

// Learn lets the model add a note on the answer of a run, once. A new question stops it.
func (w *Workspace) Learn(request Request, answered string) (service.Learnt, error) {
	return await(w, request.Job, func(ctx context.Context, r *run) (service.Learnt, error) {
		w.mu.Lock()
		answer := r.database.teaching[answered]
		delete(r.database.teaching, answered)
		r.optional = true
		w.mu.Unlock()
		if answer == nil {
			return service.Learnt{Steps: []agent.Step{}}, nil
		}
		learnt, err := w.service.Learn(ctx, w.conversation(r.database, request.Conversation), answered, answer)
		if len(learnt.Steps) > 0 {
			w.amend(answered, func(turn *history.Turn) {
				turn.LaterSteps = append(turn.LaterSteps, each(learnt.Steps, storedStep)...)
			})
		}
		return learnt, err
	})
}

// MarkRight keeps an answer as an example.
func (w *Workspace) MarkRight(request Request, given service.Given) error {
	d, err := w.database(request.Database)
	if err == nil {
		err = w.conversation(d, request.Conversation).MarkRight(w.completed(given))
	}
	if err == nil {
		w.amend(given.Run, func(turn *history.Turn) { turn.Verdict = string(Right) })
	}
	return err
}

// MarkWrong remembers what was wrong with an answer, and returns the question to ask in its place.
func (w *Workspace) MarkWrong(request Request, given service.Given, fault string) (string, error) {
	d, err := w.database(request.Database)
	if err != nil {
		return "", err
	}
	question, err := w.conversation(d, request.Conversation).MarkWrong(d.ctx, w.completed(given), fault)
	if err == nil {
		w.amend(given.Run, func(turn *history.Turn) { turn.Verdict, turn.Recap = string(Wrong), nil })
	}
	return question, err
}
