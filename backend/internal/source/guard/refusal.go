// Package guard holds what the engines' guards share: the words of a refusal, and a
// first look at a statement's tokens. That look only refuses; the engine has the last word.
package guard

import (
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// MaxStatementSize is in bytes.
const MaxStatementSize = 1 << 20

// What a refused statement would have done.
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

// Refuse is a failure of the fault source.Refused.
func Refuse(message string) error {
	return &source.QueryError{Fault: source.Refused, Message: message}
}

// Would refuses a statement for its effect.
func Would(effect string) error {
	return Refuse("Only queries that read are allowed; this one would " + effect + ".")
}

// Calls refuses a statement for a function.
func Calls(function string) error {
	return Refuse("Only queries that read are allowed, and " + function + "() may do more than read.")
}

// Whole refuses text that an engine would not see all of.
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
