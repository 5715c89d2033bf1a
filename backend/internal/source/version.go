package source

import (
	"fmt"
	"os"
	"path/filepath"
)

// FileVersion is the Version of a file and of the log that has its name and an ending. It takes no lock.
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
