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
	Hidden          Fault = "hidden" // it would read a column that the user has hidden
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
