//go:build unix

package sqlite_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"sqlqueryagent/backend/internal/testing/testkit"
)

// rerunUnprivileged runs the test again as an ordinary user if it is running as root, since
// file permissions do not apply to root. It reports whether it did.
func rerunUnprivileged(t *testing.T) bool {
	if os.Getuid() != 0 {
		return false
	}
	folder, err := os.MkdirTemp("", "unprivileged")
	must(t, err)
	defer os.RemoveAll(folder)
	must(t, os.Chmod(folder, 0o777))
	self, err := os.Executable()
	must(t, err)
	program := filepath.Join(folder, "test")
	must(t, os.WriteFile(program, read(t, self), 0o755))

	const nobody = 65534
	cmd := exec.Command(program, "-test.run=^"+t.Name()+"$")
	cmd.Dir, cmd.Env = folder, []string{"TMPDIR=" + folder}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	output, err := cmd.CombinedOutput()
	if cmd.Process == nil {
		t.Skipf("skipped: cannot run as another user: %v", err)
	}
	if err != nil {
		t.Errorf("as another user: %v\n%s", err, output)
	}
	return true
}

func TestPermissions(t *testing.T) {
	if rerunUnprivileged(t) {
		return
	}
	for name, state := range logStates {
		t.Run("unwritable folder, "+name, func(t *testing.T) {
			path := state.create(t)
			files, err := filepath.Glob(path + "*")
			must(t, err)
			for _, file := range files {
				must(t, os.Chmod(file, 0o444))
			}
			must(t, os.Chmod(filepath.Dir(path), 0o555))
			defer func() { must(t, os.Chmod(filepath.Dir(path), 0o755)) }()

			before := fingerprint(t, path)
			wantRows(t, open(t, path), "SELECT count(*) FROM t", state.rows)
			wantUntouched(t, path, before)
		})
	}
	t.Run("unreadable parts", func(t *testing.T) {
		path := copyOf(t, liveLog(t), "-wal", "-shm")
		must(t, os.Chmod(path+"-shm", 0))
		wantRows(t, open(t, path), "SELECT count(*) FROM t", "4")
		must(t, os.Chmod(path+"-wal", 0))
		wantBadFile(t, openError(path), "files beside it")
		must(t, os.Chmod(path, 0))
		wantBadFile(t, openError(path), "permission")
	})
}

func TestLinkLeadsToTheLog(t *testing.T) {
	link := filepath.Join(t.TempDir(), "what?mode=rw")
	must(t, os.Symlink(liveLog(t), link))
	db := open(t, link)
	wantRows(t, db, "SELECT count(*) FROM t", "4")
}

func TestNameThatLooksLikeOptions(t *testing.T) {
	path := filepath.Join(t.TempDir(), `a\b?mode=rw`)
	must(t, os.Rename(testkit.Database(t, shop), path))
	wantRows(t, open(t, path), "SELECT count(*) FROM t", "3")
}

func TestPipeIsNotWaitedOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	must(t, syscall.Mkfifo(path, 0o600))
	wantBadFile(t, openError(path), "not a file")
}

func TestReplacedAndDeleted(t *testing.T) {
	path := testkit.Database(t, shop)
	db := open(t, path)
	wantRows(t, db, "SELECT count(*) FROM t", "3")
	must(t, os.Rename(testkit.Database(t, shop+"DELETE FROM t"), path))
	wantRows(t, db, "SELECT count(*) FROM t", "0")

	must(t, os.Remove(path))
	wantBadFile(t, db.Query(t.Context(), "SELECT 1", &result{}), "could not be found")
	_, err := db.Catalog(t.Context())
	wantBadFile(t, err, "could not be found")
}
