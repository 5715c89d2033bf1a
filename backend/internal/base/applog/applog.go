// Package applog keeps the app's log, and turns panics into errors.
//
// A user must be able to hand the log to anyone, so it holds no cell, key, password, question, SQL or
// name of a user's file. The package's types see to that: a message must be a constant, and a Fact can
// only be a kind, a count or a duration. The package never touches slog's default logger, which belongs
// to the program that imports the Go API.
package applog

import (
	"context"
	"log/slog"
	"os"
	"reflect"
	"runtime"
	"sync/atomic"
	"time"
)

// Version is the app's version. It is set when a release is linked.
var Version = "development"

// constant is text that is fixed in the source code. Other packages cannot name the type, so they can
// pass a string literal for it, but not a string variable.
type constant string

// Fact is a detail of an entry that says nothing about the user's data.
type Fact struct{ attr slog.Attr }

// Kind is a Fact whose value is one of the constants of a named type, such as problem.Kind.
// An empty value is left out of the entry, and so is a plain string, which might hold anything.
func Kind[T ~string](name constant, value T) Fact {
	if value == "" || reflect.TypeFor[T]() == reflect.TypeFor[string]() {
		return Fact{}
	}
	return Fact{slog.String(string(name), string(value))}
}

// Count is a Fact that says how many there were of something.
func Count(name constant, count int) Fact { return Fact{slog.Int(string(name), count)} }

// Since is a Fact that says how long some work took.
func Since(started time.Time) Fact {
	return Fact{slog.Duration("took", time.Since(started).Round(time.Millisecond))}
}

// Log is the log in one folder. It is safe for concurrent use, and other processes may write to it too.
// An entry that cannot be written is dropped. A nil Log drops every entry.
type Log struct {
	file   *rotatedFile
	logger *slog.Logger
}

// latest is the log that was opened last. Recover writes to it, because a panic can come from code that
// is far from any Log.
var latest atomic.Pointer[Log]

// Open returns the log in a folder, and records that the app has started. A Log needs no closing.
func Open(folder string) *Log {
	// Each rotatedFile keeps a goroutine for good, so a program that opens the same log often reuses it.
	log := latest.Load()
	if log == nil || log.file.folder != folder {
		file := newRotatedFile(folder)
		log = &Log{file, slog.New(slog.NewTextHandler(file, nil)).With("pid", os.Getpid())}
		latest.Store(log)
	}
	log.write(slog.LevelInfo, "started", slog.String("version", Version), slog.String("system", system))
	return log
}

const system = runtime.GOOS + "/" + runtime.GOARCH

// Record adds an entry to the log.
func (l *Log) Record(message constant, facts ...Fact) {
	attrs := make([]slog.Attr, len(facts))
	for i, fact := range facts {
		attrs[i] = fact.attr
	}
	l.write(slog.LevelInfo, message, attrs...)
}

func (l *Log) write(level slog.Level, message constant, attrs ...slog.Attr) {
	if l != nil {
		l.logger.LogAttrs(context.Background(), level, string(message), attrs...)
	}
}
