package web

import (
	"cmp"
	"io"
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
	path := filepath.Join(s.Config.CacheDir(), "uploads", name)
	if err := store(path, http.MaxBytesReader(w, r.Body, maxUploadSize)); err != nil {
		http.Error(w, "The file could not be copied ("+err.Error()+"). Open it with: sql-agent ui --db FILE",
			http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, path)
}

func store(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, content)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
