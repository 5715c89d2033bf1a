package release_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// restored is a copy of what a release stored, with the user's files beside it as they were in the end.
type restored struct {
	root  string
	model *llmtest.Server
	// toNeutral turns this copy's paths into those that the release saw.
	toNeutral *strings.Replacer
}

func (r restored) path(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

// ownFolder is how the releases name the folder for a file's notes, privacy choices and reading choices.
func ownFolder(path string) string {
	return fmt.Sprintf("%s-%.6x", filepath.Base(path), sha256.Sum256([]byte(path)))
}

// restore moves a release's home from neutralRoot to a temporary folder. It changes only what holds a path: the
// folders' names, the history's list of databases and the added files in reading.json. Every turn, tile and stored
// row stays as the release wrote it.
func restore(t *testing.T, release string) restored {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	r := restored{root: root, model: isolate(t)}
	t.Setenv("SQL_AGENT_HOME", r.path("home"))
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "")
	layOutFiles(t, root)
	alter(t, r.path("shop.db"), lateSale)
	check(t, os.CopyFS(r.path("home"), os.DirFS(filepath.Join(release, "home"))))

	history := r.path("home/history.db")
	replacements := []string{filepath.ToSlash(root), neutralRoot}
	for _, name := range []string{"shop.db", "ledger.csv", "bank.csv"} {
		before, now := neutralRoot+"/"+name, r.path(name)
		folder := r.path("home/databases/" + ownFolder(now))
		check(t, os.Rename(r.path("home/databases/"+ownFolder(before)), folder))
		alter(t, history, "UPDATE databases SET path = ?, folder = ? WHERE path = ?", now, folder, before)
		replacements = append(replacements, ownFolder(now), ownFolder(before))
	}
	reading := r.path("home/databases/" + ownFolder(r.path("ledger.csv")) + "/reading.json")
	write(t, reading, strings.ReplaceAll(read(t, reading), encode(neutralRoot+"/bank.csv"), encode(r.path("bank.csv"))))
	r.toNeutral = strings.NewReplacer(replacements...)
	return r
}

// eachRelease runs a test on a fresh copy of what each release stored.
func eachRelease(t *testing.T, test func(t *testing.T, r restored)) {
	if recording() {
		t.Skip("this checks today's code, and records nothing")
	}
	for _, release := range releases(t) {
		t.Run(filepath.Base(release), func(t *testing.T) { test(t, restore(t, release)) })
	}
}
