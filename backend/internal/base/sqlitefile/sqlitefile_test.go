package sqlitefile

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // registers the driver
)

func TestEachSystemsPaths(t *testing.T) {
	for _, c := range []struct{ path, vfs, want string }{
		{"C:/Users/Zoë/h.db", "", "file:///C:/Users/Zo%C3%AB/h.db?mode=ro"},
		{"//server/profiles$/ann/h.db", "", "file:////server/profiles$/ann/h.db?mode=ro"},
		{"/Volumes/a?b#c%/h.db", "unix-posix", "file:///Volumes/a%3Fb%23c%25/h.db?vfs=unix-posix&mode=ro"},
	} {
		if got := uri(c.path, c.vfs, []string{"mode=ro"}); got != c.want {
			t.Errorf("%s is %s, want %s", c.path, got, c.want)
		}
	}
	if got := uri("/a.db", "unix-posix", []string{"vfs=own"}); got != "file:///a.db?vfs=own" {
		t.Errorf("with a VFS of the caller's: %s", got)
	}
}

func TestSQLiteOpensThePathThatWasMeant(t *testing.T) {
	folder := t.TempDir()
	// A path with two slashes is spelt as a UNC path is. Windows reaches its own drives that way too.
	unc := "/" + filepath.ToSlash(folder)
	if drive := filepath.VolumeName(folder); drive != "" {
		unc = "//localhost/" + drive[:1] + "$" + filepath.ToSlash(folder[len(drive):])
	}
	for name, address := range map[string]string{
		"a #1 %41 ü.db": URI(filepath.Join(folder, "a #1 %41 ü.db")), "unc.db": uri(unc+"/unc.db", VFS(), nil),
	} {
		db, err := sql.Open("sqlite", address)
		if err != nil {
			t.Fatal(err)
		}
		if _, err = db.Exec("CREATE TABLE t (a)"); err == nil {
			_, err = os.Stat(filepath.Join(folder, name))
		}
		if db.Close(); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}
