package engine

import (
	"cmp"
	"slices"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source/guard"
)

// These are the pragmas that virtual tables, and table functions such as pragma_table_info, may run.
var (
	// describingPragmas may take an argument, since it only names what to describe.
	describingPragmas = []string{
		"foreign_key_check", "foreign_key_list", "index_info", "index_list", "index_xinfo",
		"integrity_check", "quick_check", "table_info", "table_list", "table_xinfo",
	}
	// reportingPragmas are allowed only without an argument, since an argument would set something.
	reportingPragmas = []string{
		"application_id", "auto_vacuum", "collation_list", "compile_options", "data_version", "encoding",
		"foreign_keys", "freelist_count", "function_list", "module_list", "page_count", "page_size",
		"pragma_list", "schema_version", "user_version",
	}
)

// authorize is the callback with which SQLite asks permission for each action of a statement that it compiles.
func authorize(_ *libc.TLS, _ uintptr, action int32, first, second, _, _ uintptr) int32 {
	effect := forbiddenEffect(action, libc.GoString(first), second)
	if effect == "" {
		return lib.SQLITE_OK
	}
	running.denied = cmp.Or(running.denied, effect)
	return lib.SQLITE_DENY
}

// forbiddenEffect says what a forbidden action would do, or returns "" for one that
// is allowed. Any action that is not listed here is forbidden.
func forbiddenEffect(action int32, table string, detail uintptr) string {
	subject := strings.ToLower(table)
	switch action {
	case lib.SQLITE_SELECT, lib.SQLITE_RECURSIVE:
		return ""
	case lib.SQLITE_READ:
		if subject == "sqlite_dbpage" {
			return "look at the file's raw pages"
		}
		if concealed.covers(table, libc.GoString(detail)) {
			return readsHidden
		}
		return ""
	case lib.SQLITE_FUNCTION:
		if strings.EqualFold(libc.GoString(detail), "load_extension") {
			return "load a program"
		}
		return ""
	case lib.SQLITE_PRAGMA:
		if slices.Contains(describingPragmas, subject) || detail == 0 && slices.Contains(reportingPragmas, subject) {
			return ""
		}
		return guard.ChangesSetting
	case lib.SQLITE_INSERT:
		return writeEffect(subject, guard.AddsRows)
	case lib.SQLITE_UPDATE:
		return writeEffect(subject, guard.ChangesRows)
	case lib.SQLITE_DELETE:
		return writeEffect(subject, guard.DeletesRows)
	case lib.SQLITE_ALTER_TABLE:
		return guard.ChangesTables
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH:
		return guard.OpensFile
	case lib.SQLITE_TRANSACTION, lib.SQLITE_SAVEPOINT:
		return guard.ControlsWrites
	}
	return guard.DoesOther
}

func writeEffect(table, effect string) string {
	if table == "sqlite_master" || table == "sqlite_temp_master" {
		return guard.ChangesTables
	}
	// Reading an R-tree compiles writes to its inner tables, but never runs them. A query that really
	// writes to a table with such a name fails the read-only check in approve.
	for _, suffix := range []string{"_node", "_rowid", "_parent"} {
		if strings.HasSuffix(table, suffix) {
			return ""
		}
	}
	return effect
}
