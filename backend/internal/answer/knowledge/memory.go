package knowledge

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
)

const maxFileSize = 4 << 20

// Memory is one database's entries. Other programs may use the same files at the same time.
type Memory struct {
	// Path is the file, which need not exist yet. Spare takes the entries that cannot be written to Path.
	// Both files are read.
	Path, Spare string
}

// Place says where a database's memory may be.
type Place struct {
	// Named is the file that the user named, if any.
	Named    string
	Database string
	// Own is the app's folder for this database.
	Own string
	// Beside lets a new file go beside the database.
	Beside bool
}

func beside(database, suffix string) string {
	return strings.TrimSuffix(database, filepath.Ext(database)) + suffix
}

// Memory chooses the file: the one that was named, else the one beside the database, else the app's own.
func (p Place) Memory() Memory {
	exists := func(path string) bool { _, err := os.Stat(path); return err == nil }
	next, own := beside(p.Database, ".memory.md"), filepath.Join(p.Own, "memory.md")
	spare := func(path string) Memory { return Memory{path, filepath.Join(p.Own, "spare-"+filepath.Base(path))} }
	switch {
	case p.Named != "":
		return spare(p.Named)
	case exists(next):
		return spare(next)
	case p.Beside && !exists(own):
		return Memory{next, own}
	}
	return Memory{Path: own}
}

// Entries reads every entry, in the order of the file.
func (m Memory) Entries() ([]Entry, error) {
	entries := []Entry{}
	for _, path := range m.files() {
		content, err := readText(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range parse(content).entries {
			entries = append(entries, entry.Entry)
		}
	}
	return entries, nil
}

func (m Memory) files() []string {
	return slices.DeleteFunc([]string{m.Path, m.Spare}, func(path string) bool { return path == "" })
}

// readText reads a file of notes or a card. A file that does not exist counts as empty.
func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, problem.New(problem.BadSetting,
			"%s is not a file, so it cannot hold notes. Name a Markdown file.", path)
	case err == nil && info.Size() > maxFileSize:
		return nil, problem.New(problem.BadSetting,
			"%s is larger than the %d MB allowed for notes. Shorten it.", path, maxFileSize>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, problem.New(problem.BadSetting, "Notes cannot be read (%v). Check the file’s permissions.", err)
	}
	if strings.ContainsRune(decode(content), 0) {
		return nil, problem.New(problem.BadSetting,
			"%s is not a text file, so it cannot hold notes. Name a Markdown file.", path)
	}
	return content, nil
}

// ErrKnown is the error for a model's note that says nothing new.
var ErrKnown = errors.New("already known")

// Add stores an entry, and returns it as it was stored. An entry from the user replaces any on the same
// subject. A model's note that says nothing new gives ErrKnown.
func (m Memory) Add(entry Entry) (Entry, error) {
	entry, err := entry.tidied()
	if err != nil {
		return entry, err
	}
	known, err := m.Entries()
	if err != nil {
		return entry, err
	}
	if entry.Unconfirmed && slices.ContainsFunc(known, entry.repeats) {
		return entry, ErrKnown
	}
	for _, path := range m.files() {
		err = sharedfile.Update(path, func(content []byte) ([]byte, error) {
			d := parse(content)
			switch old, repeated := d.find(entry.repeats); {
			case repeated && entry.Unconfirmed:
				return nil, ErrKnown
			case repeated:
				return d.replacing(old, entry.lines()), nil
			}
			return d.with(entry), nil
		})
		if err == nil || errors.Is(err, ErrKnown) {
			return entry, err
		}
	}
	return entry, unsaved(err)
}

// Replace changes the words of the entry that has the same ID, and marks it as confirmed. It refuses to move the
// entry to another's subject, which would then have two meanings.
func (m Memory) Replace(entry Entry) error {
	id := entry.ID
	entry, err := entry.tidied()
	if err != nil {
		return err
	}
	known, err := m.Entries()
	if err != nil {
		return err
	}
	rivals := slices.DeleteFunc(known, func(other Entry) bool { return entry.Kind == Note || !entry.repeats(other) })
	if len(rivals) > 0 && !slices.ContainsFunc(rivals, func(other Entry) bool { return other.ID == id }) {
		return problem.New(problem.BadInput,
			"There is already an entry for “%s”. Edit or delete that one, or use another name.", rivals[0].Subject)
	}
	return m.change(id, func(old Entry) []string {
		entry.Kind, entry.From, entry.Unconfirmed = old.Kind, old.From, false
		return entry.lines()
	})
}

// Delete removes an entry.
func (m Memory) Delete(id string) error { return m.change(id, func(Entry) []string { return nil }) }

var errGone = problem.New(problem.BadInput,
	"That note has been changed or deleted since it was shown. Open the notes again.")

func (m Memory) change(id string, lines func(old Entry) []string) error {
	for _, path := range m.files() {
		content, err := readText(path)
		if err != nil {
			return err
		}
		if _, found := parse(content).findID(id); !found {
			continue
		}
		err = sharedfile.Update(path, func(content []byte) ([]byte, error) {
			d := parse(content)
			old, found := d.findID(id)
			if !found {
				return nil, errGone
			}
			return d.replacing(old, lines(old.Entry)), nil
		})
		if err != nil && !errors.Is(err, errGone) {
			return unsaved(err)
		}
		return err
	}
	return errGone
}

func unsaved(cause error) error {
	return problem.New(problem.BadSetting,
		"The notes could not be saved (%v), and are unchanged. "+
			"Check that the disk has room, and that the app may write there.", cause)
}
