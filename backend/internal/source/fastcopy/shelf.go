// Package fastcopy keeps columnar copies of large SQLite databases, and runs on them the queries that DuckDB answers
// with the same rows. Everything else, and everything once the database has changed, still runs on SQLite.
package fastcopy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sqlqueryagent/backend/internal/source/translate"
)

// format must be raised whenever the layout of a copy or the meaning of its record changes.
const format = 1

// Shelf is the folder of copies. Each copy has a folder in it, with the DuckDB file and a record. The record is
// written last, and a copy that has none is never used.
type Shelf struct{ Dir string }

const recordName = "record.json"

// record describes a finished copy.
type record struct {
	Format int
	// Of names the files that were copied, and Stamp is that of their plans at the time.
	Of    []string
	Stamp string
	// File is the name of the DuckDB file. No two copies have the same, so a query never meets a newer copy than
	// the one that it was translated for.
	File string
	Made time.Time
	translate.Copy
}

// Slot is the place for the copy of one database.
type Slot struct {
	shelf Shelf
	id    string
	of    []string
}

// Slot returns the place for the database that is made of some files.
func (s Shelf) Slot(files ...string) Slot {
	return Slot{s, fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", files))), files}
}

// ID is that of the slot's Entry.
func (s Slot) ID() string { return s.id }

func (s Slot) path(name string) string { return filepath.Join(s.shelf.Dir, s.id, name) }

func (s Slot) read() (*record, error) {
	content, err := os.ReadFile(s.path(recordName))
	if err != nil {
		return nil, err
	}
	var found record
	if err := json.Unmarshal(content, &found); err != nil || found.Format != format {
		return nil, errors.New("the record of the copy is damaged, or is from another version")
	}
	return &found, nil
}

// lock returns the lock that is held while the slot is filled or emptied. The system frees it if the program is
// killed. Its file is never deleted, since two programs could then each hold a lock of that name.
func (s Slot) lock() *flock.Flock { return flock.New(filepath.Join(s.shelf.Dir, s.id+".lock")) }

// empty deletes the copy, beginning with its record.
func (s Slot) empty() error {
	if err := os.Remove(s.path(recordName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(s.path(""))
}

// emptyIfFree leaves a slot alone while a copy is being made in it.
// If it has a finished copy, that is deleted only if goes says so.
func (s Slot) emptyIfFree(goes func(*record) bool) error {
	lock := s.lock()
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	if found, err := s.read(); err == nil && !goes(found) {
		return nil
	}
	return s.empty()
}

// dropDamaged deletes a copy whose file cannot be read, so that it is made again.
func (s Slot) dropDamaged(file string) {
	// If it stays, queries still fall back to SQLite.
	_ = s.emptyIfFree(func(found *record) bool { return found.File == file })
}

func (s Slot) size() (bytes int64) {
	files, _ := os.ReadDir(s.path(""))
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Entry is a finished copy.
type Entry struct {
	ID string `json:"id"`
	// Of names the files that were copied.
	Of    []string `json:"of"`
	Bytes int64    `json:"bytes"`
	// Made is in milliseconds since 1970.
	Made int64 `json:"made"`
	used time.Time
}

// List returns the copies, the last used first. It also deletes what a killed program has left unfinished.
func (s Shelf) List() []Entry {
	entries := []Entry{}
	folders, _ := os.ReadDir(s.Dir)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		slot := Slot{shelf: s, id: folder.Name()}
		found, err := slot.read()
		info, statErr := folder.Info()
		if cmp.Or(err, statErr) != nil {
			// What cannot be deleted now is tried again next time.
			_ = slot.emptyIfFree(func(*record) bool { return false })
			continue
		}
		entries = append(entries, Entry{slot.id, found.Of, slot.size(), found.Made.UnixMilli(), info.ModTime()})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.used.Compare(a.used) })
	return entries
}

// Remove deletes the copy with an ID from List. Queries that are running on it go on, or move to SQLite.
func (s Shelf) Remove(id string) error {
	if id == "" || strings.Trim(id, "0123456789abcdef") != "" {
		return nil
	}
	return Slot{shelf: s, id: id}.emptyIfFree(func(*record) bool { return true })
}

// unusedFor is how long a copy of someone's data is kept after it was last used.
const unusedFor = 30 * 24 * time.Hour

// Trim deletes the copies that have long been unused, and then the least recently used until the rest fit in a
// budget of bytes.
func (s Shelf) Trim(budget int64) (err error) {
	for _, entry := range s.List() {
		if entry.Bytes > budget || time.Since(entry.used) > unusedFor {
			err = errors.Join(err, s.Remove(entry.ID))
		} else {
			budget -= entry.Bytes
		}
	}
	return err
}
