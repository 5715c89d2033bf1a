// Package imported lets spreadsheets be queried, by copying them into a SQLite database in the app's cache. That
// database is used alone, or together with one of the user's. The original files are only read.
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

	"github.com/djherbis/times"

	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source/sheet"
)

const (
	// format must be raised whenever the way that files are read changes. That makes everything cached out of date.
	format = 3
	// unusedFor is how long a copy of someone's data stays in the cache after it was last used.
	unusedFor = 30 * 24 * time.Hour
)

// File is a spreadsheet at an absolute path, with the user's corrections.
type File struct {
	Path    string        `json:"path"`
	Choices sheet.Choices `json:"choices"`
}

// Progress is called with the name of the file being read, and the share of it that is done, from 0 to 1.
type Progress func(name string, share float64)

// studyShare is roughly the share of the work taken by the first pass over a file, which surveys it.
const studyShare = 0.3

// Cache is the folder of surveys and databases. Each file in it is named by a
// digest of everything that it depends on, and never changes.
type Cache struct{ Dir string }

func digest(parts ...any) string {
	// Marshal cannot fail, since callers pass only plain data.
	encoded, _ := json.Marshal(parts)
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(encoded, format)))
}

// stamp returns a text that changes whenever a file, or a spreadsheet in a folder, may have changed. A program can set
// a file's time of modification back, but not its time of change.
func stamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", sheet.Explain(path, err)
	}
	if !info.IsDir() {
		var changed int64
		if all, err := times.Stat(path); err == nil && all.HasChangeTime() {
			changed = all.ChangeTime().UnixNano()
		}
		return fmt.Sprintf("%q %d %d %d", path, info.Size(), info.ModTime().UnixNano(), changed), nil
	}
	members, err := sheet.Members(path)
	for i := 0; i < len(members) && err == nil; i++ {
		members[i], err = stamp(members[i])
	}
	return digest(path, members), sheet.Explain(path, err)
}

// Survey returns the survey of a file. It studies the file only if the cache has no survey of its present version.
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
		// If the survey cannot be saved, the file is simply studied again next time.
		_ = sharedfile.Replace(cached, content)
	}
	return survey, err
}

func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }

// Prune deletes files that have long been unused, and partial files left by a program that was killed.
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
