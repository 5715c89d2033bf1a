package desktop_test

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"sqlqueryagent/backend/desktop"
)

func TestAChildStartedWhileAFileIsServedDoesNotHoldItsPipe(t *testing.T) {
	var pipe [2]int
	child, started := exec.CommandContext(t.Context(), "sleep", "600"), make(chan error, 1)
	serveAsWailsDoes := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if err := syscall.Pipe2(pipe[:], syscall.O_NONBLOCK); err != nil {
			t.Fatal(err)
		}
		go func() { started <- child.Start() }()
		// This gives the child its chance to start too early.
		time.Sleep(100 * time.Millisecond)
	})

	desktop.KeepAssetsFromChildren(serveAsWailsDoes).ServeHTTP(httptest.NewRecorder(), nil)
	if err := <-started; err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = child.Wait(), syscall.Close(pipe[0]) })
	_ = syscall.Close(pipe[1])

	// The child may still be closing its copies of the pipe.
	var err error
	for range 500 {
		if _, err = syscall.Read(pipe[0], make([]byte, 1)); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the pipe has not ended: %v", err)
}
