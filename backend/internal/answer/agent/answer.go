package agent

import (
	"context"
	"errors"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Status is how a question ended.
type Status string

// The statuses.
const (
	Answered           Status = "answered"
	NeedsClarification Status = "needs_clarification"
	CannotAnswer       Status = "cannot_answer"
	Failed             Status = "failed"
)

// Answer is the outcome of a question. Scripts depend on its JSON.
type Answer struct {
	Status Status `json:"status"`
	Text   string `json:"answer"`
	Intent Intent `json:"intent"`
	// Queries holds each query that the model tried, and Final the index of the one the answer rests on.
	Queries  []*query.Outcome `json:"queries"`
	Final    *int             `json:"final"`
	Warnings []query.Warning  `json:"warnings"`
	// Caveats say what a total includes or a ranking hides.
	Caveats []string `json:"caveats"`
	// Figures traces each number in Text, and Explanation says in plain words what the final query does.
	Figures     []wording.Figure `json:"figures"`
	Explanation []string         `json:"explanation"`
	// Choices are the readings that the user can pick from when the question needs clarification.
	Choices []string `json:"choices"`
	// Notes and Skills are the entries of memory and the cards that the model was given.
	Notes  []knowledge.Entry `json:"notes"`
	Skills []string          `json:"skills"`
	// Metrics is set if the answer was built from the user's definitions alone. Definitions records all that it
	// depends on, and IncludesAll that their standing filters were set aside.
	Metrics     *metrics.Request `json:"metrics"`
	Definitions []metrics.Use    `json:"definitions"`
	IncludesAll bool             `json:"includes_all"`
	// Bridge is set if the answer reconciles two tables.
	Bridge *reconcile.Bridge `json:"bridge"`
	// Parts is empty unless the answer shows several results. The final one is then the last of them.
	Parts []Part `json:"parts"`
	// Waterfall is set if the answer leads from one figure to another.
	Waterfall *change.Change `json:"waterfall"`
	// OffersReview is set if the user asked for a monthly review, which the window can draft.
	OffersReview bool `json:"offers_review"`
	// Proposals are what the app would remember if the user agrees.
	Proposals []Proposal `json:"proposals"`
	Steps     []Step     `json:"steps"`
	Usage     Usage      `json:"usage"`
	Error     string     `json:"error"`
	// ErrorKind classifies Error.
	ErrorKind problem.Kind `json:"error_kind"`
	Model     string       `json:"model"`

	// written is the final query as the model wrote it, before any mends.
	written string
}

// Usage is what a question cost.
type Usage struct {
	ModelCalls   int `json:"model_calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// ValidToolCalls counts those of ToolCalls that named a tool and gave its arguments.
	ToolCalls      int `json:"tool_calls"`
	ValidToolCalls int `json:"valid_tool_calls"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.ModelCalls += other.ModelCalls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.ToolCalls += other.ToolCalls
	u.ValidToolCalls += other.ValidToolCalls
}

// The kinds of warning that concern an answer, beside those of package verify. Scripts depend on them.
const (
	UnverifiedNumber = "unverified_number"
	LowConfidence    = "low_confidence"
	ReadOnly         = "read_only"
	NotesUnread      = "notes_unread"
	PrivacyUndecided = "privacy_undecided"
)

// NewAnswer returns an answer with nothing in it yet.
func NewAnswer() *Answer {
	return &Answer{
		Queries: []*query.Outcome{}, Warnings: []query.Warning{}, Steps: []Step{},
		Caveats: []string{}, Figures: []wording.Figure{}, Explanation: []string{}, Choices: []string{},
		Notes: []knowledge.Entry{}, Skills: []string{}, Definitions: []metrics.Use{}, Proposals: []Proposal{},
		Parts: []Part{},
	}
}

// Failure is the Answer to a question that could not be asked.
func Failure(err error) *Answer {
	answer := NewAnswer()
	answer.Fail(err)
	return answer
}

// Fail marks the answer as failed, and keeps what was found before.
func (a *Answer) Fail(err error) {
	switch {
	case errors.Is(err, context.Canceled):
		err = problem.New(problem.Stopped, "Stopped.")
	case errors.Is(err, context.DeadlineExceeded):
		err = problem.New(problem.OutOfTime, "The time allowed for this question ran out.")
	}
	cause := problem.From(err)
	a.Status, a.Text, a.Error, a.ErrorKind = Failed, "", cause.Message, cause.Kind
}

// Warn adds a warning.
func (a *Answer) Warn(kind, message string) {
	a.Warnings = append(a.Warnings, query.Warning{Kind: kind, Message: message})
}

// FinalQuery returns the query that the answer rests on, or nil.
func (a *Answer) FinalQuery() *query.Outcome {
	if a.Final == nil {
		return nil
	}
	return a.Queries[*a.Final]
}

// Close frees the whole results of the final query and of any other parts. Their first rows stay readable.
func (a *Answer) Close() { a.closeExcept(func(*query.Outcome) bool { return false }) }

func (a *Answer) closeExcept(isKept func(*query.Outcome) bool) {
	for _, outcome := range a.Queries {
		if outcome.Result != nil && !isKept(outcome) {
			outcome.Result.Close()
		}
	}
}
