package scratch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAbandonedFoldersAreDeleted(t *testing.T) {
	parent := t.TempDir()
	pathOf := func(folder *Folder) string {
		path, err := folder.Path()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(folder.Remove)
		return path
	}
	killed, otherKind, removed := New(parent, "a-"), New(parent, "b-"), New(parent, "a-")
	users := filepath.Join(parent, "a-folder of the user's")
	stays := map[string]bool{
		pathOf(New(parent, "a-")): true, users: true, pathOf(otherKind): true,
		pathOf(killed): false, pathOf(removed): false,
	}
	if err := os.Mkdir(users, 0o700); err != nil {
		t.Fatal(err)
	}
	_, _ = killed.lock.Unlock(), otherKind.lock.Unlock()
	removed.Remove()

	New(parent, "a-")
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s should stay: %t, but got %v", path, want, err)
		}
	}
}
