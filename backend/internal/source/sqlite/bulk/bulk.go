// Package bulk fills a new SQLite file quickly. It calls SQLite's C interface, where
// the database/sql driver would take several times as long to bind the values.
package bulk

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/base/sqlitefile"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
)

const (
	// An INSERT binds about statementCells cells. A batch of rows is handed over when it fills
	// batchStatements statements, or holds more than batchBytes of text.
	statementCells  = 500
	batchStatements = 40
	batchBytes      = 4 << 20
)

// File is a database that is being written, by one goroutine at a time. It keeps
// no journal, so it must be deleted after a failure.
type File struct {
	tls *libc.TLS
	db  uintptr
	// out is room for a pointer that SQLite returns.
	out uintptr
}

// Create opens an empty or missing file.
func Create(path string) (*File, error) {
	f := &File{tls: libc.NewTLS()}
	f.out = f.tls.Alloc(int(unsafe.Sizeof(f.out)))
	err := f.withString(sqlitefile.URI(path), func(name uintptr) int32 {
		code := lib.Xsqlite3_open_v2(f.tls, name, f.out,
			lib.SQLITE_OPEN_READWRITE|lib.SQLITE_OPEN_CREATE|lib.SQLITE_OPEN_NOMUTEX|lib.SQLITE_OPEN_URI, 0)
		f.db = f.returned()
		return code
	})
	if err == nil {
		err = f.Exec("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA user_version = 1")
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *File) returned() uintptr { return **(**uintptr)(unsafe.Pointer(&f.out)) }

func (f *File) check(code int32) error {
	if code == lib.SQLITE_OK || code == lib.SQLITE_DONE {
		return nil
	}
	return errors.New(libc.GoString(lib.Xsqlite3_errmsg(f.tls, f.db)))
}

func (f *File) withString(text string, use func(uintptr) int32) error {
	address, err := libc.CString(text)
	if err != nil {
		return err
	}
	defer libc.Xfree(f.tls, address)
	return f.check(use(address))
}

// Exec runs a script.
func (f *File) Exec(script string) error {
	return f.withString(script, func(text uintptr) int32 { return lib.Xsqlite3_exec(f.tls, f.db, text, 0, 0, 0) })
}

func (f *File) Close() error {
	err := f.check(lib.Xsqlite3_close_v2(f.tls, f.db))
	f.tls.Free(int(unsafe.Sizeof(f.out)))
	f.tls.Close()
	return err
}

// Insert adds rows to a table that has width columns. The rows come from each, which runs on its own goroutine.
func (f *File) Insert(table string, width int, each func(visit func([]sheet.Cell) error) error) error {
	perStatement := max(statementCells/width, 1)
	full, spare, abandoned := make(chan []sheet.Cell, 2), make(chan []sheet.Cell, 4), make(chan struct{})
	for range cap(spare) {
		spare <- make([]sheet.Cell, 0, width*perStatement*batchStatements)
	}
	var unread error
	go func() {
		defer close(full)
		defer applog.Recover(&unread)
		batch, size := <-spare, 0
		unread = each(func(row []sheet.Cell) error {
			for i := range row {
				size += len(row[i].Text)
			}
			if batch = append(batch, row...); len(batch) == cap(batch) || size > batchBytes {
				full <- batch
				batch, size = <-spare, 0
				select {
				case <-abandoned:
					return source.ErrEnough
				default:
				}
			}
			return nil
		})
		full <- batch
	}()

	statements := map[int]uintptr{}
	err := f.Exec("BEGIN")
	for batch := range full {
		for rest := batch; len(rest) > 0 && err == nil; {
			rows := perStatement
			if len(rest) < rows*width {
				rows = 1
			}
			if statements[rows] == 0 {
				statements[rows], err = f.prepareInsert(table, width, rows)
			}
			if err == nil {
				err, rest = f.run(statements[rows], rest[:rows*width]), rest[rows*width:]
			}
			if err != nil {
				close(abandoned)
			}
		}
		clear(batch)
		spare <- batch[:0]
	}
	for _, statement := range statements {
		lib.Xsqlite3_finalize(f.tls, statement)
	}
	if err = cmp.Or(err, unread); err != nil {
		return err
	}
	return f.Exec("COMMIT")
}

func (f *File) prepareInsert(table string, width, rows int) (uintptr, error) {
	row := "(?" + strings.Repeat(",?", width-1) + ")"
	values := row + strings.Repeat(","+row, rows-1)
	sql := fmt.Sprintf("INSERT OR FAIL INTO %s VALUES %s", source.Quoted(table, `"`), values)
	err := f.withString(sql, func(text uintptr) int32 {
		return lib.Xsqlite3_prepare_v2(f.tls, f.db, text, -1, f.out, 0)
	})
	return f.returned(), err
}

// run binds the cells to a statement and runs it. SQLite reads their strings without
// copying them, which is safe because Go's heap does not move.
func (f *File) run(statement uintptr, cells []sheet.Cell) error {
	for i := range cells {
		switch c, place := &cells[i], int32(i+1); c.Kind {
		case source.Integer:
			lib.Xsqlite3_bind_int64(f.tls, statement, place, int64(c.Number))
		case source.Real:
			lib.Xsqlite3_bind_double(f.tls, statement, place, c.Number)
		case source.Text:
			lib.Xsqlite3_bind_text(f.tls, statement, place, uintptr(unsafe.Pointer(unsafe.StringData(c.Text))),
				int32(len(c.Text)), lib.SQLITE_STATIC)
		default:
			lib.Xsqlite3_bind_null(f.tls, statement, place)
		}
	}
	err := f.check(lib.Xsqlite3_step(f.tls, statement))
	lib.Xsqlite3_reset(f.tls, statement)
	runtime.KeepAlive(cells)
	return err
}
