package child

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Find returns a program that ships with this one: beside it, in a folder of the program's name there, or else on the PATH.
func Find(name string) (string, error) {
	self, _ := os.Executable()
	if target, err := filepath.EvalSymlinks(self); err == nil {
		for _, folder := range []string{"", name + ".d"} {
			if found, err := exec.LookPath(filepath.Join(filepath.Dir(target), folder, name)); err == nil {
				return found, nil
			}
		}
	}
	return exec.LookPath(name)
}
