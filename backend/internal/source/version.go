package source

import (
	"fmt"
	"os"
	"path/filepath"
)

// FileVersion computes Source.Version for a file, from the size and modification time of the file and its logs. A
// log's path is the file's path plus one of logEndings, such as "-wal". It takes no lock.
func FileVersion(path string, logEndings ...string) string {
	path, _ = filepath.EvalSymlinks(path)
	version := path
	for _, ending := range append([]string{""}, logEndings...) {
		if info, err := os.Stat(path + ending); err == nil && info.Size() > 0 {
			version += fmt.Sprint(" ", info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return version
}
