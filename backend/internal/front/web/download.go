package web

import (
	"crypto/rand"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"sqlqueryagent/backend/internal/app/workspace"
)

// downloads is the folder that holds each export until the browser has fetched it, or the server ends.
func (s *Server) downloads() string {
	return filepath.Join(s.Service.ScratchDir(), fmt.Sprint("downloads-", os.Getpid()))
}

func (s *Server) newDownload(name string) (workspace.Destination, error) {
	file := filepath.Join(rand.Text(), name)
	path := filepath.Join(s.downloads(), file)
	link := "/download?" + url.Values{"token": {s.token}, "file": {file}}.Encode()
	return workspace.Destination{Path: path, Link: link}, os.MkdirAll(filepath.Dir(path), 0o700)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("file")
	file, err := os.OpenInRoot(s.downloads(), name)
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
