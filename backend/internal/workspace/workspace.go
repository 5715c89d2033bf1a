// Package workspace is the service as a screen uses it: databases, conversations,
// runs and results go by id, and everything returned is safe to hand to JavaScript.
package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/sample"
	"sqlqueryagent/backend/internal/service"
)

// keptBytes caps the results that one database keeps on disk for the screen.
const keptBytes = 4 * result.DefaultMaxBytes

var errClosed = problem.New(problem.BadFile, "This database is no longer open. Open it again.")

// Workspace holds all that one screen has open. It is safe for concurrent use.
type Workspace struct {
	// NamedInTerminal is the path of a database whose notes go beside it, as they do from the terminal.
	NamedInTerminal string

	config  *config.Config
	service *service.Service
	send    func(RunEvent)

	mu        sync.Mutex
	databases map[string]*database
	runs      map[string]*run
	sampling  sync.Mutex
}

type database struct {
	*service.Database
	path          string
	ctx           context.Context
	cancel        context.CancelFunc
	running       sync.WaitGroup
	conversations map[string]*service.Conversation
	results       *result.Store
	// teaching holds, by run, the answers that the model has yet to take a note on.
	teaching map[string]*agent.Answer
}

// New returns an empty workspace. It calls send with each run's events, in order.
func New(cfg *config.Config, svc *service.Service, send func(RunEvent)) *Workspace {
	return &Workspace{config: cfg, service: svc, send: send, databases: map[string]*database{}, runs: map[string]*run{}}
}

// OpenDatabase opens a file and lists its tables.
func (w *Workspace) OpenDatabase(ctx context.Context, path string) (*Database, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	opened, err := w.service.Open(ctx, path, path == w.NamedInTerminal)
	if err != nil {
		return nil, err
	}
	tables, err := opened.Schema(ctx)
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	opened.Study(ctx)
	view := &Database{ID: rand.Text(), Name: filepath.Base(path), Path: path, Tables: tables.Tables, Suggestions: append([]string{}, tables.Suggest()...)}

	d := &database{
		Database: opened, path: path, results: result.NewStore(keptBytes),
		conversations: map[string]*service.Conversation{}, teaching: map[string]*agent.Answer{},
	}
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
	path, now := filepath.Join(w.config.CacheDir(), "sample-"+kind.Name+".db"), time.Now()
	if info, err := os.Stat(path); err != nil || info.ModTime().Format(time.DateOnly) != now.Format(time.DateOnly) {
		// Where the old one is in use and cannot be replaced, it will do.
		if writeErr := kind.Write(ctx, path, now, true); writeErr != nil && err != nil {
			return nil, writeErr
		}
	}
	view, err := w.OpenDatabase(ctx, path)
	if err != nil {
		return nil, err
	}
	view.Name, view.Suggestions = "Sample "+kind.Title, kind.Questions
	return view, nil
}

// CloseDatabase ends a database's runs and forgets its conversations and results.
func (w *Workspace) CloseDatabase(id string) error {
	w.mu.Lock()
	d := w.databases[id]
	delete(w.databases, id)
	w.mu.Unlock()
	if d == nil {
		return nil
	}
	return d.close()
}

// Close closes every database.
func (w *Workspace) Close() error {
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

func (d *database) close() error {
	d.cancel()
	d.running.Wait()
	d.results.Close()
	return d.Close()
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
