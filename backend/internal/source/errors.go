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
	// Refused means that the text is not a single read-only statement.
	Refused         Fault = "refused"
	UnknownTable    Fault = "unknown_table"
	UnknownColumn   Fault = "unknown_column"
	AmbiguousColumn Fault = "ambiguous_column"
	UnknownFunction Fault = "unknown_function"
	// Ungrouped means that a selected column is neither grouped by nor aggregated.
	Ungrouped Fault = "ungrouped"
	// Hidden means that the statement would read a column that the user has hidden.
	Hidden Fault = "hidden"
	Syntax Fault = "syntax"
	// TooLarge means that a cap on memory, temporary space or the size of a value was exceeded.
	TooLarge Fault = "too_large"
	TimedOut Fault = "timed_out"
	Stopped  Fault = "stopped"
	Failed   Fault = "failed"
)

// QueryError is a failure of the statement and not of the database, so another statement may succeed.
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

// ErrHidden refuses a statement that would read a hidden column. It does not name
// the column, since the name is hidden too.
var ErrHidden = &QueryError{
	Fault: Hidden,
	Message: "The query would read something that the user has hidden. Use only the listed columns, by name: no *, " +
		"NATURAL JOIN or INDEXED BY.",
}

// ErrClosed is returned by calls that are running when a Source is closed, and by all later calls.
var ErrClosed = problem.New(problem.Stopped, "The database was closed. Open it again to go on.")

// Symptom is a pattern in an engine's messages. Its first group, if it has one, is the name at fault.
type Symptom struct {
	Pattern *regexp.Regexp
	Fault   Fault
	// Advice is added to the message.
	Advice string
}

// Diagnose turns an engine's message into a QueryError, using the first symptom that matches it.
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
