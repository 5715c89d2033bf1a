package source

// Fault says why a statement did not run to its end.
type Fault string

// The faults that callers treat differently.
const (
	Refused         Fault = "refused" // not one read-only statement
	UnknownTable    Fault = "unknown_table"
	UnknownColumn   Fault = "unknown_column"
	AmbiguousColumn Fault = "ambiguous_column"
	UnknownFunction Fault = "unknown_function"
	Syntax          Fault = "syntax"
	TooLarge        Fault = "too_large" // past the cap on memory, temporary space or the size of a value
	TimedOut        Fault = "timed_out"
	Failed          Fault = "failed"
)

// QueryError is a failure of the statement, which another statement may avoid.
type QueryError struct {
	Fault   Fault
	Message string
	// Name is the unknown or ambiguous name as the query wrote it, without
	// quotes but with any qualifier: "o.amout".
	Name string
}

func (e *QueryError) Error() string { return e.Message }
