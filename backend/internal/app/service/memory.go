package service

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
)

// ErrMemoryOff is the error for reading or writing notes while they are turned off.
var ErrMemoryOff = problem.New(problem.BadSetting,
	"Notes are turned off. Start without --no-memory and SQL_AGENT_MEMORY_ENABLED=false to use them.")

// Memory returns the database's notes, or ErrMemoryOff.
func (d *Database) Memory() (knowledge.Memory, error) {
	if !d.service.config.Extras().Memory {
		return knowledge.Memory{}, ErrMemoryOff
	}
	return d.place.Memory(), nil
}

// Cards reads the database's skill cards.
func (d *Database) Cards() ([]knowledge.Card, error) { return d.place.Cards() }

// CardFolder is where the user can put a new skill card.
func (d *Database) CardFolder() string { return d.place.CardFolder() }

// knowledge reads all that a screen lets a model know. It returns what it could read, even with an error.
func (d *Database) knowledge(screen knowledge.Screen) (agent.Knowledge, error) {
	var entries []knowledge.Entry
	cards, unread := d.Cards()
	if memory, err := d.Memory(); err == nil {
		if entries, err = memory.Entries(); err != nil {
			unread = err
		}
	}
	return agent.Knowledge{Entries: screen.Entries(entries), Cards: screen.Cards(cards)}, unread
}

// Learnt is what came of asking a model for a note.
type Learnt struct {
	// Note is nil if none was added.
	Note  *knowledge.Entry `json:"note" tstype:"knowledge.Entry | null,required"`
	Steps []agent.Step     `json:"steps"`
}

// Learn lets the model add a note, once a run's answer has been shown. It makes no
// call if notes are off, the answer is in doubt, or the model may not see results.
func (s *Service) Learn(
	ctx context.Context, conversation *Conversation, run string, answer *agent.Answer,
) (learnt Learnt, err error) {
	defer s.logEnd(noteRun, time.Now(), &err)
	defer applog.Recover(&err)
	learnt.Steps = []agent.Step{}
	memory, off := conversation.database.Memory()
	answered, _, kept := conversation.find(run)
	if off != nil || !kept || !answer.Teaches() || answered.Policy.Share != privacy.Results {
		return learnt, nil
	}
	asking, err := s.prepare(ctx, conversation, answered.Question)
	if err != nil || !asking.policy.Equal(answered.Policy) {
		return learnt, FitToShow(err)
	}
	asking.traced.Turn--
	ctx, endTrace := asking.trace(ctx, "note", asking.model)
	note, steps, err := asking.model.agent.Learn(ctx, asking.Question, answer)
	endTrace(&agent.Answer{Text: note.Text, Steps: steps})
	// The answer stands without a note. If the model failed, its step says why.
	if learnt.Steps = steps; err != nil || note.Text == "" {
		return learnt, nil
	}
	if note, err = memory.Add(note); err == nil {
		learnt.Note = &note
	} else if !errors.Is(err, knowledge.ErrKnown) {
		return learnt, err
	}
	return learnt, nil
}

// MarkRight keeps an answer's question and query as an example for similar questions. One that was built from
// definitions needs none, and its query would go out of date with them.
func (c *Conversation) MarkRight(given Given) error {
	memory, err := c.database.Memory()
	if err == nil && !given.IsCompiled {
		_, err = memory.Add(knowledge.Entry{Kind: knowledge.Example, Subject: given.standalone(), Text: given.SQL})
	}
	return err
}

// MarkWrong keeps a note of what was wrong with an answer, and takes the answer out of the conversation. It
// returns the question to ask in its place.
func (c *Conversation) MarkWrong(ctx context.Context, given Given, fault string) (question string, err error) {
	if fault = strings.TrimSpace(fault); fault == "" {
		return "", problem.New(problem.BadInput, "Say what was wrong, such as “leave out cancelled orders”.")
	}
	if memory, off := c.database.Memory(); off == nil {
		asked, from := c.wordingFor(ctx, given)
		note := knowledge.Entry{
			Kind: knowledge.Note, From: from,
			Text: fmt.Sprintf("For questions like “%s”: %s", words.Clip(asked, 200), fault),
		}
		if _, err := memory.Add(note); err != nil {
			return "", err
		}
		if err := forgetExample(memory, given.SQL); err != nil {
			return "", err
		}
	}
	c.forget(given.Run)
	question = fmt.Sprintf("%s (%s)", given.Question, fault)
	c.expectCorrection(question, given.SQL)
	return question, nil
}

// wordingFor returns the words in which a note quotes a question. If they are the model's, they may quote a result,
// so they come with the columns that were read. Where those cannot be told, it returns the question as typed.
func (c *Conversation) wordingFor(ctx context.Context, given Given) (asked string, from []string) {
	answered, _, kept := c.find(given.Run)
	if given.standalone() == given.Question || kept && answered.Policy.Share == privacy.Schema {
		return given.standalone(), nil
	}
	if tables, err := c.database.Schema(ctx); err == nil {
		if tree, err := tables.Parse(given.SQL); err == nil {
			from = agent.ColumnsRead(tree)
		}
	}
	if len(from) == 0 || kept && answered.Policy.Share != privacy.Results {
		return given.Question, nil
	}
	return given.Standalone, from
}

func forgetExample(memory knowledge.Memory, sql string) error {
	entries, err := memory.Entries()
	for _, entry := range entries {
		if entry.Kind == knowledge.Example && entry.Text == strings.TrimSpace(sql) {
			err = errors.Join(err, memory.Delete(entry.ID))
		}
	}
	return err
}
