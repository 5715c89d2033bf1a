//go:build linux

package built

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
)

// patience is the time limit for each call, so that a hang fails the test.
const patience = 2 * time.Minute

// Program is the path of sql-agent.
func Program(t testing.TB) string {
	t.Helper()
	path := os.Getenv("SQL_AGENT_BINARY")
	if path == "" {
		t.Fatal("set SQL_AGENT_BINARY to the absolute path of the built sql-agent")
	}
	return path
}

// App is a running `sql-agent ui`. It is called as its page calls it, through the same methods that the window has.
// It is not safe for concurrent use.
type App struct {
	Family
	// Kill ends the program itself with no warning, and leaves its children to notice.
	Kill func()

	t      testing.TB
	output *json.Decoder
	socket *websocket.Conn
	calls  int
	ended  map[string]*workspace.Answer
}

// Start runs a command line that ends in `sql-agent ui` and its flags, until the test ends.
func Start(t testing.TB, command ...string) *App {
	t.Helper()
	program := exec.Command(command[0], slices.Concat(command[1:], []string{"--json", "--no-open", "--port", "0"})...)
	program.SysProcAttr, program.Stderr = &syscall.SysProcAttr{Setsid: true}, os.Stderr
	output, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	a := &App{
		Family: Family(program.Process.Pid), t: t, output: json.NewDecoder(output),
		ended: map[string]*workspace.Answer{},
	}
	a.Kill = sync.OnceFunc(func() { _, _ = program.Process.Kill(), program.Wait() })
	t.Cleanup(a.Kill)
	return a
}

func (a *App) connect(ctx context.Context) (err error) {
	var announced struct{ URL, Error string }
	if err := a.output.Decode(&announced); err != nil {
		return err
	}
	if announced.Error != "" {
		return problem.New(problem.BadSetting, "%s", announced.Error)
	}
	if a.socket, _, err = websocket.Dial(ctx, strings.Replace(announced.URL, "/?", "/bridge?", 1), nil); err == nil {
		a.socket.SetReadLimit(-1)
		a.t.Cleanup(func() { _ = a.socket.CloseNow() })
	}
	return err
}

type message struct {
	ID      int
	Value   json.RawMessage
	Problem *problem.Problem
	Event   *workspace.RunEvent
}

func (a *App) readUntil(done func(message) bool) (message, error) {
	ctx, cancel := context.WithTimeout(a.t.Context(), patience)
	defer cancel()
	for {
		var m message
		if err := wsjson.Read(ctx, a.socket, &m); err != nil {
			return m, err
		}
		if m.Event != nil && m.Event.Type == "end" {
			a.ended[m.Event.Run] = m.Event.Answer
		}
		if done(m) {
			return m, nil
		}
	}
}

func (a *App) send(method string, arguments []any) error {
	if a.socket == nil {
		if err := a.connect(a.t.Context()); err != nil {
			return err
		}
	}
	a.calls++
	return wsjson.Write(a.t.Context(), a.socket, map[string]any{"id": a.calls, "method": method,
		"arguments": arguments})
}

// CallEach calls a method with each list of arguments, and keeps up to atOnce of the calls under way.
func (a *App) CallEach(method string, atOnce int, lists [][]any) error {
	sent := 0
	for answered := range lists {
		for ; sent < min(answered+atOnce, len(lists)); sent++ {
			if err := a.send(method, lists[sent]); err != nil {
				return err
			}
		}
		reply, err := a.readUntil(func(m message) bool { return m.ID > 0 })
		if err != nil {
			return err
		} else if reply.Problem != nil {
			return reply.Problem
		}
	}
	return nil
}

// Call uses a method of the bridge. If the method refuses, the error is a *problem.Problem.
func Call[T any](a *App, method string, arguments ...any) (value T, err error) {
	if err := a.send(method, arguments); err != nil {
		return value, err
	}
	reply, err := a.readUntil(func(m message) bool { return m.ID == a.calls })
	switch {
	case err != nil:
		return value, err
	case reply.Problem != nil:
		return value, reply.Problem
	}
	return value, json.Unmarshal(reply.Value, &value)
}

// Open opens a database.
func (a *App) Open(location string) (workspace.Database, error) {
	return Call[workspace.Database](a, "OpenDatabase", rand.Text(), location)
}

// Job names new work on a database.
func Job(database workspace.Database) workspace.Job {
	return workspace.Job{Run: rand.Text(), Database: database.ID}
}

// Ask asks a question and waits for its answer. If sql is given, it answers the question in place of a model.
func (a *App) Ask(database workspace.Database, conversation, question, sql string) (*workspace.Answer, error) {
	job := Job(database)
	_, err := Call[any](a, "Ask", workspace.Request{Job: job, Conversation: conversation, Question: question, SQL: sql})
	if err == nil && a.ended[job.Run] == nil {
		_, err = a.readUntil(func(message) bool { return a.ended[job.Run] != nil })
	}
	defer delete(a.ended, job.Run)
	return a.ended[job.Run], err
}

// Must panics on an error that the test has not set out to cause.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
