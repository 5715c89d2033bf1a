// Package lazy puts work off that would otherwise be done each time the program, or one of its workers, starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles the pattern when it is first called. It is for a package's variables.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
