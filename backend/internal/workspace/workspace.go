// Package workspace is the service as a screen uses it: databases, conversations,
// runs and results go by id, and everything returned is safe to hand to JavaScript.
package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/history"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/sample"
	"sqlqueryagent/backend/internal/schema"
	"sqlqueryagent/backend/internal/service"
	"sqlqueryagent/backend/internal/sqltree"
)

const maxMainTables = 5

// keptBytes caps the results that one database keeps on disk for the screen.
const keptBytes = 4 * result.DefaultMaxBytes

var errClosed = problem.New(problem.BadFile, "This database is no longer open. Open it again.")

// Screen is what the window and a browser each do in their own way.
type Screen struct {
	// Send is given each run's events, in order.
	Send func(RunEvent)
	// ChooseFile says where to save a file for which a name is proposed. The page never names a path.
	ChooseFile func(name string) (Destination, error)
	// NamedInTerminal is the path of a database whose notes go beside it, as they do from the terminal.
	NamedInTerminal string
}

// Workspace holds all that one screen has open. It is safe for concurrent use.
type Workspace struct {
	screen  Screen
	config  *config.Config
	service *service.Service
	history *history.Store

	mu        sync.Mutex
	databases map[string]*database
	runs      map[string]*run
	sampling  sync.Mutex
}

type database struct {
	*service.Database
	record history.Database
	// tables are as they were on opening.
	tables        schema.Schema
	ctx           context.Context
	cancel        context.CancelFunc
	running       sync.WaitGroup
	conversations map[string]*service.Conversation
	results       *result.Store
	// teaching holds, by run, the answers that the model has yet to take a note on.
	teaching map[string]*agent.Answer
}

// parse returns nil for a statement that cannot be read.
func (d *database) parse(sql string) *sqltree.Tree {
	tree, err := sqltree.Parse(sql, d.tables.Catalog)
	if err != nil {
		return nil
	}
	return tree
}

// New returns a workspace with nothing open. The caller closes it.
func New(cfg *config.Config, svc *service.Service, screen Screen) *Workspace {
	return &Workspace{
		screen: screen, config: cfg, service: svc, history: history.Open(historyFile(cfg)),
		databases: map[string]*database{}, runs: map[string]*run{},
	}
}

func historyFile(cfg *config.Config) string { return filepath.Join(cfg.DataDir(), "history.db") }

const samplePrefix, sampleEnding = "sample-", ".db"

func (w *Workspace) samplePath(name string) string {
	return filepath.Join(w.config.CacheDir(), samplePrefix+name+sampleEnding)
}

func (w *Workspace) sampleAt(path string) (sample.Kind, bool) {
	kind, err := sample.Find(strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), samplePrefix), sampleEnding))
	return kind, err == nil && path == w.samplePath(kind.Name)
}

// OpenDatabase opens a file and lists its tables.
func (w *Workspace) OpenDatabase(ctx context.Context, path string) (*Database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if kind, is := w.sampleAt(path); is {
		return w.OpenSample(ctx, kind.Name)
	}
	return w.open(ctx, path, filepath.Base(path))
}

func (w *Workspace) open(ctx context.Context, path, name string) (*Database, error) {
	opened, err := w.service.Open(ctx, path, path == w.screen.NamedInTerminal)
	if err != nil {
		return nil, err
	}
	tables, err := opened.Schema(ctx)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	d := &database{
		Database: opened, tables: tables, results: result.NewStore(keptBytes),
		conversations: map[string]*service.Conversation{}, teaching: map[string]*agent.Answer{},
	}
	view := &Database{ID: rand.Text(), Name: name, Path: path, Tables: tables.Tables, Suggestions: append([]string{}, tables.Suggest()...)}
	for _, table := range tables.Main() {
		view.Main = append(view.Main, table.Name)
	}
	view.Main = append([]string{}, view.Main[:min(len(view.Main), maxMainTables)]...)
	if view.Offer, err = w.recognise(d, path, name); err != nil {
		view.Notice = problem.From(err).Message
	}
	opened.Study(ctx)
	d.ctx, d.cancel = context.WithCancel(context.WithoutCancel(ctx))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.databases[view.ID] = d
	return view, nil
}

// OpenSample opens a sample, written anew each day so that its dates run up to today.
func (w *Workspace) OpenSample(ctx context.Context, name string) (*Database, error) {
	kind, err := sample.Find(name)
	if err != nil {
		return nil, err
	}
	w.sampling.Lock()
	defer w.sampling.Unlock()
	path, now := w.samplePath(kind.Name), time.Now()
	if info, err := os.Stat(path); err != nil || info.ModTime().Format(time.DateOnly) != now.Format(time.DateOnly) {
		// Where the old one is in use and cannot be replaced, it will do.
		if writeErr := kind.Write(ctx, path, now, true); writeErr != nil && err != nil {
			return nil, writeErr
		}
	}
	view, err := w.open(ctx, path, "Sample "+kind.Title)
	if err != nil {
		return nil, err
	}
	view.Suggestions = kind.Questions
	return view, nil
}

// CloseDatabase ends a database's runs. It is not opened again at the next start.
func (w *Workspace) CloseDatabase(id string) error {
	w.mu.Lock()
	d := w.databases[id]
	delete(w.databases, id)
	w.mu.Unlock()
	if d == nil {
		return nil
	}
	if slices.ContainsFunc(w.all(), func(other *database) bool { return other.record.ID == d.record.ID }) {
		return d.close()
	}
	return errors.Join(d.close(), w.history.Closed(d.record.ID))
}

// CloseDatabases ends every run. The databases are opened again at the next start.
func (w *Workspace) CloseDatabases() error {
	w.stopAll(func(*run) bool { return true })
	w.mu.Lock()
	databases := w.databases
	w.databases = map[string]*database{}
	w.mu.Unlock()
	var errs []error
	for _, d := range databases {
		errs = append(errs, d.close())
	}
	return errors.Join(errs...)
}

// Close is CloseDatabases for a workspace that will not be used again.
func (w *Workspace) Close() error { return errors.Join(w.CloseDatabases(), w.history.Close()) }

func (d *database) close() error {
	d.cancel()
	d.running.Wait()
	d.results.Close()
	return d.Close()
}

func (w *Workspace) all() []*database {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.databases))
}

func (w *Workspace) database(id string) (*database, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if d := w.databases[id]; d != nil {
		return d, nil
	}
	return nil, errClosed
}

// CountRows counts a table's rows.
func (w *Workspace) CountRows(id, table string) (int64, error) {
	d, err := w.database(id)
	if err != nil {
		return 0, err
	}
	return d.CountRows(d.ctx, table)
}
