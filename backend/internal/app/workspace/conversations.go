package workspace

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
)

const (
	maxTitleLength = 200
	// A stored copy of a result has at most these rows and bytes.
	maxCopiedRows  = 10_000
	maxCopiedBytes = 4 << 20
)

// Turn is a question with its answer, as it is stored: in a conversation, or on a board.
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
	Answer     *Answer            `json:"answer"`
	Verdict    string             `json:"verdict,omitempty"`
	Check      *agent.DoubleCheck `json:"check,omitempty"`
	LaterSteps []agent.Step       `json:"later_steps,omitempty"`
	Recap      *service.Recap     `json:"recap,omitempty"`
	Pin        *Pin               `json:"pin,omitempty"`
}

// Index makes a Turn a history.Entry.
func (t *Turn) Index() (id, result, found string) {
	if t.Answer == nil {
		return t.Run, "", t.Question
	}
	if t.Answer.Result != nil {
		result = t.Answer.Result.ID
	}
	return t.Run, result, t.Question + "\n" + t.Answer.Text
}

func titleOf(text string) string {
	return words.Clip(strings.Join(strings.Fields(text), " "), maxTitleLength)
}

func (d *database) place(conversation string) history.Place {
	return history.Place{Database: d.record.ID, Conversation: conversation}
}

// store gives a stored turn its answer, with a copy of the result, and calls change for anything else.
func (w *Workspace) store(id string, turn *Turn, answer *agent.Answer, view *Answer, change func()) error {
	stored := *view
	var rows *result.Copy
	if view.Result != nil {
		taken, err := answer.FinalQuery().Result.Copy(maxCopiedRows, maxCopiedBytes)
		if err != nil {
			return err
		}
		rows, stored.Result = &taken, new(*view.Result)
		stored.Result.Preview = Page{
			view.Result.Preview.Rows[:min(len(view.Result.Preview.Rows), taken.Count)], taken.Count, true, taken.Notice,
		}
	}
	return w.history.Amend(id, turn, func() { change(); turn.Answer = &stored }, rows)
}

// amend is for what a turn can do without, so a failure is let pass.
func (w *Workspace) amend(run string, change func(*Turn)) {
	var turn Turn
	_ = w.history.Amend(run, &turn, func() { change(&turn) }, nil)
}

// turns gives an entry that cannot be read as one that failed, so that the others still open.
func (w *Workspace) turns(place history.Place) ([]Turn, error) {
	bodies, err := w.history.Entries(place)
	turns := make([]Turn, len(bodies))
	for i, body := range bodies {
		if json.Unmarshal(body, &turns[i]) != nil {
			turns[i].Question, turns[i].Answer = cmp.Or(turns[i].Question, "A damaged entry"), nil
		}
	}
	return turns, err
}

// conversation takes a stored one up where it ended.
func (w *Workspace) conversation(d *database, id string) *service.Conversation {
	w.mu.Lock()
	known := d.conversations[id]
	w.mu.Unlock()
	if known != nil {
		return known
	}
	turns, _ := w.turns(d.place(id)) // storing the next turn reports a failure
	var earlier []service.Recap
	for _, turn := range turns {
		if turn.Recap != nil {
			earlier = append(earlier, *turn.Recap)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	d.conversations[id] = cmp.Or(d.conversations[id], d.NewConversation(earlier...))
	return d.conversations[id]
}

// Conversations lists those of a database that have every word of search.
func (w *Workspace) Conversations(id, search string) ([]history.Conversation, error) {
	d, err := w.database(id)
	if err != nil {
		return nil, err
	}
	return w.history.Conversations(d.record.ID, search)
}

// Turns reads a conversation. A goal comes before the questions that were asked for it.
func (w *Workspace) Turns(conversation string) ([]Turn, error) {
	turns, err := w.turns(history.Place{Conversation: conversation})
	return slices.DeleteFunc(turns, func(turn Turn) bool { return turn.Run == "" }), err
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
