//go:build cgo

package engine

import (
	"context"
	"errors"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/worker"
)

var errNoLoad = errors.New("the table that was being filled is gone")

// Store is a database of the app's own, which is filled with rows from other sources. It can reach no other file,
// and no network.
type Store struct {
	path string
	conn *conn
	load *load
}

var _ worker.Loader = (*Store)(nil)

// NewStore returns a store in a new file, or in memory if path is empty. It is not opened until the first call.
func NewStore(path string) *Store { return &Store{path: path} }

// use runs work on the connection. A table that is left unfinished is dropped first.
func (s *Store) use(work func(*conn) error) (err error) {
	if s.load != nil {
		s.load.abandon()
		s.load = nil
	}
	if s.conn == nil {
		script := noOtherFiles
		if s.path == "" {
			script = loadTimeZones + noFiles
		}
		if s.conn, err = connectLocked(s.path, nil, script); err != nil {
			return err
		}
	}
	return work(s.conn)
}

func (s *Store) Catalog(ctx context.Context) (catalog *source.Catalog, err error) {
	err = s.use(func(c *conn) error { catalog, err = c.catalog(ctx); return err })
	return catalog, explain(s.path, err)
}

func (s *Store) Query(ctx context.Context, sql string, result *worker.Result) error {
	return explain(s.path, s.use(func(c *conn) error { return c.guardedQuery(ctx, sql, result) }))
}

func (s *Store) BeginTable(name string, width int) error {
	return notStored(s.use(func(c *conn) (err error) { s.load, err = c.beginLoad(name, width); return err }))
}

func (s *Store) AddCells(cells []byte) (int, error) {
	if s.load == nil {
		return 0, notStored(errNoLoad)
	}
	rows, err := s.load.add(cells)
	return rows, notStored(err)
}

func (s *Store) EndTable() (any, error) {
	if s.load == nil {
		return nil, notStored(errNoLoad)
	}
	contents, err := s.load.end()
	if err == nil {
		s.load = nil
	}
	return contents, notStored(err)
}

func notStored(err error) error {
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	if strings.Contains(message, "Out of Memory") {
		return worker.OutOfMemory()
	}
	return &source.QueryError{Fault: source.Failed, Message: message}
}
