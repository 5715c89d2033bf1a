//go:build cgo

// Package engine runs queries on a DuckDB or Parquet file, and refuses those that do more than read. It
// needs cgo and runs only inside the DuckDB worker program, which package duckdb starts.
package engine

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/pbnjay/memory"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/worker"
)

// Engine reads one file, as it is at the time of each call.
type Engine struct {
	path string
	open func(path string) (*conn, error)
	// keepOpen is how long the file stays open after a call.
	keepOpen time.Duration

	// mu keeps calls and the idle timer from running at the same time.
	mu      sync.Mutex
	conn    *conn
	version string
	idle    *time.Timer
}

// New returns an engine for a user's file, which is not opened until the first call. It lets go of the file soon after
// each call, because a reader's lock keeps the file's owner from writing.
func New(path string) *Engine { return newEngine(path, open, time.Second) }

// NewStoreReader returns an engine for a file that a Store has written. Nobody else waits for that file, so its
// blocks stay in memory from one question to the next.
func NewStoreReader(path string) *Engine {
	open := func(path string) (*conn, error) { return connectLocked(path, readOnly, noFiles) }
	return newEngine(path, open, time.Minute)
}

var readOnly = map[string]string{"access_mode": "read_only"}

func newEngine(path string, open func(string) (*conn, error), keepOpen time.Duration) *Engine {
	e := &Engine{path: path, open: open, keepOpen: keepOpen}
	e.idle = time.AfterFunc(keepOpen, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.disconnect()
	})
	return e
}

// Create runs a script on a new database.
func Create(path, script string) error {
	c, err := connect(path, nil)
	if err != nil {
		return err
	}
	defer c.close()
	return c.exec(script)
}

var listing = source.Listing{
	Tables: `SELECT schema_name, table_name, schema_name = 'main', false, comment, NULL, false
		FROM duckdb_tables() WHERE database_name = current_database()
		UNION ALL SELECT schema_name, view_name, schema_name = 'main',
			sql NOT LIKE '%read_parquet(%' OR database_name <> 'memory', comment, sql, false
		FROM duckdb_views() WHERE database_name = current_database() AND NOT internal`,
	Columns: `SELECT c.schema_name, c.table_name, c.column_name, c.data_type,
			coalesce(list_contains(k.constraint_column_names, c.column_name), false),
			NOT c.is_nullable, c.comment, c.column_default IS NOT NULL AND t.sql LIKE '%GENERATED ALWAYS AS%'
		FROM duckdb_columns() c
		LEFT JOIN duckdb_constraints() k ON k.table_oid = c.table_oid AND k.constraint_type = 'PRIMARY KEY'
		LEFT JOIN duckdb_tables() t ON t.table_oid = c.table_oid
		WHERE c.database_name = current_database() AND NOT c.internal ORDER BY c.column_index`,
	Zone: "SELECT current_setting('TimeZone')",
	Keys: `SELECT schema_name, table_name, constraint_index, unnest(constraint_column_names),
			schema_name, referenced_table, unnest(referenced_column_names)
		FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' AND database_name = current_database()`,
}

func (c *conn) catalog(ctx context.Context) (*source.Catalog, error) {
	return listing.Read(func(sql string) ([][]source.Value, error) { return c.all(ctx, sql) })
}

func (e *Engine) Catalog(ctx context.Context) (catalog *source.Catalog, err error) {
	err = e.read(func(c *conn) error { catalog, err = c.catalog(ctx); return err })
	return catalog, err
}

func (e *Engine) Query(ctx context.Context, sql string, result *worker.Result) error {
	return e.read(func(c *conn) error { return c.guardedQuery(ctx, sql, result) })
}

func (e *Engine) read(work func(*conn) error) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.idle.Reset(e.keepOpen)
	if version := source.FileVersion(e.path, ".wal"); e.conn == nil || version != e.version {
		e.disconnect()
		if e.conn, err = e.open(e.path); err != nil {
			return unreadable(e.path, err)
		}
		e.version = version
	}
	return explain(e.path, work(e.conn))
}

func (e *Engine) disconnect() {
	if e.conn != nil {
		e.conn.close()
		e.conn = nil
	}
}

// open opens the database and then takes away DuckDB's access to all files. DuckDB opens a Parquet file anew for each
// query, so that one file stays accessible, and only approve keeps it from being overwritten.
func open(path string) (*conn, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	head, _ := io.ReadAll(io.LimitReader(file, 16))
	_ = file.Close()

	if !duckdb.IsParquet(head) {
		return connectLocked(path, readOnly, loadTimeZones+noFiles)
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	pattern := sqltoken.Quote(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path))
	return connectLocked("", nil, loadTimeZones+fmt.Sprintf(
		"CREATE VIEW %s AS FROM read_parquet(%s, hive_partitioning = false); SET allowed_paths = [%[2]s, %s];",
		source.Quoted(name, `"`), pattern, sqltoken.Quote(path))+noOtherFiles)
}

const (
	// loadTimeZones must run while files can still be read.
	loadTimeZones = "SELECT CAST(now() AS VARCHAR);"
	noOtherFiles  = "SET enable_external_access = false;"
	noFiles       = noOtherFiles + "SET disabled_filesystems = 'LocalFileSystem';"
)

// connectLocked opens a database with a cap on its memory and without extensions, runs a script, and then locks the
// settings.
func connectLocked(path string, own map[string]string, script string) (*conn, error) {
	const leastMemory, mostMemory = 512 << 20, 4 << 30
	settings := map[string]string{
		"autoinstall_known_extensions": "false", "autoload_known_extensions": "false", "temp_directory": "",
		"memory_limit": fmt.Sprint(min(max(memory.TotalMemory()/4, leastMemory), mostMemory), "B"),
	}
	maps.Copy(settings, own)
	c, err := connect(path, settings)
	if err != nil {
		return nil, err
	}
	if err := c.exec("SET enable_progress_bar = false;" + script + "SET lock_configuration = true"); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}
