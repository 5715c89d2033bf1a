// Package engine is SQLite as it runs inside a worker process. It calls SQLite's
// C interface directly, because the database/sql driver has no way to make a
// connection truly read-only and rewrites the values that it reads.
//
// New configures SQLite for the whole process, so a process has one Engine and
// no other use of SQLite. Only IsKeyword and KeepsLog are for use elsewhere.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/worker"
)

// Limits cap the resources that SQLite may use, in bytes.
type Limits struct {
	// Heap caps SQLite's memory, including the state of aggregates.
	Heap int64
	// Spill caps the temporary files of sorts and subqueries.
	Spill int64
}

const (
	// keepOpen is how long an unused connection stays open. It is long enough to serve a burst of
	// queries, but short because Windows lets nobody replace a file that is open.
	keepOpen = time.Second
	// attempts is how many times a read is tried when another program disturbs it.
	attempts   = 5
	retryDelay = 10 * time.Millisecond
)

// Engine reads one file, as it is at the time of each call.
type Engine struct {
	// Unlocked, if set before the first call, has the file read without the lock that would keep its owner from
	// writing. The caller must then use stamps to make sure that nothing was written meanwhile.
	Unlocked bool

	path     string
	imported string
	hidden   []source.ColumnName
	tls      *libc.TLS
	setupErr error

	// mu keeps calls and the idle timer from running at the same time.
	mu   sync.Mutex
	conn *conn
	idle *time.Timer
}

var _ worker.Engine = (*Engine)(nil)

// New returns an engine for a file, which is not opened until the first call. The hidden
// columns are left out of the catalogue, and no statement can read them. If imported names a
// database, its tables are read as if they were the file's own.
func New(path, imported string, hidden []source.ColumnName, limits Limits) *Engine {
	e := &Engine{path: path, imported: imported, hidden: hidden, tls: libc.NewTLS()}
	e.setupErr = configureProcess(e.tls, limits)
	e.idle = time.AfterFunc(keepOpen, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.disconnect()
	})
	return e
}

func configureProcess(tls *libc.TLS, limits Limits) error {
	lib.PatchIssue199()
	// Another package's init may have started SQLite, which can be configured only while it is shut down.
	lib.Xsqlite3_shutdown(tls)
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	// The heap limit is ignored unless memory is counted.
	if lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_MEMSTATUS, on) != lib.SQLITE_OK ||
		lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_SINGLETHREAD, 0) != lib.SQLITE_OK ||
		lib.Xsqlite3_initialize(tls) != lib.SQLITE_OK ||
		registerFileSystem(tls, limits.Spill) != lib.SQLITE_OK {
		return errors.New("SQLite could not be configured")
	}
	lib.Xsqlite3_hard_heap_limit64(tls, limits.Heap)
	return nil
}

func (e *Engine) Catalog(ctx context.Context) (catalog *source.Catalog, err error) {
	err = e.read(ctx, func() bool { return true }, func(c *conn) (err error) {
		if catalog, err = c.catalog(); err != nil {
			return err
		}
		return c.file.verify()
	})
	return catalog, err
}

func (e *Engine) Query(ctx context.Context, sql string, result *worker.Result) error {
	if err := refuseEarly(sql); err != nil {
		return err
	}
	return e.read(ctx, result.Discard, func(c *conn) error { return c.query(sql, result) })
}

// read runs work on a connection to the file. If another program disturbed the read, it runs
// work again, provided that undo can take back what work has done so far.
func (e *Engine) read(ctx context.Context, undo func() bool, work func(*conn) error) error {
	if e.setupErr != nil {
		return e.setupErr
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.idle.Reset(keepOpen)
	for attempt := 1; ; attempt++ {
		err := e.attempt(ctx, work)
		if !isPassing(err) {
			return explain(err, e.path)
		}
		e.disconnect()
		if attempt == attempts || !undo() {
			return explain(err, e.path)
		}
		time.Sleep(retryDelay)
	}
}

func (e *Engine) attempt(ctx context.Context, work func(*conn) error) error {
	running, concealed = request{ctx: ctx}, nil
	if e.conn == nil || !e.conn.file.isCurrent(e.path) {
		e.disconnect()
		file, err := inspect(e.path)
		if err != nil {
			return err
		}
		if e.Unlocked && file.access == withLocks {
			file.access = withoutLog
		}
		if e.conn, err = connect(e.tls, file, e.imported); err != nil {
			return err
		}
	}
	err := e.conn.inSnapshot(func(c *conn) (err error) {
		if concealed, err = c.conceal(e.hidden); err != nil {
			return err
		}
		return work(c)
	})
	// A file that changes under its reader looks damaged, though it is not.
	failure, ok := errors.AsType[*sqliteError](err)
	if ok && failure.code != lib.SQLITE_BUSY && e.conn.file.verify() != nil {
		err = errChanged
	}
	if !e.conn.file.canStayOpen() {
		e.disconnect()
	}
	return err
}

func (e *Engine) disconnect() {
	if e.conn != nil {
		e.conn.close()
		e.conn = nil
	}
}
