// Package sturdiness tests the built program against kills, full disks, damaged files and input past its limits.
// It needs Linux and the build tag "built"; build/test runs it.
package sturdiness
