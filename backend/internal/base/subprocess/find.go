package subprocess

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Find returns a program that ships with this one: beside it, or else on the PATH.
func Find(name string) (string, error) {
	self, _ := os.Executable()
	if target, err := filepath.EvalSymlinks(self); err == nil {
		if found, err := exec.LookPath(filepath.Join(filepath.Dir(target), name)); err == nil {
			return found, nil
		}
	}
	return exec.LookPath(name)
}
