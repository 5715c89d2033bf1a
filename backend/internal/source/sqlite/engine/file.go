package engine

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sqlqueryagent/backend/internal/base/sqlitefile"
)

// access is a way to open a database that sees all of its rows and changes nothing in its folder. SQLite's
// ordinary read-only open would create or change the write-ahead log (-wal) and its index (-shm).
type access int

const (
	// withLocks is for a database that keeps no log.
	withLocks access = iota
	// withoutLog is for a database whose log is absent or holds no rows. It takes no lock.
	withoutLog
	// withSharedIndex reads the log through the index that its writers keep.
	withSharedIndex
	// withPrivateIndex reads a log that has no index, by building one in memory. Writers cannot see this reader.
	withPrivateIndex
)

var accessParameters = [...]string{
	// The index is read-only here too, in case a writer starts a log at this very moment.
	withLocks:        "readonly_shm=1",
	withoutLog:       "immutable=1",
	withSharedIndex:  "readonly_shm=1",
	withPrivateIndex: privateIndexParameter + "=1",
}

const (
	headerSize    = 100
	logHeaderSize = 32
	// clockGrain is the coarsest resolution of modification times on common disks. A
	// second change within that time may leave no trace.
	clockGrain = 2 * time.Second
)

// file is a database as it was found at one moment.
type file struct {
	// path has its links resolved, since the log lies beside the real file.
	path   string
	info   fs.FileInfo
	access access
	// settled is true if the file is older than clockGrain, so that any later change will show in its time.
	settled bool
}

// inspect checks that path is a database, and chooses how to access it. It must not be called while a
// connection is open, because on Unix closing a file drops all of the process's locks on it.
func inspect(path string) (*file, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, whyNotOpened(err)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, whyNotOpened(err)
	case info.IsDir():
		return nil, folder
	case !info.Mode().IsRegular():
		return nil, notAFile
	}
	head, err := readHead(path, 4096)
	if err != nil {
		return nil, whyNotOpened(err)
	}
	if !bytes.HasPrefix(head, []byte(sqliteMagic)) {
		return nil, identify(head)
	}
	if len(head) < headerSize {
		return nil, damaged
	}
	access, err := chooseAccess(path, keepsLog(head))
	if err != nil {
		return nil, err
	}
	return &file{path, info, access, time.Since(info.ModTime()).Abs() > clockGrain}, nil
}

// KeepsLog reports whether path is a database that is set to keep a write-ahead log.
func KeepsLog(path string) bool {
	head, _ := readHead(path, headerSize)
	return len(head) == headerSize && bytes.HasPrefix(head, []byte(sqliteMagic)) && keepsLog(head)
}

func keepsLog(header []byte) bool {
	const readVersion, loggedVersion = 19, 2
	return header[readVersion] == loggedVersion
}

func chooseAccess(path string, keepsLog bool) (access, error) {
	log, err := readHead(path+"-wal", logHeaderSize+1)
	hasLog := err == nil
	if err != nil && !errors.Is(err, fs.ErrNotExist) && keepsLog {
		// Without the log, its rows would be missing from every answer.
		return 0, inaccessible
	}
	_, err = readHead(path+"-shm", 0)
	hasIndex := err == nil
	hasRows := len(log) > logHeaderSize && isLogHeader(log)

	switch {
	case !keepsLog && len(log) == 0:
		return withLocks, nil
	case hasIndex && (hasRows || hasLog && len(log) == 0):
		return withSharedIndex, nil
	case hasRows:
		return withPrivateIndex, nil
	}
	return withoutLog, nil
}

func readHead(path string, size int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

func (f *file) uri() string {
	return sqlitefile.URI(f.path, "vfs="+readingVFSName, accessParameters[f.access])
}

// markLocked records the state of the file as the read begins. A writer may have saved up to this moment. From
// now on, only a program that ignores locks, such as a file copy, can change the file.
func (f *file) markLocked() {
	if f.access != withLocks {
		return
	}
	if now, err := os.Stat(f.path); err == nil && os.SameFile(f.info, now) {
		f.info = now
	}
}

// verify fails if what was read may mix two states of the file. It never fails with a shared index,
// because writers then change the file at any time but never the part that is being read.
func (f *file) verify() error {
	if f.access != withSharedIndex && !f.isUnchanged(f.path) {
		return errChanged
	}
	return nil
}

// canStayOpen is false where an idle connection would hold a lock, or could miss a change.
func (f *file) canStayOpen() bool {
	return f.access == withLocks || f.access == withoutLog && f.settled
}

// isCurrent reports whether path still leads to this file as it was, with no log beside it.
func (f *file) isCurrent(path string) bool {
	_, err := os.Lstat(f.path + "-wal")
	return errors.Is(err, fs.ErrNotExist) && f.isUnchanged(path)
}

func (f *file) isUnchanged(path string) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(f.info, now) && now.Size() == f.info.Size() &&
		now.ModTime().Equal(f.info.ModTime())
}
