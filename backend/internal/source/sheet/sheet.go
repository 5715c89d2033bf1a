// Package sheet reads spreadsheets and their like as the tables that their authors meant. It finds the tables in a
// sheet and their headings, leaves out titles, notes and totals, and works out the type of each column. It knows no
// file format: package records gives it the rows of each.
//
// A file is read twice. First Study looks at every cell and returns a Survey, and Survey.Tables combines that with the
// user's Choices into Tables. Then Read goes through the file again to convert the values.
package sheet

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Recognises reports whether this package should read a file, or the files in a folder.
func Recognises(path string) bool {
	if isFolder(path) {
		members, err := Members(path)
		return len(members) > 0 || errors.Is(err, errTooManyFiles)
	}
	return records.Recognises(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Progress is told the share of a pass that is done, from 0 to 1.
type Progress func(share float64)

func (p Progress) part(place, of int) Progress {
	return func(share float64) { p((float64(place) + share) / float64(of)) }
}

// withBook opens a file or a folder for some work. Any failure goes through Explain.
func withBook(ctx context.Context, path string, choices Choices, work func(records.Book) error) (err error) {
	var book records.Book
	if isFolder(path) {
		book, err = openFolder(ctx, path, Choices{Encoding: choices.Encoding, Separator: choices.Separator})
	} else {
		book, err = records.Open(path, records.Options{Encoding: choices.Encoding, Separator: choices.Separator})
	}
	if err != nil {
		return Explain(path, err)
	}
	defer book.Close()
	return Explain(path, work(book))
}

// Explain turns a failure to read the file at path into a problem for the user. Other errors pass through.
func Explain(path string, err error) error {
	flaw, isFlaw := errors.AsType[records.Flaw](err)
	_, isFile := errors.AsType[*fs.PathError](err)
	switch {
	case isFlaw:
	case errors.Is(err, fs.ErrNotExist):
		flaw = "could not be found. Check that it has not been moved, renamed or deleted, then open it again."
	case isFile:
		flaw = records.Flaw("could not be read (" + errors.Unwrap(err).Error() + "). " +
			"Check that you may read it, close it in any other program, and try again.")
	default:
		return err
	}
	return problem.New(problem.BadFile, "“%s” %s", filepath.Base(path), string(flaw))
}
