package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/worker"
)

type sqliteError struct {
	code    int32 // extended
	message string
}

func (e *sqliteError) Error() string { return e.message }

func (e *sqliteError) primaryCode() int32 { return e.code & 0xff }

// isPassing reports whether err can come from another program opening, saving or
// closing the file at that very moment.
func isPassing(err error) bool {
	if failure, ok := errors.AsType[*sqliteError](err); ok {
		return failure.primaryCode() == lib.SQLITE_CANTOPEN ||
			failure.code == lib.SQLITE_READONLY_RECOVERY || failure.code == lib.SQLITE_READONLY_CANTINIT
	}
	return errors.Is(err, errChanged)
}

// explain gives err as a fault of the statement or a problem with the file at path.
func explain(err error, path string) error {
	name := filepath.Base(path)
	if reason, ok := errors.AsType[unreadable](err); ok {
		return reason.problem(name)
	}
	failure, ok := errors.AsType[*sqliteError](err)
	if !ok {
		return err
	}
	if running.denied == readsHidden {
		return errHidden
	}
	if running.denied != "" {
		return refuseBecauseItWould(running.denied)
	}
	if running.spillFull {
		return tooLarge("The query needs more temporary disk space than is allowed. Sort or group fewer rows.")
	}
	switch failure.code {
	case lib.SQLITE_READONLY_ROLLBACK:
		return halfSaved.problem(name)
	case lib.SQLITE_CORRUPT_VTAB: // one search index is out of step; the rest can be read
		return classify(failure.message)
	case lib.SQLITE_IOERR_NOMEM:
		return worker.OutOfMemory()
	}
	switch failure.primaryCode() {
	case lib.SQLITE_NOMEM:
		return worker.OutOfMemory()
	case lib.SQLITE_TOOBIG:
		return tooLarge(fmt.Sprintf("A value in the query is larger than the %d MB allowed.", maxValueSize>>20))
	case lib.SQLITE_FULL:
		return tooLarge("The disk has too little free space for this query's temporary files.")
	case lib.SQLITE_BUSY, lib.SQLITE_PROTOCOL:
		return locked.problem(name)
	case lib.SQLITE_CORRUPT, lib.SQLITE_NOTADB:
		return damaged.problem(name)
	case lib.SQLITE_CANTOPEN, lib.SQLITE_IOERR, lib.SQLITE_PERM, lib.SQLITE_READONLY:
		return inaccessible.problem(name)
	}
	return classify(failure.message)
}

func tooLarge(message string) error {
	return &source.QueryError{Fault: source.TooLarge, Message: message}
}

// SQLite gives all of these the same code. A pattern's group is the name at fault.
var messageFaults = []struct {
	pattern *regexp.Regexp
	fault   source.Fault
}{
	{regexp.MustCompile(`(?s)^no such table: (.*)`), source.UnknownTable},
	{regexp.MustCompile(`(?s)^no such column: (.*)`), source.UnknownColumn},
	{regexp.MustCompile(`(?s)^cannot join using column (.*) - column not present`), source.UnknownColumn},
	{regexp.MustCompile(`(?s)^ambiguous column name: (.*)`), source.AmbiguousColumn},
	{regexp.MustCompile(`(?s)^no such function: (.*)`), source.UnknownFunction},
	{regexp.MustCompile(`(?s)^(?:near .*: syntax error$|incomplete input|unrecognized token)()`), source.Syntax},
	{regexp.MustCompile(`^(?:table|view) .* may not be (?:modified|altered|dropped)()|^cannot modify `), source.Refused},
}

func classify(message string) *source.QueryError {
	// A message may quote a value of any size.
	const maxMessage = 2000
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	failure := &source.QueryError{Fault: source.Failed, Message: message, QuotesData: running.stepping}
	for _, known := range messageFaults {
		if match := known.pattern.FindStringSubmatch(message); match != nil {
			failure.Fault, failure.Name = known.fault, match[1]
			break
		}
	}
	return failure
}
