// Package sqlite opens a SQLite file as a source.Source that cannot change it.
//
// Only worker processes touch the file. A worker is this same program, started again with a private
// environment variable, so importing the package is enough to let any program be its own worker.
package sqlite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite/engine"
	"sqlqueryagent/backend/internal/source/worker"
)

// These environment variables make a process a worker. The path has a variable of
// its own, because JSON cannot hold every file name.
const (
	setupVariable = "SQL_AGENT_PRIVATE_SQLITE_WORKER"
	pathVariable  = "SQL_AGENT_PRIVATE_SQLITE_FILE"
)

// goMemory caps what a worker holds outside SQLite's heap: rows on their way out, and regular expressions.
const goMemory = 256 << 20

var defaultLimits = engine.Limits{Heap: 512 << 20, Spill: 4 << 30}

// setup is everything that a worker is told, apart from the path.
type setup struct {
	Limits   engine.Limits
	Hidden   []source.ColumnName
	Imported string
	// Aside is set for the worker of Database.Aside.
	Aside bool
}

// init takes over a worker process before main or a test starts. It uses only
// imported packages, which Go has initialised by now.
func init() {
	var told setup
	if json.Unmarshal([]byte(os.Getenv(setupVariable)), &told) == nil {
		served := engine.New(os.Getenv(pathVariable), told.Imported, told.Hidden, told.Limits)
		served.Unlocked = told.Aside
		worker.Serve(served, goMemory)
	}
}

// Database is an open SQLite database.
type Database interface {
	source.Planner
	// Aside opens the database once more, for reading all of it in the background. That source has a low priority,
	// and never keeps the file's owner from writing. Its rows are sure to be of one state of the data only if the
	// Database's plans have the same stamp before and after. The caller closes it.
	Aside(ctx context.Context) (source.Source, error)
}

type database struct {
	*worker.Pool
	path, tempDir string
	told          setup
}

func (d database) Aside(ctx context.Context) (source.Source, error) {
	d.told.Aside = true
	return open(ctx, d.path, d.tempDir, d.told)
}

func (d database) Version() string { return source.FileVersion(d.path, "-wal") }

// Open checks that path is a database that can be read, without reading its rows.
// If it is not, the error is a *problem.Problem of kind BadFile. Large sorts spill
// into tempDir, which is created if missing; "" means the system's temporary folder.
// The hidden columns are left out of the catalogue, and no statement can read them.
func Open(ctx context.Context, path, tempDir string, hidden ...source.ColumnName) (Database, error) {
	return open(ctx, path, tempDir, setup{Limits: defaultLimits, Hidden: hidden})
}

// OpenImported is like Open, but adds the tables of imported, a database of spreadsheets that
// never changes. If path is empty, the source has only those tables.
func OpenImported(
	ctx context.Context, path, imported, tempDir string, hidden ...source.ColumnName,
) (Database, error) {
	return open(ctx, cmp.Or(path, imported), tempDir, setup{Limits: defaultLimits, Hidden: hidden, Imported: imported})
}

func open(ctx context.Context, path, tempDir string, told setup) (Database, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	command, err := workerCommand(path, cmp.Or(tempDir, os.TempDir()), told)
	if err != nil {
		return nil, err
	}
	db := database{worker.NewPool(command), absolute, tempDir, told}
	// Any query makes a worker check the file and load its definitions.
	if _, err := source.Collect(ctx, db, "SELECT 1", 1); err != nil {
		db.Close()
		if _, ok := errors.AsType[*source.QueryError](err); ok {
			return nil, problem.New(problem.BadFile,
				"“%s” could not be opened (%v). Try another copy of the file.", filepath.Base(path), err)
		}
		return nil, err
	}
	return db, nil
}

func workerCommand(path, tempDir string, told setup) (worker.Command, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return worker.Command{}, problem.New(problem.BadFile, "That is not the name of a file. Choose a database file.")
	}
	// The paths are made absolute so that later workers find the same places if the working folder changes.
	path, pathErr := filepath.Abs(path)
	tempDir, tempErr := filepath.Abs(tempDir)
	program, programErr := os.Executable()
	encoded, setupErr := json.Marshal(told)
	if err := errors.Join(pathErr, tempErr, programErr, setupErr); err != nil {
		return worker.Command{}, fmt.Errorf("prepare worker: %w", err)
	}
	if err := os.MkdirAll(tempDir, 0o700); err != nil {
		return worker.Command{}, problem.New(problem.BadSetting,
			"The folder for temporary files could not be created (%v). Check that you may write there.", err)
	}
	return worker.Command{Path: program, Background: told.Aside, Env: []string{
		setupVariable + "=" + string(encoded),
		pathVariable + "=" + path,
		"SQLITE_TMPDIR=" + tempDir,
		// On Windows, SQLite looks at TMP instead.
		"TMP=" + tempDir,
	}}, nil
}
