package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/subprocess"
	"sqlqueryagent/backend/internal/source"
)

// Command says how to start a worker.
type Command struct {
	Path string
	// Env is the worker's environment, to which the few variables in inherited are added.
	// Nothing else is passed on, so no key or password reaches a worker.
	Env []string
	// Single is for a worker that holds tables of its own, so that a second worker could not stand in for it.
	Single bool
	// Patience is how long a request waits for a busy worker before it takes another. It is for an engine that is
	// slow to start, and uses every processor for one query.
	Patience time.Duration
	// Background makes the worker give way to other programs.
	Background bool
}

// inherited names the environment variables that a worker keeps: those needed to start a program, and the time zone.
var inherited = []string{"PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "TZ", "TZDIR"}

const (
	// stopGrace is how long a worker has to end a request that is no longer wanted.
	stopGrace = 200 * time.Millisecond
	// exitGrace bounds the wait for a killed worker, which a stalled disk can hold up.
	exitGrace = 500 * time.Millisecond
)

// process is one worker, as the program sees it. Only kill and end may be called concurrently.
type process struct {
	cmd    *exec.Cmd
	input  *bufio.Writer
	output io.Closer
	frames *frameReader
	stderr firstBytes
	// end kills the worker, waits for it, and says how it ended.
	end func() error
	// ready is true between requests, when the next frame read will belong to the next request.
	ready bool
}

func start(ctx context.Context, command Command) (*process, error) {
	p := &process{cmd: exec.Command(command.Path)}
	p.cmd.Env = append(inheritedEnv(), command.Env...)
	p.cmd.SysProcAttr = subprocess.Detached()
	p.cmd.Stderr = &p.stderr
	p.end = sync.OnceValue(p.killAndWait)
	input, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, cannotStart(err)
	}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, cannotStart(err)
	}
	if err := p.cmd.Start(); err != nil {
		return nil, cannotStart(err)
	}
	if command.Background {
		subprocess.LowerPriority(p.cmd.Process.Pid)
	}
	p.input, p.output, p.frames = bufio.NewWriter(input), output, newFrameReader(output)

	spare := context.AfterFunc(ctx, p.kill)
	err = p.frames.skipToGreeting()
	if killed := !spare(); killed || err != nil {
		return nil, cannotStart(p.end())
	}
	return p, nil
}

func inheritedEnv() []string {
	// The slice must not be nil, since a nil Env makes a command inherit everything.
	env := []string{}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func cannotStart(cause error) error {
	return problem.New(problem.Internal,
		"The part of the program that reads databases could not start (%v). Restart the program and try again.", cause)
}

func (p *process) send(kind frameKind, payload []byte) error {
	p.ready = false
	writeFrame(p.input, kind, payload)
	return p.input.Flush()
}

// receive passes the frames of an answer to handle, until they end or handle fails.
func (p *process) receive(handle func(frameKind, []byte) error) error {
	for {
		kind, payload, err := p.frames.next()
		if err != nil {
			return errLost
		}
		if kind == frameEnd {
			p.ready = true
			return decodeFailure(payload)
		}
		if err := handle(kind, payload); err != nil {
			p.stop()
			return err
		}
	}
}

// stop asks the worker to end the running request. The process stays reusable if
// it obeys within stopGrace, and is killed otherwise.
func (p *process) stop() {
	timer := time.AfterFunc(stopGrace, p.kill)
	if p.send(frameStop, nil) == nil {
		// The rest of the answer is read and dropped.
		_ = p.receive(func(frameKind, []byte) error { return nil })
	}
	p.ready = timer.Stop() && p.ready
}

// kill kills the process and closes its output, which wakes any goroutine that is waiting to read.
func (p *process) kill() {
	// An error only means that the process has already ended.
	_ = p.cmd.Process.Kill()
	p.output.Close()
}

func (p *process) killAndWait() error {
	p.kill()
	exited := make(chan error, 1)
	go func() { exited <- p.cmd.Wait() }()
	select {
	case <-time.After(exitGrace):
		return errLost
	case err := <-exited:
		if err == nil {
			err = errLost
		}
		if line, _, _ := strings.Cut(string(p.stderr), "\n"); line != "" {
			return fmt.Errorf("%w: %s", err, line)
		}
		return err
	}
}

var errLost = errors.New("no answer")

// crashed explains the end of a worker that was lost in mid-request.
func crashed(how error) *source.QueryError {
	if exit, ok := errors.AsType[*exec.ExitError](how); ok && exit.ExitCode() == exitOutOfMemory {
		return OutOfMemory()
	}
	return &source.QueryError{
		Fault:   source.Failed,
		Message: fmt.Sprintf("The database engine stopped unexpectedly (%v).", how),
	}
}

// firstBytes keeps the start of what is written to it, where a crash gives its reason.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	const size = 200
	*b = append(*b, p[:min(len(p), size-len(*b))]...)
	return len(p), nil
}
