package release_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// releases returns the folder of each recorded release or, while one is being recorded, of that one alone.
func releases(t *testing.T) []string {
	t.Helper()
	if recording() {
		commit, err := exec.Command("git", "-C", *clone, "rev-parse", "--short=7", "HEAD").Output()
		check(t, err)
		return []string{filepath.Join(testdata, "releases", strings.TrimSpace(string(commit)))}
	}
	folders, _ := filepath.Glob(filepath.Join(testdata, "releases", "*"))
	if len(folders) == 0 {
		t.Fatal("no release is recorded")
	}
	return folders
}

// hold requires each fact that a release recorded in the named file, one to a line, to be among today's facts.
func hold(t *testing.T, name string, facts []string) {
	t.Helper()
	for _, release := range releases(t) {
		if recording() {
			slices.Sort(facts)
			write(t, filepath.Join(release, name), strings.Join(slices.Compact(facts), "\n")+"\n")
			continue
		}
		recorded := strings.Split(strings.TrimSpace(read(t, release, name)), "\n")
		for _, fact := range missing(recorded, facts) {
			t.Errorf("true of release %s, but no longer: %s", filepath.Base(release), fact)
		}
	}
}

func missing(recorded, today []string) []string {
	return slices.DeleteFunc(slices.Clone(recorded), func(fact string) bool { return slices.Contains(today, fact) })
}
