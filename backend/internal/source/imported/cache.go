// Package imported makes spreadsheets into tables of a SQLite database in the app's cache,
// which stands alone or is joined to one of the user's. The originals are only read.
package imported

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source/sheet"
)

const (
	// format changes whenever a file would be read otherwise than before, which outdates the cache.
	format = 1
	// unusedFor is how long a copy of someone's data stays in the cache.
	unusedFor = 30 * 24 * time.Hour
)

// File is a spreadsheet at an absolute path, with the user's corrections.
type File struct {
	Path    string        `json:"path"`
	Choices sheet.Choices `json:"choices"`
}

// Progress is told of the file that is being read, and of the share of that work that is done.
type Progress func(name string, share float64)

// studyShare is about the part of the work that the first reading of a file takes.
const studyShare = 0.3

// Cache is the folder of surveys and databases. Each is named after all that it depends on, and never changes.
type Cache struct{ Dir string }

func digest(parts ...any) string {
	encoded, _ := json.Marshal(parts) // they hold nothing that cannot be
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(encoded, format)))
}

// stamp changes when a file may have.
func stamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", sheet.Explain(path, err)
	}
	return fmt.Sprintf("%q %d %d", path, info.Size(), info.ModTime().UnixNano()), nil
}

// Survey studies a file, unless it has been as it is now.
func (c Cache) Survey(ctx context.Context, file File, progress Progress) (*sheet.Survey, error) {
	state, err := stamp(file.Path)
	if err != nil {
		return nil, err
	}
	cached, survey := filepath.Join(c.Dir, digest(state, file.Choices.Layout())+".json"), &sheet.Survey{}
	if content, err := os.ReadFile(cached); err == nil && json.Unmarshal(content, survey) == nil {
		touch(cached)
		return survey, nil
	}
	survey, err = sheet.Study(ctx, file.Path, file.Choices, func(share float64) {
		progress(filepath.Base(file.Path), studyShare*share)
	})
	if content, _ := json.Marshal(survey); err == nil {
		_ = sharedfile.Replace(cached, content) // without it, the file is studied again
	}
	return survey, err
}

func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// Prune deletes what has long been unused, and what a killed program left half made.
func (c Cache) Prune() {
	files, _ := filepath.Glob(filepath.Join(c.Dir, "*"))
	for _, file := range files {
		limit := unusedFor
		if filepath.Ext(file) == partialEnding {
			limit = time.Hour
		}
		if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > limit {
			_ = os.Remove(file)
		}
	}
}

// earlier lists the databases that were made for the same owner, the last used first.
func (c Cache) earlier(owner string) []string {
	entries, _ := os.ReadDir(c.Dir)
	used := map[string]time.Time{}
	var found []string
	for _, entry := range entries {
		matches, _ := filepath.Match(owner+"-*.db", entry.Name())
		if info, err := entry.Info(); matches && err == nil {
			path := filepath.Join(c.Dir, entry.Name())
			found, used[path] = append(found, path), info.ModTime()
		}
	}
	slices.SortFunc(found, func(a, b string) int { return used[b].Compare(used[a]) })
	return found
}
