package web

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

const maxUploadSize = 8 << 30

// upload keeps a copy of a file, since a browser does not tell where one is, and replies with the copy's path.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	switch {
	case !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || name == ".":
		http.Error(w, "That is not the name of a file. Choose a database file.", http.StatusBadRequest)
		return
	case r.ContentLength > maxUploadSize:
		http.Error(w, "A browser can hand over files of up to 8 GB. Open this one with: sql-agent ui --db FILE",
			http.StatusRequestEntityTooLarge)
		return
	}
	path := filepath.Join(s.Service.UploadsDir(), name)
	if err := s.store(path, http.MaxBytesReader(w, r.Body, maxUploadSize)); err != nil {
		http.Error(w, "The file could not be copied ("+err.Error()+"). Open it with: sql-agent ui --db FILE",
			http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, path)
}

// store replaces a copy. The page sends a database's log or journal after the database itself.
func (s *Server) store(path string, content io.Reader) error {
	folder, err := s.transit.Path()
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	partial, err := os.CreateTemp(folder, "upload-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, content)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	// An engine would replay an earlier copy's log into this one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".wal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(partial.Name(), path)
}
