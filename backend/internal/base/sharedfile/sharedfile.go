// Package sharedfile changes a small file that other programs may be changing too.
package sharedfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// A lock older than abandonedAfter was left by a program that was killed.
	abandonedAfter = 10 * time.Second
	retryDelay     = 5 * time.Millisecond
)

// Update replaces a file's content with what change makes of it, and holds the Lock meanwhile. The old
// content is nil if there is no file. A reader sees either the old content or the new.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	unlock, err := Lock(path)
	if err != nil {
		return err
	}
	defer unlock()

	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content, err := change(old)
	if err != nil {
		return err
	}
	return Replace(path, content)
}

// Lock waits until no other goroutine or program is changing a file, and keeps them out until unlock is
// called. Whoever reads a file and then replaces it must hold the lock throughout, or another's change may
// be lost. Hold it only briefly: a lock that is older than ten seconds is taken over.
//
// The lock is a second file, because that works on a network drive, where the system's locks may not.
func Lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	path += ".lock"
	for {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_ = file.Close() // Nothing was written to it.
			return func() { _ = os.Remove(path) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()).Abs() > abandonedAfter {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		time.Sleep(retryDelay)
	}
}

// Replace writes a file whole or not at all. It keeps an existing file's permissions, and makes a new
// file private. It does not take the Lock.
func Replace(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		if mode = info.Mode().Perm(); mode&0o222 == 0 {
			return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	// A failure is ignored, because some drives have no permissions.
	_ = temporary.Chmod(mode)
	_, err = temporary.Write(content)
	if err := cmp.Or(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
