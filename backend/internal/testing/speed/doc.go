// Package speed measures the built programs, each beside its baseline.
// It needs Linux and the build tags "built" and "window"; build/bench runs it.
package speed
