package service

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/agent"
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
	service *Service
	source  source.Source
}

// Open opens a database for reading. The caller closes it.
func (s *Service) Open(ctx context.Context, path string) (*Database, error) {
	src, err := sqlite.Open(ctx, path, s.scratchDir())
	if err != nil {
		return nil, err
	}
	return &Database{s, src}, nil
}

// Close ends the database's queries.
func (d *Database) Close() error { return d.source.Close() }

// Schema reads the tables as they are now.
func (d *Database) Schema(ctx context.Context) (schema.Schema, error) {
	catalog, err := d.source.Catalog(ctx)
	return schema.Schema{Catalog: catalog, Dialect: d.source.Dialect()}, err
}

func (d *Database) runner(ctx context.Context) (*query.Runner, error) {
	tables, err := d.Schema(ctx)
	if err != nil {
		return nil, err
	}
	limits := d.service.config.Limits()
	return &query.Runner{Source: d.source, Schema: tables, MaxRows: limits.MaxRows, Timeout: limits.Timeout, SpoolDir: d.service.scratchDir()}, nil
}

// Query tries one statement as the agent would, with no model.
func (d *Database) Query(ctx context.Context, sql string) (*query.Outcome, error) {
	runner, err := d.runner(ctx)
	if err != nil {
		return nil, err
	}
	return runner.Peek(ctx, sql)
}

// CountRows counts a table's rows, and gives up if that is slow.
func (d *Database) CountRows(ctx context.Context, table string) (int64, error) {
	dialect := d.source.Dialect()
	runner := query.Runner{Source: d.source, Schema: schema.Schema{Catalog: &source.Catalog{}, Dialect: dialect}, MaxRows: 1, Timeout: countTimeout}
	outcome, err := runner.Peek(ctx, "SELECT count(*) FROM "+dialect.QuoteName(table))
	if err != nil {
		return 0, err
	}
	if outcome.Error != "" {
		return 0, errors.New(outcome.Error)
	}
	return strconv.ParseInt(outcome.Rows[0][0].Text, 10, 64)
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
