package web

import (
	"crypto/rand"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"sqlqueryagent/backend/internal/app/workspace"
)

func (s *Server) newDownload(name string) (workspace.Destination, error) {
	folder, err := s.transit.Path()
	if err != nil {
		return workspace.Destination{}, err
	}
	file := filepath.Join(rand.Text(), name)
	path := filepath.Join(folder, file)
	link := "/download?" + url.Values{"token": {s.token}, "file": {file}}.Encode()
	return workspace.Destination{Path: path, Link: link}, os.MkdirAll(filepath.Dir(path), 0o700)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("file")
	// If there is no folder, opening fails.
	folder, _ := s.transit.Path()
	file, err := os.OpenInRoot(folder, name)
	if err != nil {
		http.Error(w, "This file is no longer here. Export it again.", http.StatusNotFound)
		return
	}
	defer os.Remove(file.Name())
	defer file.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition",
		mime.FormatMediaType("attachment", map[string]string{"filename": filepath.Base(name)}))
	http.ServeContent(w, r, "", time.Time{}, file)
}
