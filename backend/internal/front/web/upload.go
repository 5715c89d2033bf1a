package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

const maxUploadSize = 8 << 30

// upload keeps a copy of a file, since a browser does not tell where one is, and replies with the copy's path. The
// page sends a database's log or journal after the database itself, beside whose copy it goes.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	name, beside := r.URL.Query().Get("name"), r.URL.Query().Get("beside")
	switch {
	case beside != "" && !s.Service.IsUpload(beside), !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) ||
		name == ".":
		http.Error(w, "That is not the name of a file. Choose a database file.", http.StatusBadRequest)
		return
	case r.ContentLength > maxUploadSize:
		http.Error(w, "A browser can hand over files of up to 8 GB. Open this one with: sql-agent ui --db FILE",
			http.StatusRequestEntityTooLarge)
		return
	}
	path, err := s.store(name, beside, http.MaxBytesReader(w, r.Body, maxUploadSize))
	if err != nil {
		http.Error(w, "The file could not be copied ("+err.Error()+"). Open it with: sql-agent ui --db FILE",
			http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, path)
}

func (s *Server) store(name, beside string, content io.Reader) (path string, err error) {
	folder, err := s.transit.Path()
	if err != nil {
		return "", err
	}
	partial, err := os.CreateTemp(folder, "upload-")
	if err != nil {
		return "", err
	}
	defer os.Remove(partial.Name())
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(partial, digest), content)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return "", err
	}
	if path = filepath.Join(filepath.Dir(beside), name); beside == "" {
		path = placeFor(s.Service.UploadsDir(), name, size, digest.Sum(nil))
	}
	// An engine would replay an earlier copy's log into this one.
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".wal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.Rename(partial.Name(), path)
}

// placeFor finds the copy with the same content, or else a free place. Two files may share a name, as each month's
// export does, so a further one goes into a numbered folder. It keeps its name, by which its tables are known.
func placeFor(uploads, name string, size int64, digest []byte) string {
	for n, path := 2, filepath.Join(uploads, name); ; n++ {
		info, err := os.Stat(path)
		if err != nil || info.Size() == size && bytes.Equal(digestOf(path), digest) {
			return path
		}
		path = filepath.Join(uploads, fmt.Sprint("copy ", n), name)
	}
}

// digestOf returns nil for a file that cannot be read.
func digestOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return nil
	}
	return digest.Sum(nil)
}
