package engine

import (
	"cmp"
	"context"
	"os"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

const (
	maxValueSize = 256 << 20
	// lockWaitMillis is how long a query waits for another program to finish writing.
	lockWaitMillis = 2000
	// stepsBetweenChecks is how many steps SQLite's virtual machine runs between checks of the request's context.
	stepsBetweenChecks = 10_000
)

// request is what SQLite's callbacks know about the call in progress.
type request struct {
	ctx context.Context
	// denied says what the statement would have done if the authorizer had not refused it.
	denied string
	// spillFull is true once a temporary file was refused more space.
	spillFull bool
	// stepping is true once the caller's statement has begun to run.
	stepping bool
	// trialSteps is how many steps a trial has left. It is zero outside a trial.
	trialSteps int
}

// running is the request in progress. It is global because a C callback cannot carry a Go
// pointer, and that is safe because a process serves one request at a time.
var running request

// conn is a connection that can only read.
type conn struct {
	tls  *libc.TLS
	db   uintptr
	file *file
	// imported is the path of the database of spreadsheets, which is either the file itself
	// or attached to it. It is empty if there are no spreadsheets.
	imported string
}

func connect(tls *libc.TLS, file *file, imported string) (*conn, error) {
	uri, pop := pushString(tls, file.uri())
	defer pop()
	out := tls.Alloc(pointerSize)
	defer tls.Free(pointerSize)

	const flags = lib.SQLITE_OPEN_READONLY | lib.SQLITE_OPEN_URI | lib.SQLITE_OPEN_EXRESCODE
	code := lib.Xsqlite3_open_v2(tls, uri, out, flags, 0)
	c := &conn{tls: tls, db: *at[uintptr](out), file: file, imported: imported}
	err := c.check(code)
	if err == nil {
		err = c.configure()
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *conn) configure() error {
	for option, value := range map[int32]int32{
		lib.SQLITE_DBCONFIG_DEFENSIVE:        1,
		lib.SQLITE_DBCONFIG_TRUSTED_SCHEMA:   0,
		lib.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE: 1,
		// Views may write strings in double quotes. Queries are checked more strictly, by checkQuotedNames.
		lib.SQLITE_DBCONFIG_DQS_DML: 1,
	} {
		arguments := libc.NewVaList(value, uintptr(0))
		code := lib.Xsqlite3_db_config(c.tls, c.db, option, arguments)
		libc.Xfree(c.tls, arguments)
		if err := c.check(code); err != nil {
			return err
		}
	}
	// SQLite tells a module's inner tables apart as it loads the schema, which the next statement does.
	if err := c.addOldSearchModules(); err != nil {
		return err
	}
	if info, err := os.Stat(c.imported); c.imported != "" && (err != nil || !os.SameFile(info, c.file.info)) {
		imported := &file{path: c.imported, access: withoutLog}
		if err := c.each("ATTACH "+sqltoken.Quote(imported.uri())+" AS imported", nil); err != nil {
			return err
		}
	}
	lib.Xsqlite3_limit(c.tls, c.db, lib.SQLITE_LIMIT_ATTACHED, 0)
	lib.Xsqlite3_limit(c.tls, c.db, lib.SQLITE_LIMIT_LENGTH, maxValueSize)
	lib.Xsqlite3_busy_timeout(c.tls, c.db, lockWaitMillis)
	if err := cmp.Or(c.addFunctions(), c.addCollations()); err != nil {
		return err
	}
	// The cache is 32 MB, which is also how much a sort may hold before it spills to disk.
	if err := c.each("PRAGMA cache_size = -32768", nil); err != nil {
		return err
	}
	lib.Xsqlite3_progress_handler(c.tls, c.db, stepsBetweenChecks, callback(shouldStop), 0)
	return c.check(lib.Xsqlite3_set_authorizer(c.tls, c.db, callback(authorize), 0))
}

func shouldStop(*libc.TLS, uintptr) int32 {
	if running.trialSteps > 0 {
		running.trialSteps -= stepsBetweenChecks
		return libc.Bool32(running.trialSteps <= 0)
	}
	return libc.Bool32(running.ctx.Err() != nil)
}

func (c *conn) close() { lib.Xsqlite3_close_v2(c.tls, c.db) }

// check turns the code of the connection's latest call into an error.
func (c *conn) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	}
	return &sqliteError{code: code, message: libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db))}
}

// prepare compiles the first statement of sql and returns the text after it.
// The statement is nil if sql holds only space, comments and semicolons.
func (c *conn) prepare(sql string) (_ *statement, tail string, _ error) {
	text, pop := pushString(c.tls, sql)
	defer pop()
	address := c.tls.Alloc(2 * pointerSize)
	defer c.tls.Free(2 * pointerSize)

	code := lib.Xsqlite3_prepare_v3(c.tls, c.db, text, -1, 0, address, address+uintptr(pointerSize))
	out := view[uintptr](address, 2)
	if err := c.check(code); err != nil || out[0] == 0 {
		return nil, "", err
	}
	return &statement{conn: c, handle: out[0]}, sql[out[1]-text:], nil
}

// inSnapshot runs work against one unchanging state of the file, by keeping a statement open meanwhile.
func (c *conn) inSnapshot(work func(*conn) error) error {
	return c.each("SELECT max(rowid) FROM sqlite_schema", func(*statement) error {
		c.file.markLocked()
		c.ignoreForeignIndexes()
		c.followLocale()
		return work(c)
	})
}

// each runs one of the app's own statements, without the guard's checks, and calls visit at each row.
func (c *conn) each(sql string, visit func(*statement) error) error {
	s, _, err := c.prepare(sql)
	if err != nil {
		return err
	}
	defer s.close()
	return s.run(visit)
}
