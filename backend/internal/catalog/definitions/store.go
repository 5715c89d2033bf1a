package definitions

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
)

// MaxFileSize is in bytes.
const MaxFileSize = 1 << 20

// Store is the file of one database's definitions. Other programs may use it at the same time.
type Store struct {
	Path string
	// Beside is the path at which a file is found without being named.
	Beside string
	// IsNamed is set if the user named the file, which must then exist.
	IsNamed bool
}

// Find chooses the file: the one that was named, else the one beside the database, else the one in the app's own
// folder for it.
func Find(named, database, own string) Store {
	beside := strings.TrimSuffix(database, filepath.Ext(database)) + ".definitions.yaml"
	s := Store{Path: cmp.Or(named, beside), Beside: beside, IsNamed: named != ""}
	if _, err := os.Stat(beside); err != nil && !s.IsNamed {
		s.Path = filepath.Join(own, "definitions.yaml")
	}
	return s
}

// Text reads the file. One that was not named and does not exist is empty.
func (s Store) Text() ([]byte, error) {
	info, err := os.Stat(s.Path)
	switch {
	case !s.IsNamed && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, problem.New(problem.BadSetting, "There is no file of definitions at %s. Check its name.", s.Path)
	case err == nil && (!info.Mode().IsRegular() || info.Size() > MaxFileSize):
		return nil, problem.New(problem.BadSetting,
			"%s cannot hold definitions. Name a YAML file of at most %d MB.", s.Path, MaxFileSize>>20)
	}
	text, err := os.ReadFile(s.Path)
	if err != nil {
		return nil, problem.New(problem.BadSetting,
			"The definitions cannot be read (%v). Check the file’s permissions.", err)
	}
	return text, nil
}

// Read reads and parses the file.
func (s Store) Read() (File, error) {
	text, err := s.Text()
	if err != nil {
		return File{}, err
	}
	file, err := Parse(text)
	return file, s.Explain(err)
}

// Explain turns a Mistake into a problem that names the file. It returns any other error as it is.
func (s Store) Explain(err error) error {
	mistake, ok := errors.AsType[*Mistake](err)
	switch {
	case !ok:
		return err
	case mistake.Line == 0:
		return problem.New(problem.BrokenDefinition, "In %s: %v", s.Path, mistake)
	}
	return problem.New(problem.BrokenDefinition, "In %s, %v", s.Path, mistake)
}

// Update replaces the file's text with what change makes of it, unless that fails.
func (s Store) Update(change func(old []byte) ([]byte, error)) error {
	var refused error
	err := sharedfile.Update(s.Path, func(old []byte) (text []byte, _ error) {
		text, refused = change(old)
		return text, refused
	})
	if err != nil && refused == nil {
		return problem.New(problem.BadSetting, "The definitions could not be saved (%v), and are unchanged. "+
			"Check that the disk has room, and that the app may write there.", err)
	}
	return refused
}
