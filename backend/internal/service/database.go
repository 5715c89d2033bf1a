package service

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/profile"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
)

const (
	// countTimeout is short because a count holds a lock that the file's owner may be waiting for.
	countTimeout = 3 * time.Second
	turnsKept    = 10
)

// Database is an open database. It is safe for concurrent use.
type Database struct {
	service  *Service
	source   source.Source
	profiler *profile.Profiler
}

// Open opens a database for reading. The caller closes it.
func (s *Service) Open(ctx context.Context, path string) (*Database, error) {
	src, err := sqlite.Open(ctx, path, s.scratchDir())
	if err != nil {
		return nil, err
	}
	name, _ := filepath.Abs(path)
	return &Database{s, src, profile.NewProfiler(src, filepath.Join(s.config.CacheDir(), "profiles"), name)}, nil
}

// Close ends the database's queries.
func (d *Database) Close() error {
	d.profiler.Close()
	return d.source.Close()
}

// Study begins to profile the database in the background, ahead of any question.
func (d *Database) Study() { d.profiler.Start() }

// AwaitStudy returns when the profile is done, or has used up its time.
func (d *Database) AwaitStudy() {
	d.profiler.Start()
	d.profiler.Wait()
}

// Schema reads the tables as they are now.
func (d *Database) Schema(ctx context.Context) (schema.Schema, error) { return d.schema(ctx, nil) }

func (d *Database) schema(ctx context.Context, learnt *profile.Profile) (schema.Schema, error) {
	catalog, err := d.source.Catalog(ctx)
	if err != nil {
		return schema.Schema{}, err
	}
	return schema.New(catalog, d.source.Dialect(), learnt), nil
}

func (d *Database) runner(ctx context.Context, learnt *profile.Profile) (*query.Runner, error) {
	tables, err := d.schema(ctx, learnt)
	if err != nil {
		return nil, err
	}
	limits := d.service.config.Limits()
	return &query.Runner{Source: d.source, Schema: tables, MaxRows: limits.MaxRows, Timeout: limits.Timeout, SpoolDir: d.service.scratchDir()}, nil
}

// Query tries one statement as the agent would, with no model.
func (d *Database) Query(ctx context.Context, sql string) (*query.Outcome, error) {
	runner, err := d.runner(ctx, nil)
	if err != nil {
		return nil, err
	}
	return runner.Peek(ctx, sql)
}

// Rows runs a statement with no checks, and returns up to limit rows.
func (d *Database) Rows(ctx context.Context, sql string, limit int) ([][]source.Value, error) {
	return source.Collect(ctx, d.source, sql, limit)
}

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

// Conversation is a run of questions on one database, each of which may follow on from those before.
type Conversation struct {
	database *Database

	mu      sync.Mutex
	earlier []agent.Turn
}

// NewConversation starts an empty conversation.
func (d *Database) NewConversation() *Conversation { return &Conversation{database: d} }

func (c *Conversation) turns() []agent.Turn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.earlier)
}

func (c *Conversation) add(turn agent.Turn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.earlier = append(c.earlier[max(len(c.earlier)-turnsKept+1, 0):], turn)
}
