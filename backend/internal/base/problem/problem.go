// Package problem is the form in which failures reach people: what happened,
// in plain words, and what to do next.
package problem

import (
	"errors"
	"fmt"
)

// Kind classifies a failure, so that each front door can offer the right remedy.
type Kind string

// Failures of the model and its provider.
const (
	// NoModel means that nothing is set up yet, or that the chosen provider has no key.
	NoModel       Kind = "no_model"
	WrongKey      Kind = "wrong_key"
	NoCredit      Kind = "no_credit"
	RateLimited   Kind = "rate_limited"
	Unreachable   Kind = "unreachable"
	Stalled       Kind = "stalled"
	CutOff        Kind = "cut_off"
	UnknownModel  Kind = "unknown_model"
	ToolsRefused  Kind = "tools_refused"
	PromptTooLong Kind = "prompt_too_long"
	// ProviderDown is a status of 500 or above, or an error in the middle of a stream.
	ProviderDown Kind = "provider_down"
	// Rejected is any other refusal by the provider.
	Rejected Kind = "rejected"
)

// Other failures.
const (
	// BadFile means that the database cannot be opened.
	BadFile Kind = "bad_file"
	// NoConnection means that a database server cannot be reached or used.
	NoConnection  Kind = "no_connection"
	WrongPassword Kind = "wrong_password"
	// Ambiguous means that a spreadsheet can be read in two ways.
	Ambiguous Kind = "ambiguous"
	// BadSetting means that a flag, a variable or a saved setting cannot be used.
	BadSetting Kind = "bad_setting"
	BadInput   Kind = "bad_input"
	// BrokenDefinition means that the user's definitions cannot be read, or that one which is needed does not fit.
	BrokenDefinition Kind = "broken_definition"
	// NoQuery means that the model found no query that runs.
	NoQuery   Kind = "no_query"
	OutOfTime Kind = "out_of_time"
	// Stopped means that the user stopped the work.
	Stopped Kind = "stopped"
	// Interrupted means that something other than the user's Stop ended the work, such as closing the app.
	Interrupted Kind = "interrupted"
	Internal    Kind = "internal"
)

// Problem is an error that is fit to show. Message names the cause and the next
// step, reads well in both the window and the terminal, and holds no secret.
type Problem struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

// New returns a Problem with a formatted message.
func New(kind Kind, format string, args ...any) *Problem {
	return &Problem{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Message }

// From returns the Problem in err's chain, or presents err as an internal one.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	return New(Internal, "Something went wrong: %v. Please try again.", err)
}

// Is reports whether err's chain holds a Problem of the given kind.
func Is(err error, kind Kind) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Kind == kind
}

// Sentence is fmt.Errorf for a message in whole sentences, which is shown to a user or a model as it stands. Unlike a
// Problem, it leaves the kind to whoever shows it.
func Sentence(format string, args ...any) error { return fmt.Errorf(format, args...) }
