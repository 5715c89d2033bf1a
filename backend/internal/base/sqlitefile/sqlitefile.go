// Package sqlitefile names a file to SQLite in the way that works on every system and drive.
package sqlitefile

import (
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// URI returns the URI of a file, with parameters such as "mode=ro". The path may be a UNC path. The URI names
// the VFS for this system, unless a parameter names another.
func URI(path string, parameters ...string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return uri(filepath.ToSlash(path), VFS(), parameters)
}

func uri(path, vfs string, parameters []string) string {
	if !strings.HasPrefix(path, "/") {
		// In a URI, a slash comes before a Windows drive letter.
		path = "/" + path
	}
	if vfs != "" && !slices.ContainsFunc(parameters, func(p string) bool { return strings.HasPrefix(p, "vfs=") }) {
		parameters = append([]string{"vfs=" + vfs}, parameters...)
	}
	// The URI's host is left empty, since SQLite refuses any other. A UNC path keeps both its slashes after that.
	return (&url.URL{Scheme: "file", Path: path, RawQuery: strings.Join(parameters, "&")}).String()
}

// VFS names the layer through which SQLite should reach files, or is empty for its default. On macOS the default
// locks files on an SMB or AFP share with fsctl, which panics in this build of SQLite.
func VFS() string {
	if runtime.GOOS == "darwin" {
		return "unix-posix"
	}
	return ""
}
