package worker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

func TestWorkerOutlivesErrorsAndEarlyEnds(t *testing.T) {
	pool := newFakePool(t)
	first := workerID(t, pool, "stream")

	want := source.QueryError{Fault: source.UnknownColumn, Message: "no such column: x", Name: "x"}
	if got, ok := errors.AsType[*source.QueryError](pool.Query(t.Context(), "fail", allRows)); !ok || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if _, err := pool.Catalog(t.Context()); !problem.Is(err, problem.BadFile) {
		t.Errorf("got %v, want a bad file", err)
	}
	full := errors.New("disk full")
	failing := eachRow(func([]source.Value) error { return full })
	if err := pool.Query(t.Context(), "stream", failing); !errors.Is(err, full) {
		t.Errorf("got %v, want the sink's error", err)
	}
	if workerID(t, pool, "one") != first {
		t.Error("the worker was replaced")
	}
}

func TestWorkerThatWillNotStopIsReplaced(t *testing.T) {
	pool := newFakePool(t)
	if workerID(t, pool, "hang") == workerID(t, pool, "one") {
		t.Error("the worker was reused")
	}
}

func TestIdleWorkerThatDiedIsReplaced(t *testing.T) {
	pool := newFakePool(t)
	first := workerID(t, pool, "one")
	process := pool.idle[0].cmd.Process
	if err := process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, err := process.Wait(); err != nil {
		t.Fatal(err)
	}
	if workerID(t, pool, "one") == first {
		t.Error("the dead worker answered")
	}
}

func TestLostWorkerIsExplained(t *testing.T) {
	pool := newFakePool(t)
	for word, want := range map[string]source.QueryError{
		"panic": {Fault: source.Failed, Message: "the engine's bug"},
		"hoard": {Fault: source.TooLarge, Message: "memory"},
	} {
		got, ok := errors.AsType[*source.QueryError](pool.Query(t.Context(), word, allRows))
		if !ok || got.Fault != want.Fault || !strings.Contains(got.Message, want.Message) {
			t.Errorf("%s: got %+v, want %+v", word, got, want)
		}
		workerID(t, pool, "one")
	}
}

func TestMissingProgram(t *testing.T) {
	pool := NewPool(Command{Path: filepath.Join(t.TempDir(), "gone")})
	defer pool.Close()
	if err := pool.Query(t.Context(), "one", allRows); !problem.Is(err, problem.Internal) {
		t.Errorf("got %v", err)
	}
}

func TestWorkerGetsNoSecrets(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "secret-key")
	var environment string
	err := newFakePool(t).Query(t.Context(), "one", eachRow(func(row []source.Value) error {
		environment = row[1].Text
		return nil
	}))
	if err != nil || !strings.Contains(environment, fakeVariable) || strings.Contains(environment, "secret-key") {
		t.Errorf("got %v and the environment %q", err, environment)
	}
}

func TestFullPoolWaitsAndCloseEndsEverything(t *testing.T) {
	pool := newFakePool(t)
	var running sync.WaitGroup
	running.Add(MaxWorkers)
	ended := make(chan error)
	for range MaxWorkers {
		go func() {
			ended <- pool.Query(t.Context(), "hang", eachRow(func([]source.Value) error { running.Done(); return nil }))
		}()
	}
	running.Wait()

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := pool.Query(ctx, "one", allRows); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("one query too many gave %v", err)
	}
	pool.Close()
	for range MaxWorkers {
		if err := <-ended; !errors.Is(err, source.ErrClosed) {
			t.Errorf("a running query gave %v", err)
		}
	}
	if err := pool.Query(t.Context(), "one", allRows); !errors.Is(err, source.ErrClosed) {
		t.Errorf("a later query gave %v", err)
	}
}

func TestCancellingSomeQueriesSparesTheOthers(t *testing.T) {
	pool := newFakePool(t)
	var callers sync.WaitGroup
	for caller := range 3 * MaxWorkers {
		callers.Go(func() {
			for round := range 5 {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(caller*round)*time.Millisecond)
				if err := pool.Query(ctx, "one", allRows); err != nil && !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("got %v", err)
				}
				cancel()
				workerID(t, pool, "one")
			}
		})
	}
	callers.Wait()
}

func TestWorkerExitsInMidQueryWhenItsInputCloses(t *testing.T) {
	command := fakeCommand(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, command.Path)
	cmd.Env = command.Env
	var input bytes.Buffer
	w := bufio.NewWriter(&input)
	writeFrame(w, frameQuery, []byte("hang"))
	w.Flush()
	cmd.Stdin = &input
	if err := cmd.Run(); err != nil {
		t.Errorf("the worker ended with %v", err)
	}
}
