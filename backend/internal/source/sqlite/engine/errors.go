package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/worker"
)

type sqliteError struct {
	// code is SQLite's extended result code.
	code    int32
	message string
}

func (e *sqliteError) Error() string { return e.message }

func (e *sqliteError) primaryCode() int32 { return e.code & 0xff }

// isPassing reports whether err may be temporary, because another program was
// opening, saving or closing the file at that very moment.
func isPassing(err error) bool {
	if failure, ok := errors.AsType[*sqliteError](err); ok {
		return failure.primaryCode() == lib.SQLITE_CANTOPEN ||
			failure.code == lib.SQLITE_READONLY_RECOVERY || failure.code == lib.SQLITE_READONLY_CANTINIT
	}
	return errors.Is(err, errChanged)
}

// explain turns err into a fault of the statement, or a problem with the file at path.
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
		return source.ErrHidden
	}
	if running.denied != "" {
		return guard.Would(running.denied)
	}
	if running.spillFull {
		return tooLarge("The query needs more temporary disk space than is allowed. Sort or group fewer rows.")
	}
	switch failure.code {
	case lib.SQLITE_READONLY_ROLLBACK:
		return halfSaved.problem(name)
	case lib.SQLITE_CORRUPT_VTAB:
		// Only one virtual table, such as a search index, is inconsistent. The rest of the file can be read.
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
	if failure.message == "Recursion limit" || strings.HasPrefix(failure.message, "Expression tree is too large") {
		return tooLarge("The query is nested too deeply, or chains too many terms. Write it more simply.")
	}
	return classify(failure.message)
}

func tooLarge(message string) error {
	return &source.QueryError{Fault: source.TooLarge, Message: message}
}

// symptoms tells faults apart by their messages, since SQLite gives them all the same code.
var symptoms = []source.Symptom{
	{Pattern: regexp.MustCompile(`(?s)^no such table: (.*)`), Fault: source.UnknownTable},
	{Pattern: regexp.MustCompile(`(?s)^no such column: (.*)`), Fault: source.UnknownColumn},
	{
		Pattern: regexp.MustCompile(`(?s)^cannot join using column (.*) - column not present`),
		Fault:   source.UnknownColumn,
	},
	{Pattern: regexp.MustCompile(`(?s)^ambiguous column name: (.*)`), Fault: source.AmbiguousColumn},
	{Pattern: regexp.MustCompile(`(?s)^no such function: (.*)`), Fault: source.UnknownFunction},
	{
		Pattern: regexp.MustCompile(`(?s)^(?:near .*: syntax error$|incomplete input|unrecognized token)`),
		Fault:   source.Syntax,
	},
	{
		Pattern: regexp.MustCompile(`^(?:table|view) .* may not be (?:modified|altered|dropped)|^cannot modify `),
		Fault:   source.Refused,
	},
	{
		Pattern: regexp.MustCompile(`^unable to use function MATCH`), Fault: source.Failed,
		Advice: "Only FTS5 tables can be searched that way here. Use LIKE on a column.",
	},
	{
		Pattern: regexp.MustCompile(`^no such collation sequence`), Fault: source.Failed,
		Advice: "It belongs to the program that made the file. Put COLLATE NOCASE or COLLATE BINARY after the column.",
	},
}

func classify(message string) *source.QueryError {
	failure := source.Diagnose(message, symptoms)
	failure.QuotesData = running.stepping
	return failure
}
