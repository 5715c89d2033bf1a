package export

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"sqlqueryagent/backend/internal/base/problem"
)

// ToFile replaces a file once write has succeeded, and else leaves it as it was. It refuses
// any of the protected files, and any SQLite database, which another program may have open.
func ToFile(path string, protected []string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if isDatabase(companion.ReplaceAllString(path, ""), protected) {
		return problem.New(problem.BadInput,
			"“%s” belongs to a database, and is never overwritten. Choose another name.", filepath.Base(path))
	}
	partial := filepath.Join(filepath.Dir(path), "."+rand.Text()+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		defer os.Remove(partial)
		if err = cmp.Or(write(file), file.Close()); err == nil {
			err = os.Rename(partial, path)
		}
	}
	var cause error
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		cause = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		cause = failure.Err
	} else {
		return err
	}
	return problem.New(problem.BadInput,
		"“%s” could not be written: %v. "+
			"Check that the disk has room and that no other program has the file open, or choose another folder.",
		filepath.Base(path), cause)
}

var companion = regexp.MustCompile(`(?i)-(?:wal|shm|journal)$`)

func isDatabase(path string, protected []string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	// The protected files are compared without being opened, because closing a file drops this program's
	// locks on it.
	for _, other := range protected {
		if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
			return true
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const header = "SQLite format 3\x00"
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(start) == header
}
