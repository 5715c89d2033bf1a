// Package frontend holds the built page, for the window and the browser. It is not meant for other programs.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Files has no index.html until the frontend has been built.
func Files() fs.FS {
	// Sub fails only on a malformed name.
	files, _ := fs.Sub(built, "dist")
	return files
}
