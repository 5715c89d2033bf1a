package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

const fakeVariable = "WORKER_TEST_FAKE"

func TestMain(m *testing.M) {
	if os.Getenv(fakeVariable) != "" {
		fmt.Println("a banner from some package's init")
		Serve(fakeEngine{}, 64<<20)
	}
	m.Run()
}

// fakeEngine takes a word such as "hang" in place of SQL, and behaves accordingly.
// Its first row always holds its process ID and its environment.
type fakeEngine struct{}

func (fakeEngine) Catalog(context.Context) (*source.Catalog, error) {
	return nil, problem.New(problem.BadFile, "gone")
}

func (fakeEngine) Query(ctx context.Context, word string, result *Result) error {
	var row Row
	row.Integer(int64(os.Getpid()))
	row.Text([]byte(strings.Join(os.Environ(), "\n")))
	err := errors.Join(result.Begin([]string{"id", "environment"}, func() error { return nil }), result.Add(&row))
	switch word {
	case "stream":
		for err == nil && ctx.Err() == nil {
			err = result.Add(&row)
		}
	case "hang":
		time.Sleep(time.Hour)
	case "hoard":
		var hoard [][]byte
		for len(hoard) < 1000 {
			hoard = append(hoard, make([]byte, 1<<20))
			time.Sleep(time.Millisecond)
		}
	case "panic":
		panic("the engine's bug")
	case "fail":
		return &source.QueryError{Fault: source.UnknownColumn, Message: "no such column: x", Name: "x"}
	}
	return errors.Join(err, result.Flush())
}

func fakeCommand(t *testing.T) Command {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return Command{Path: program, Env: []string{fakeVariable + "=1"}}
}

func newFakePool(t *testing.T) *Pool {
	pool := NewPool(fakeCommand(t))
	t.Cleanup(func() { pool.Close() })
	return pool
}

type eachRow func(row []source.Value) error

func (eachRow) Begin([]string) error           { return nil }
func (f eachRow) Row(row []source.Value) error { return f(row) }

var allRows = eachRow(func([]source.Value) error { return nil })

// workerID runs word as far as its first row, and returns the id of the process that answered.
func workerID(t *testing.T, pool *Pool, word string) (id int) {
	t.Helper()
	err := pool.Query(t.Context(), word, eachRow(func(row []source.Value) error {
		id, _ = strconv.Atoi(row[0].Text)
		return source.ErrEnough
	}))
	if err != nil {
		t.Errorf("%s: %v", word, err)
	}
	return id
}
