package engine

import (
	"bytes"
	"errors"
	"io/fs"
	"regexp"
	"syscall"

	"sqlqueryagent/backend/internal/base/problem"
)

// unreadable says why a file cannot be read, as the end of a sentence that starts with the file's name.
type unreadable string

const (
	missing unreadable = "could not be found. " +
		"Check that it has not been moved, renamed or deleted, then open it again."
	folder    unreadable = "is a folder. Choose the database file inside it."
	notAFile  unreadable = "is a device or a stream, not a file. Save the database as a file and open that."
	forbidden unreadable = "cannot be opened because you do not have permission to read it. " +
		"Ask its owner for access or for a copy."
	inaccessible unreadable = "could not be read. " +
		"Check that its drive is connected and that you may read the files beside it with the same name, " +
		"then try again."
	empty   unreadable = "is empty. If it was being copied or downloaded, get it again."
	sqlText unreadable = "holds SQL commands, not a database. " +
		"Ask whoever made it for the SQLite database file itself."
	spreadsheet unreadable = "is a spreadsheet that is from before 1997, damaged, protected by a password " +
		"or not in Excel’s format. Save it as .xlsx or CSV, with no password."
	archive   unreadable = "is a compressed archive. Unpack it and open the database file inside."
	plainText unreadable = "is a text file, not a database. If it holds a table, give it a name that ends in .csv."
	sideFile  unreadable = "is a helper file that belongs to a database. " +
		"Open the file with the same name without “-wal” or “-journal”."
	unknownKind unreadable = "is not a database or spreadsheet of a kind that can be opened, or it is encrypted. " +
		"Check that it is the right file, or ask for an unencrypted copy."
	damaged   unreadable = "is damaged or incomplete. Copy or download it again, or use a backup."
	halfSaved unreadable = "was left half-saved by another program. " +
		"Open it once in that program, which will repair it, then try again."
	locked unreadable = "is locked by another program. " +
		"Wait for that program to finish, or close it, then try again."
	errChanged unreadable = "was changed by another program while it was being read. Try again."
)

func (u unreadable) Error() string { return "the file " + string(u) }

func (u unreadable) problem(name string) error {
	return problem.New(problem.BadFile, "“%s” %s", name, string(u))
}

func whyNotOpened(err error) unreadable {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return missing
	case errors.Is(err, fs.ErrPermission):
		return forbidden
	}
	return inaccessible
}

const sqliteMagic = "SQLite format 3\x00"

var (
	sqlCommand = regexp.MustCompile(
		`(?im)^\s*(create\s+(table|view|index|database|schema)\s|insert\s+into\s|drop\s+table\s|` +
			`begin(\s+transaction)?\s*;|pragma\s+\w+\s*=|select\s.+\sfrom\s|-- .*\bdump\b)`)
	spreadsheetPart = regexp.MustCompile(`xl/|\[Content_Types]\.xml|opendocument\.spreadsheet`)
)

// identify guesses from its first bytes what kind of file this is, given that it is not a SQLite database.
func identify(head []byte) unreadable {
	starts := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case len(head) == 0:
		return empty
	case starts("PK\x03\x04") && spreadsheetPart.Match(head), starts("\xd0\xcf\x11\xe0"):
		return spreadsheet
	case starts("PK\x03\x04"), starts("\x1f\x8b\x08"):
		return archive
	case isLogHeader(head), starts("\xd9\xd5\x05\xf9"):
		return sideFile
	case starts("\xff\xfe"), starts("\xfe\xff"):
		// The text is UTF-16. Dropping its zero bytes is enough to recognise SQL in it.
		head = bytes.ReplaceAll(head[2:], []byte{0}, nil)
	}
	switch {
	case bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' }):
		return unknownKind
	case sqlCommand.Match(bytes.TrimPrefix(head, []byte("\uFEFF"))):
		return sqlText
	}
	return plainText
}

func isLogHeader(head []byte) bool { return bytes.HasPrefix(head, []byte("\x37\x7f\x06")) }
