package subprocess

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Find returns the path of a program that ships with this one. It looks beside this program, and then on the
// PATH.
func Find(name string) (string, error) {
	self, _ := os.Executable()
	if target, err := filepath.EvalSymlinks(self); err == nil {
		if found, err := exec.LookPath(filepath.Join(filepath.Dir(target), name)); err == nil {
			return found, nil
		}
	}
	return exec.LookPath(name)
}
