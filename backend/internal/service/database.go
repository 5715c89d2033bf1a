package service

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/audit"
	"sqlqueryagent/backend/internal/knowledge"
	"sqlqueryagent/backend/internal/privacy"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/profile"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
)

// countTimeout is short because a count holds a lock that the file's owner may be waiting for.
const countTimeout = 3 * time.Second

// Database is an open database. It is safe for concurrent use.
type Database struct {
	service *Service
	path    string
	// source hides nothing, and is for what the user alone sees.
	source source.Source
	place  knowledge.Place

	mu      sync.Mutex
	flagged privacy.Policy
	view    *view
}

// Where a database's first note goes.
const (
	InOwnFolder    = false
	BesideDatabase = true
)

// Open opens a database for reading. The caller closes it.
func (s *Service) Open(ctx context.Context, path string, besideIt bool) (*Database, error) {
	src, err := sqlite.Open(ctx, path, s.ScratchDir())
	if err != nil {
		return nil, err
	}
	path, _ = filepath.Abs(path)
	extras := s.config.Extras()
	d := &Database{
		service: s, path: path, source: src, flagged: privacy.Policy{Share: extras.Share},
		place: knowledge.Place{Named: extras.MemoryFile, Database: path, Own: s.ownFolder(path), Beside: besideIt},
	}
	d.flagged.Hidden, err = d.columnsNamed(ctx, extras.Hide)
	if isSameFile(path, extras.MemoryFile) || isSameFile(path, extras.AuditLog) {
		err = problem.New(problem.BadSetting, "The notes or the audit log would be written into the database itself. Name another file for them.")
	}
	if err != nil {
		return nil, errors.Join(err, src.Close())
	}
	return d, nil
}

// ownFolder is the same for every link to one file.
func (s *Service) ownFolder(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return filepath.Join(s.config.DataDir(), "databases", fmt.Sprintf("%.40s-%.6x", filepath.Base(path), sha256.Sum256([]byte(path))))
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Close ends the database's queries.
func (d *Database) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closeView()
	return d.source.Close()
}

// Study begins to profile the database in the background, ahead of any question. The function that it returns waits for the end.
func (d *Database) Study(ctx context.Context) (wait func()) {
	_, seen, err := d.visible(ctx)
	if err != nil {
		return func() {} // the first question reports it
	}
	seen.profiler.Start()
	return seen.profiler.Wait
}

// Schema reads the tables as they are now, with any hidden columns.
func (d *Database) Schema(ctx context.Context) (schema.Schema, error) {
	return schemaOf(ctx, d.source, nil)
}

func schemaOf(ctx context.Context, src source.Source, learnt *profile.Profile) (schema.Schema, error) {
	catalog, err := src.Catalog(ctx)
	if err != nil {
		return schema.Schema{}, err
	}
	return schema.New(catalog, src.Dialect(), learnt), nil
}

func (d *Database) runner(ctx context.Context, src source.Source, learnt *profile.Profile) (*query.Runner, error) {
	tables, err := schemaOf(ctx, src, learnt)
	if err != nil {
		return nil, err
	}
	limits := d.service.config.Limits()
	return &query.Runner{Source: src, Schema: tables, MaxRows: limits.MaxRows, Timeout: limits.Timeout, SpoolDir: d.service.ScratchDir()}, nil
}

// Query tries one statement of the user's own as the agent would. With whole, the
// Outcome of one that ran has a Result, which the caller closes.
func (d *Database) Query(ctx context.Context, sql string, whole bool) (*query.Outcome, error) {
	runner, err := d.runner(ctx, d.source, nil)
	if err != nil {
		return nil, err
	}
	if runner.Record = (audit.Log{Path: d.service.config.Extras().AuditLog, Database: d.path}).Record; whole {
		return runner.Run(ctx, sql, "")
	}
	return runner.Peek(ctx, sql)
}

// Rows runs a statement with no checks, and returns up to limit rows.
func (d *Database) Rows(ctx context.Context, sql string, limit int) ([][]source.Value, error) {
	return source.Collect(ctx, d.source, sql, limit)
}

// Feed runs a statement with no checks each time that it is called. It is for what the user alone sees.
func (d *Database) Feed(sql string) source.Feed { return source.QueryFeed(d.source, sql) }

// CountRows counts a table's rows, and gives up if that is slow.
func (d *Database) CountRows(ctx context.Context, table string) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, countTimeout)
	defer cancel()
	rows, err := d.Rows(ctx, "SELECT count(*) FROM "+d.source.Dialect().QuoteName(table), 1)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0].Text, 10, 64)
}
