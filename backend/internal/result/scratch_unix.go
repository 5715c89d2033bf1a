//go:build !windows

package result

import "os"

// createScratch returns a file with no name, which lasts only while it is open.
func createScratch(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "spool-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
