package applog

import (
	"fmt"
	"log/slog"
	"path"
	"runtime"
	"strings"
)

const maxFrames = 64

// Recover stops a panic, so that a bug ends one piece of work and not the program. It logs the stack,
// and sets *err unless err is nil. It must be deferred directly:
//
//	defer applog.Recover(&err)
func Recover(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	latest.Load().write(slog.LevelError, "recovered from a panic",
		slog.String("cause", describe(cause)), slog.String("stack", stack()))
	if err != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}

// describe gives the text of the runtime's own errors, such as an index out of range. Of any other
// value it gives only the type, because the value may quote the user's data.
func describe(cause any) string {
	if err, ok := cause.(runtime.Error); ok {
		return err.Error()
	}
	return fmt.Sprintf("a value of type %T", cause)
}

// stack lists the calls that led to the panic, innermost first. It does not use debug.Stack, which
// also prints each call's arguments, and the folders in which the program was built.
func stack() string {
	const ownFrames = 3 // runtime.Callers, stack and Recover
	callers := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	var calls []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		calls = append(calls, fmt.Sprintf("%s (%s:%d)", frame.Function, path.Base(frame.File), frame.Line))
	}
	return strings.Join(calls, " <- ")
}
