// Package scratch keeps temporary folders from outliving their program for long, even if it is killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// lockName is a file in each folder, which its program keeps locked. The system unlocks it when the program dies.
const lockName = ".in-use"

// Folder is a private temporary folder, which is made when it is first needed. It is safe for concurrent use.
type Folder struct {
	parent, prefix string

	mu   sync.Mutex
	path string
	lock *flock.Flock
}

// New returns a folder in parent whose name begins with prefix. It deletes the folders of that kind whose
// programs have ended.
func New(parent, prefix string) *Folder {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		// The lock is not created here, so a folder that is not one of ours is left alone.
		path := filepath.Join(parent, entry.Name())
		lock := flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			remove(path, lock)
		}
	}
	return &Folder{parent: parent, prefix: prefix}
}

// Path makes the folder if it does not exist yet.
func (f *Folder) Path() (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.path == "" {
		if err := os.MkdirAll(f.parent, 0o700); err != nil {
			return "", err
		}
		path, err := os.MkdirTemp(f.parent, f.prefix)
		if err != nil {
			return "", err
		}
		// A drive that has no locks is no failure, since nobody can then find the folder unlocked either.
		lock := flock.New(filepath.Join(path, lockName))
		locked, err := lock.TryLock()
		if _, gone := os.Stat(path); (locked || err != nil) && !errors.Is(gone, os.ErrNotExist) {
			f.path, f.lock = path, lock
		} else {
			// Another program took the folder for abandoned, in the moment before it was locked.
			remove(path, lock)
		}
	}
	return f.path, nil
}

// Remove deletes the folder with all that it holds.
func (f *Folder) Remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.path != "" {
		remove(f.path, f.lock)
		f.path = ""
	}
}

// remove unlocks first, because Windows does not delete a file that is open.
func remove(path string, lock *flock.Flock) {
	_ = lock.Unlock()
	_ = os.RemoveAll(path)
}
