package workspace

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

const (
	maxTitleLength = 200
	// A stored copy of a result has at most these rows and bytes.
	maxCopiedRows  = 10_000
	maxCopiedBytes = 4 << 20
)

// Turn is a stored question with its answer, as the page is told of it: in a conversation, or on a board.
type Turn struct {
	Run string `json:"run"`
	// Parent is the run of the goal for which the question was asked, or empty.
	Parent   string `json:"parent"`
	Question string `json:"question"`
	SQL      string `json:"sql"`
	IsGoal   bool   `json:"is_goal"`
	// AskedAt is in Unix milliseconds.
	AskedAt int64 `json:"asked_at"`
	// Answer is nil for a run that never ended, and for a tile that has yet to be refreshed.
	Answer     *Answer            `json:"answer" tstype:"Answer | null,required"`
	Verdict    Verdict            `json:"verdict,omitempty"`
	Check      *agent.DoubleCheck `json:"check,omitempty"`
	LaterSteps []agent.Step       `json:"later_steps,omitempty"`
	Recap      *service.Recap     `json:"recap,omitempty"`
	Pin        *Pin               `json:"pin,omitempty"`
	// Corrects is the run of the wrong answer for which the question was asked again, or empty.
	Corrects   string             `json:"corrects,omitempty"`
	Metrics    *metrics.Request   `json:"metrics,omitempty"`
	Pairing    *reconcile.Pairing `json:"pairing,omitempty"`
	IncludeAll bool               `json:"include_all,omitempty"`
}

// Verdict is what the user said of an answer.
type Verdict string

// The verdicts.
const (
	Right Verdict = "right"
	Wrong Verdict = "wrong"
)

func titleOf(text string) string {
	return words.Clip(strings.Join(strings.Fields(text), " "), maxTitleLength)
}

func (d *database) place(conversation string) history.Place {
	return history.Place{Database: d.record.ID, Conversation: conversation}
}

// store gives a stored turn its answer, with a copy of the result. It calls change for anything else that is to
// be written with them, and returns the turn as written.
func (w *Workspace) store(
	id string, answer *agent.Answer, view *Answer, change func(*history.Turn),
) (history.Turn, error) {
	stored := storedAnswer(*view)
	var rows *result.Copy
	if stored.Result != nil {
		taken, err := answer.FinalQuery().Result.Copy(maxCopiedRows, maxCopiedBytes)
		if err != nil {
			return history.Turn{}, err
		}
		rows = &taken
		first := stored.Result.Preview.Rows
		stored.Result.Preview = history.Page{
			Rows: first[:min(len(first), taken.Count)], Total: taken.Count, Complete: true, Notice: taken.Notice,
		}
	}
	return w.history.Amend(id, func(turn *history.Turn) {
		change(turn)
		turn.Answer = &stored
	}, rows)
}

// amend changes a stored turn. It is for details that the turn can do without, so it ignores a failure.
func (w *Workspace) amend(run string, change func(*history.Turn)) {
	_, _ = w.history.Amend(run, change, nil)
}

// completed adds what the page does not send of an answer. It reads the stored turn, because a conversation in
// memory keeps only its last few.
func (w *Workspace) completed(given service.Given) service.Given {
	if turn, err := w.history.Read(given.Run); err == nil && turn.Answer != nil {
		given.Standalone, given.IncludesAll = turn.Intent.Standalone, turn.Answer.IncludesAll
		given.IsCompiled = turn.Answer.Metrics != nil || turn.Answer.Bridge != "" || turn.Answer.HasParts
	}
	return given
}

// conversation returns the conversation with an id. One that was stored is taken up where it ended.
func (w *Workspace) conversation(d *database, id string) *service.Conversation {
	w.mu.Lock()
	known := d.conversations[id]
	w.mu.Unlock()
	if known != nil {
		return known
	}
	// If the store cannot be read, the user is told when the next turn cannot be saved.
	turns, _ := w.history.Turns(d.place(id))
	w.mu.Lock()
	defer w.mu.Unlock()
	d.conversations[id] = cmp.Or(d.conversations[id], d.NewConversation(recapsOf(turns)...))
	return d.conversations[id]
}

// conversationAt returns a conversation as it stood when a run had been answered. A run that corrects another
// stands in that one's place. With no run, or one that is not stored, it returns the conversation as it is now.
func (w *Workspace) conversationAt(d *database, id, run string) *service.Conversation {
	whole := w.conversation(d, id)
	if run == "" {
		return whole
	}
	turns, _ := w.history.Turns(d.place(id))
	var own []history.Turn
	for at, turn := range slices.Backward(turns) {
		if run != "" && turn.Run == run {
			own, turns, run = append(own, turn), turns[:at], turn.Corrects
		}
	}
	if len(own) == 0 {
		return whole
	}
	return whole.Branch(recapsOf(append(turns, own[0]))...)
}

func recapsOf(turns []history.Turn) (recaps []service.Recap) {
	for _, turn := range turns {
		if turn.Recap != nil {
			recaps = append(recaps, restoredRecap(*turn.Recap))
		}
	}
	return recaps
}

// Conversations lists the conversations of a database that have every word of search.
func (w *Workspace) Conversations(id, search string) ([]history.Conversation, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	return w.history.Conversations(d.record.ID, search)
}

// Turns reads a conversation. A goal comes before the questions that were asked for it.
func (w *Workspace) Turns(conversation string) ([]Turn, error) {
	turns, err := w.history.Turns(history.Place{Conversation: conversation})
	turns = slices.DeleteFunc(turns, func(turn history.Turn) bool { return turn.Run == "" })
	return each(turns, restoredTurn), err
}

// RenameConversation gives a conversation another title.
func (w *Workspace) RenameConversation(conversation, title string) error {
	if title = titleOf(title); title == "" {
		return errNoTitle
	}
	return w.history.Rename(conversation, title)
}

var errNoTitle = problem.New(problem.BadInput, "The name is empty. Type one.")

// DeleteConversation removes a conversation for good.
func (w *Workspace) DeleteConversation(conversation string) error {
	return w.history.DeleteConversation(conversation)
}
