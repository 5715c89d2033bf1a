// Package guard holds what the engines' read-only guards share: the wording of refusals, and a first check of a
// statement's tokens. Passing that check does not prove a statement safe, so each engine adds its own checks.
package guard

import (
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// MaxStatementSize is the length in bytes of the longest statement that may run.
const MaxStatementSize = 1 << 20

// These phrases say what a refused statement would have done. They complete the sentence in Would.
const (
	AddsRows       = "add rows"
	ChangesRows    = "change rows"
	DeletesRows    = "delete rows"
	ChangesTables  = "create, change or remove a table, view or index"
	ChangesSetting = "use a PRAGMA or change a setting"
	OpensFile      = "open or write another file"
	ControlsWrites = "begin or end a transaction"
	LocksRows      = "lock rows that others may need"
	ReadsPasswords = "show the passwords of accounts"
	DoesOther      = "do something other than read"
)

// The refusals that every engine makes.
var (
	ErrEmpty   = Refuse("There is no query to run.")
	ErrSeveral = Refuse("Only one statement can run at a time. Remove what follows the semicolon.")
)

// Refuse returns a *source.QueryError with the fault source.Refused.
func Refuse(message string) error {
	return &source.QueryError{Fault: source.Refused, Message: message}
}

// Would returns the refusal of a statement that would have the given effect.
func Would(effect string) error {
	return Refuse("Only queries that read are allowed; this one would " + effect + ".")
}

// Calls returns the refusal of a statement that calls a function which may do more than read.
func Calls(function string) error {
	return Refuse("Only queries that read are allowed, and " + function + "() may do more than read.")
}

// Whole refuses SQL that an engine might read only in part, because it is too long or holds a NUL character.
func Whole(sql string) error {
	if len(sql) > MaxStatementSize {
		return &source.QueryError{
			Fault:   source.TooLarge,
			Message: fmt.Sprintf("The query is longer than the %d MB allowed.", MaxStatementSize>>20),
		}
	}
	if strings.ContainsRune(sql, 0) {
		return Refuse("The query holds a NUL character, which would hide the rest of it.")
	}
	return nil
}
