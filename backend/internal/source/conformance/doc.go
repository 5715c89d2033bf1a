// Package conformance is the one suite that every kind of source passes, on real files and servers.
package conformance
