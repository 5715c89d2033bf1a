package service

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/joined"
	"sqlqueryagent/backend/internal/sql/query"
)

// countTimeout is short, because a count holds a lock that the file's owner may be waiting for.
const countTimeout = 3 * time.Second

// Database is an open database. It is safe for concurrent use.
type Database struct {
	// Location is an absolute path, or a server's URL without its password.
	Location string
	Kind     Kind
	// Caution says that a server's account could write, or is empty.
	Caution string

	service *Service
	// source hides nothing, so it is only for what the user alone sees. The function without opens a source
	// that hides some columns.
	source  source.Source
	without func(ctx context.Context, hidden []source.ColumnName) (source.Source, error)
	// members begins with the database's own file or server. joined is the source if there are several, or else nil.
	members []*member
	joined  *joined.Source
	// memory is that of source.
	memory *query.Memory
	place  knowledge.Place
	// namedDefinitions is the file of definitions that the user named, or empty.
	namedDefinitions string
	// questions counts those that are being answered.
	questions atomic.Int32

	mu      sync.Mutex
	flagged privacyFlags
	// kin holds the folders that were given to RelateTo.
	kin  []string
	view *view
}

// Remarks returns what the user should know about the source: the ImportNotes, and a server's Caution. It is never
// nil.
func (d *Database) Remarks() []string {
	if d.Caution == "" {
		return d.ImportNotes()
	}
	return append(d.ImportNotes(), d.Caution)
}

// Close ends the database's queries.
func (d *Database) Close() error {
	d.StopCopy()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closeView()
	return d.source.Close()
}

// Study begins to profile the database in the background, ahead of any question. The function that it returns
// waits until the profiling or ctx ends.
func (d *Database) Study(ctx context.Context) (wait func()) {
	var seen *view
	a, err := d.assess(ctx, false)
	if err == nil {
		seen, err = d.visible(ctx, a)
	}
	if err != nil {
		// The first question will report the failure.
		return func() {}
	}
	seen.profiler.Start()
	return func() { seen.profiler.Wait(ctx) }
}

// Schema reads the tables as they are now, including any hidden columns.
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
	version := src.Version()
	tables, err := schemaOf(ctx, src, learnt)
	if err != nil {
		return nil, err
	}
	limits := d.service.config.Limits()
	return &query.Runner{
		Source: src, Schema: tables, MaxRows: limits.MaxRows, Timeout: limits.Timeout, SpoolDir: d.service.ScratchDir(),
		Memory: d.memory, Version: version,
	}, nil
}

// Query tries a statement that the user wrote, with the same guard and checks as a model's. If whole is set,
// the Outcome of a statement that ran has a Result with every row, which the caller closes. Definitions hold only if
// their file was named.
func (d *Database) Query(ctx context.Context, sql string, whole bool) (*query.Outcome, error) {
	runner, err := d.runner(ctx, d.source, nil)
	if err == nil && d.namedDefinitions != "" {
		err = d.define(&shared{runner: runner}, nil)
	}
	if err != nil {
		return nil, err
	}
	try := runner.Peek
	if runner.Record = d.auditLog().Record; whole {
		try = func(ctx context.Context, sql string) (*query.Outcome, error) { return runner.Run(ctx, sql) }
	}
	outcome, err := try(ctx, sql)
	if err == nil {
		outcome.Warnings = append(outcome.Warnings, runner.Broken()...)
	}
	return outcome, err
}

// beginQuestion holds background work up until the function that it returns is called.
func (d *Database) beginQuestion() (end func()) {
	d.questions.Add(1)
	return func() { d.questions.Add(-1) }
}

// Rows runs a statement with no checks, and returns up to limit rows.
func (d *Database) Rows(ctx context.Context, sql string, limit int) ([][]source.Value, error) {
	return source.Collect(ctx, d.source, sql, limit)
}

// Feed returns a feed that runs a statement, with no checks, each time that it is called. It hides no column,
// so it is only for what the user alone sees.
func (d *Database) Feed(sql string) source.Feed { return source.QueryFeed(d.source, sql) }

// CountRows counts a table's rows, and gives up if that is slow or would burden a server.
func (d *Database) CountRows(ctx context.Context, table *source.Table) (int64, error) {
	if table.Costly {
		return 0, problem.New(problem.OutOfTime, "Counting these rows would burden the server. Ask how many there are.")
	}
	ctx, cancel := context.WithTimeout(ctx, countTimeout)
	defer cancel()
	rows, err := d.Rows(ctx, "SELECT count(*) FROM "+d.source.Dialect().QuoteTable(table), 1)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(rows[0][0].Text, 10, 64)
}
