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
	NoModel       Kind = "no_model" // nothing is set up yet, or the chosen provider has no key
	WrongKey      Kind = "wrong_key"
	NoCredit      Kind = "no_credit"
	RateLimited   Kind = "rate_limited"
	Unreachable   Kind = "unreachable"
	Stalled       Kind = "stalled"
	CutOff        Kind = "cut_off"
	UnknownModel  Kind = "unknown_model"
	ToolsRefused  Kind = "tools_refused"
	PromptTooLong Kind = "prompt_too_long"
	ProviderDown  Kind = "provider_down" // a 5xx, or an error in mid-stream
	Rejected      Kind = "rejected"      // any other refusal by the provider
)

// Other failures.
const (
	BadFile       Kind = "bad_file"      // the database cannot be opened
	NoConnection  Kind = "no_connection" // a database server cannot be reached or used
	WrongPassword Kind = "wrong_password"
	Ambiguous     Kind = "ambiguous"   // a spreadsheet can be read in two ways
	BadSetting    Kind = "bad_setting" // a flag, variable or saved setting is not usable
	BadInput      Kind = "bad_input"
	NoQuery       Kind = "no_query" // the model found no query that runs
	OutOfTime     Kind = "out_of_time"
	Stopped       Kind = "stopped" // by the user
	Internal      Kind = "internal"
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
