package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"sqlqueryagent/backend/internal/base/scratch"
)

// StandIn is a temporary folder that takes the place of the app's own folders where they cannot be written to.
type StandIn struct {
	// Notice says that nothing is kept. It is empty if the app's folder can be written to.
	Notice string
	*scratch.Folder
}

// UseStandIn points CacheDir and DataDir into a temporary folder, each if it cannot be written to. It must be called
// before the Config is shared. The caller removes the stand-in when it has finished.
func (c *Config) UseStandIn() StandIn {
	keepsCache, keepsData := canWrite(c.cacheDir), canWrite(c.dataDir)
	if keepsCache && keepsData {
		return StandIn{Folder: new(scratch.Folder)}
	}
	standIn := StandIn{Folder: scratch.New(os.TempDir(), appName+"-")}
	if !keepsData {
		standIn.Notice = fmt.Sprintf("Nothing is kept once the app closes, because it may not write to %s. "+
			"To keep conversations, notes and privacy choices, ask for the right to write there, "+
			"or set SQL_AGENT_HOME to another folder.", c.dataDir)
	}
	path, err := standIn.Path()
	if err != nil {
		return standIn
	}
	if !keepsCache {
		c.cacheDir = filepath.Join(path, "cache")
	}
	// A copy that is not whole might lack a privacy choice, so it is not used.
	if data := filepath.Join(path, "data"); !keepsData && copyKept(c.dataDir, data) == nil {
		c.dataDir = data
	}
	return standIn
}

// canWrite reports whether files can be made in a folder, or else the folder itself. A full disk does not count
// against it, since that passes and has its own messages.
func canWrite(folder string) bool {
	probe, err := os.CreateTemp(folder, ".probe-")
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		return canWrite(parent)
	}
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return err == nil || errors.Is(err, syscall.ENOSPC)
}

// copyKept copies what the app has stored. It goes by name, because SQL_AGENT_HOME may hold other things too.
func copyKept(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		for _, pattern := range []string{"databases", "history.db", "history.db-journal", "*.json"} {
			if matches, _ := filepath.Match(pattern, entry.Name()); matches {
				if err := copyAll(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// copyAll copies a file or a folder. Unlike os.CopyFS, it copies what a link leads to.
func copyAll(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		names, err := original.Readdirnames(0)
		for _, name := range names {
			err = errors.Join(err, copyAll(filepath.Join(from, name), filepath.Join(to, name)))
		}
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}
