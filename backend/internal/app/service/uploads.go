package service

import (
	"fmt"
	"os"
	"path/filepath"

	"sqlqueryagent/backend/internal/source/sqlite/engine"
)

// UploadsDir is the folder for the copies of files that a browser has handed over.
func (s *Service) UploadsDir() string { return filepath.Join(s.config.CacheDir(), "uploads") }

// IsUpload reports whether a path lies among those copies.
func (s *Service) IsUpload(path string) bool {
	within, err := filepath.Rel(s.UploadsDir(), path)
	return err == nil && filepath.IsLocal(within) && within != "."
}

// UploadCaution says that rows may be missing from a database that a browser handed over without its write-ahead
// log. It is empty for any other location.
func (s *Service) UploadCaution(location string) string {
	if !s.IsUpload(location) || !engine.KeepsLog(location) {
		return ""
	}
	if _, err := os.Stat(location + "-wal"); err == nil {
		return ""
	}
	return fmt.Sprintf("This database can keep its latest rows in a second file, “%s-wal”, and they are not in this "+
		"copy. If that file lies beside the original, open both together.", filepath.Base(location))
}
