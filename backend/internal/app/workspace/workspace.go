// Package workspace is the service as a screen uses it: databases, conversations,
// runs and results go by id, and everything returned is safe to hand to JavaScript.
package workspace

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// keptBytes caps the results that one database keeps on disk for the screen.
const keptBytes = 4 * result.DefaultMaxBytes

var errClosed = problem.New(problem.BadFile, "This database is no longer open. Open it again.")

// Screen is what the window and a browser each do in their own way.
type Screen struct {
	// Send is given each run's events, in order.
	Send func(RunEvent)
	// ChooseFile says where to save a file for which a name is proposed. The page never names a path.
	ChooseFile func(name string) (Destination, error)
	// ChooseFolder asks for a folder, and gives "" if the user cancels. It is nil in a browser.
	ChooseFolder func() (string, error)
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
	// underway holds the questions and goals that have yet to end, oldest first.
	underway []*Underway
	sampling sync.Mutex
}

type database struct {
	*service.Database
	record        history.Database
	shown         atomic.Pointer[shown]
	ctx           context.Context
	cancel        context.CancelFunc
	running       sync.WaitGroup
	conversations map[string]*service.Conversation
	results       *result.Store
	// teaching holds, by run, the answers that the model has yet to take a note on.
	teaching map[string]*agent.Answer
	// edits holds the changes to the definitions that can be undone, the latest last.
	edits   []service.Edit
	editing sync.Mutex
}

func (d *database) tables() schema.Schema { return d.shown.Load().tables }

// tableNamed finds a table by its exact name, since a server may have two that differ only by case.
func tableNamed(tables schema.Schema, name string) (*source.Table, error) {
	for _, table := range tables.Readable() {
		if table.Name == name {
			return table, nil
		}
	}
	return nil, problem.New(problem.BadInput, "There is no table “%s” that can be read.", name)
}

// parse returns nil for a statement that cannot be read.
func (d *database) parse(sql string) *sqltree.Tree {
	tree, err := d.tables().Parse(sql)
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
	w.mu.Lock()
	databases := w.databases
	w.databases = map[string]*database{}
	w.mu.Unlock()
	w.stopAll(func(*run) bool { return true })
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
	found, err := tableNamed(d.tables(), table)
	if err != nil {
		return 0, err
	}
	return d.CountRows(d.ctx, found)
}
