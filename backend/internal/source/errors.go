package source

import (
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// Fault says why a statement did not run to its end.
type Fault string

// The faults that callers treat differently.
const (
	Refused         Fault = "refused" // not one read-only statement
	UnknownTable    Fault = "unknown_table"
	UnknownColumn   Fault = "unknown_column"
	AmbiguousColumn Fault = "ambiguous_column"
	UnknownFunction Fault = "unknown_function"
	Ungrouped       Fault = "ungrouped" // a column is shown that is neither grouped by nor added up
	Hidden          Fault = "hidden"    // it would read a column that the user has hidden
	Syntax          Fault = "syntax"
	TooLarge        Fault = "too_large" // past the cap on memory, temporary space or the size of a value
	TimedOut        Fault = "timed_out"
	Stopped         Fault = "stopped"
	Failed          Fault = "failed"
)

// QueryError is a failure of the statement, which another statement may avoid.
type QueryError struct {
	Fault   Fault
	Message string
	// Name is the unknown or ambiguous name as the query wrote it, without
	// quotes but with any qualifier: "o.amout".
	Name string
	// QuotesData is set if the statement had begun to read rows, so that Message and Name may hold their values.
	QuotesData bool
}

func (e *QueryError) Error() string { return e.Message }

// ErrHidden does not name the column, since its name is hidden too.
var ErrHidden = &QueryError{
	Fault: Hidden,
	Message: "The query would read something that the user has hidden. Use only the listed columns, by name: no *, " +
		"NATURAL JOIN or INDEXED BY.",
}

// ErrClosed ends the calls that run, or begin, after a Source's Close.
var ErrClosed = problem.New(problem.Stopped, "The database was closed. Open it again to go on.")

// Symptom is a pattern in an engine's messages. Its first group, if it has one, is the name at fault.
type Symptom struct {
	Pattern *regexp.Regexp
	Fault   Fault
	// Advice is added to the message.
	Advice string
}

// Diagnose makes a failure of an engine's message, by the first symptom that it shows.
func Diagnose(message string, symptoms []Symptom) *QueryError {
	// A message may quote a value of any size.
	const maxMessage = 2000
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	for _, symptom := range symptoms {
		if match := symptom.Pattern.FindStringSubmatch(message); match != nil {
			if symptom.Advice != "" {
				message = strings.TrimSuffix(message, ".") + ". " + symptom.Advice
			}
			return &QueryError{Fault: symptom.Fault, Message: message, Name: append(match, "")[1]}
		}
	}
	return &QueryError{Fault: Failed, Message: message}
}
