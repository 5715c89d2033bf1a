// Package release holds today's code to what earlier releases stored and promised. It has only tests.
//
// Each folder in testdata/releases is named after a release's commit. It has the files that the release's own
// program stored, and records of how that program behaved. Today's code may add to a record, but may neither remove
// nor change anything in it. A record is therefore never edited, and never made again from later code.
//
// To add a release, clone it, build it with `build/run --version`, and run on Linux:
//
//	go test ./backend/internal/testing/release -release /absolute/path/of/the/clone
package release
