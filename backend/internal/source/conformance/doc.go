// Package conformance holds the test suite that every kind of source must pass. It runs on real files and servers.
package conformance
