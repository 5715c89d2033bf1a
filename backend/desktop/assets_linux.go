package desktop

import (
	"math"
	"net/http"
	"syscall"

	"golang.org/x/sys/unix"
)

const firstAfterStandardStreams = 3

// KeepAssetsFromChildren wraps the handler of the page's files. Wails passes
// each file to WebKit through a pipe that a child process would inherit, and
// the page would then wait for the file's end for as long as that child lives.
func KeepAssetsFromChildren(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		next.ServeHTTP(w, r)
		// Wails closes the pipe only after this returns, and does not say which it is.
		_ = unix.CloseRange(firstAfterStandardStreams, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	})
}
