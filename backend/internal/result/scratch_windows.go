package result

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createScratch returns a file that lasts only while it is open.
func createScratch(dir string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL | windows.O_FILE_FLAG_DELETE_ON_CLOSE
	return os.OpenFile(filepath.Join(dir, "spool-"+rand.Text()), flags, 0o600)
}
