package fastcopy

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/source/translate"
)

// SQLite may try a statement for so many steps, of which it makes about 10,000 in a millisecond. A scan is quick only
// if its first rows will do, so it is given less time.
const lookupSteps, scanSteps = 200_000, 40_000

var route = source.Route{Engine: "DuckDB", Note: "This ran on the fast copy, in DuckDB."}

// Source is a SQLite database that uses its copy where it can. SQLite compiles every statement first, so its guard,
// its hidden columns, its errors and its names for columns apply to the copy too.
type Source struct {
	sqlite.Database
	slot Slot
	// isOn says whether copies may be used now.
	isOn func() bool
	// skipsTrial and onDeclined are for tests.
	skipsTrial bool
	onDeclined func(reason error)

	mu sync.Mutex
	// open is the copy that was last found, or nil. Its record was read from a file of the given time.
	open    *openCopy
	written time.Time
	closed  bool
}

type openCopy struct {
	*record
	reader source.Source
}

// Open calls open, and returns that database with the slot's copy. Closing the result closes the database.
func (s Slot) Open(ctx context.Context, open func() (sqlite.Database, error), isOn func() bool) (_ *Source, err error) {
	fast := &Source{slot: s, isOn: isOn, onDeclined: func(error) {}}
	if found := fast.find(); found != nil {
		// Both workers take a while to start, so they start side by side. A failure shows again at the first query.
		go func() { _, _ = source.Collect(context.WithoutCancel(ctx), found.reader, "SELECT 1", 1) }()
	}
	if fast.Database, err = open(); err != nil {
		fast.forget()
		return nil, err
	}
	return fast, nil
}

// find returns the slot's copy, which may be out of date, or nil.
func (s *Source) find() *openCopy {
	var written time.Time
	if info, err := os.Stat(s.slot.path(recordName)); err == nil && s.isOn() {
		written = info.ModTime()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if written.Equal(s.written) || s.closed {
		return s.open
	}
	s.forget()
	s.written = written
	found, err := s.slot.read()
	if err != nil || written.IsZero() {
		return nil
	}
	if reader, err := duckdb.ReadStore(s.slot.path(found.File)); err == nil {
		s.open = &openCopy{found, reader}
		// The time of a copy's folder says when it was last used.
		_ = os.Chtimes(s.slot.path(""), time.Time{}, time.Now())
	}
	return s.open
}

// forget closes the open copy. The caller must hold s.mu.
func (s *Source) forget() {
	if s.open != nil {
		// The copy was only read, so a failure to close it loses nothing.
		_ = s.open.reader.Close()
		s.open = nil
	}
}

// CopyName differs for each copy that is made. It is empty if there is none. The copy may be out of date.
func (s *Source) CopyName() string {
	if found := s.find(); found != nil {
		return found.File
	}
	return ""
}

// IsReady reports whether there is a copy of the data as it is now.
func (s *Source) IsReady(ctx context.Context) bool { return s.current(ctx) != nil }

func (s *Source) current(ctx context.Context) *openCopy {
	if found := s.find(); found != nil {
		if stamp, _ := stampOf(ctx, s.Database); stamp == found.Stamp {
			return found
		}
	}
	return nil
}

// Catalog marks the tables that are Copied.
func (s *Source) Catalog(ctx context.Context) (*source.Catalog, error) {
	catalog, err := s.Database.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if found := s.current(ctx); found != nil {
		for i, table := range catalog.Tables {
			catalog.Tables[i].Copied = found.HoldsWhole(table.Name)
		}
	}
	return catalog, nil
}

func (s *Source) Query(ctx context.Context, sql string, sink source.Sink) error {
	found := s.find()
	if found == nil {
		return s.Database.Query(ctx, sql, sink)
	}
	relay, err := s.prepare(ctx, found, sql)
	if err == nil {
		relay.ctx, relay.sink = ctx, sink
		err = found.reader.Query(ctx, relay.SQL, relay)
		if err == nil || relay.begun || ctx.Err() != nil {
			return err
		}
		if problem.Is(err, problem.BadFile) {
			s.slot.dropDamaged(found.File)
		}
	}
	s.onDeclined(err)
	return s.Database.Query(ctx, sql, sink)
}

var (
	errOutdated = errors.New("the copy is out of date")
	errQuick    = errors.New("SQLite answers at once")
)

// prepare translates a statement, or says why it stays on SQLite.
func (s *Source) prepare(ctx context.Context, found *openCopy, sql string) (_ *relay, err error) {
	defer applog.Recover(&err)
	tree, err := sqltree.Parse(sql, found.Catalog, s.Dialect())
	if err != nil {
		return nil, err
	}
	plan, err := s.Plan(ctx, sql, 0)
	if err != nil {
		return nil, err
	}
	if plan.Stamp != found.Stamp {
		return nil, errOutdated
	}
	translation, err := translate.Statement(tree, plan, &found.Copy, func(expression string) (source.Value, error) {
		rows, err := source.Collect(ctx, s.Database, "SELECT "+expression, 1)
		if err != nil {
			return source.Value{}, err
		}
		return rows[0][0], nil
	})
	if steps := trialSteps(tree, plan); err == nil && !s.skipsTrial && steps > 0 {
		if tried, err := s.Plan(ctx, sql, steps); err != nil || tried.Quick {
			return nil, errQuick
		}
	}
	return &relay{Translation: translation, columns: plan.Columns}, err
}

// trialSteps is zero for a statement that scans a table, and must see all of it before it can give a row.
func trialSteps(tree *sqltree.Tree, plan *source.Plan) int {
	has := func(prefix string) bool {
		return slices.ContainsFunc(plan.Steps, func(step source.PlanStep) bool {
			return strings.HasPrefix(step.Detail, prefix) && step.Detail != "SCAN CONSTANT ROW"
		})
	}
	waits := has("USE TEMP B-TREE FOR ORDER BY") || slices.ContainsFunc(tree.Selects, func(s *sqltree.Select) bool {
		return len(s.GroupBy) > 0 || len(s.Aggregates()) > 0
	})
	switch {
	case !has("SCAN "):
		return lookupSteps
	case waits:
		return 0
	}
	return scanSteps
}

// relay hands a translation's rows to a sink, as SQLite would give them.
type relay struct {
	*translate.Translation
	ctx     context.Context
	sink    source.Sink
	columns []string
	// begun is set once the sink has been called, after which SQLite can no longer take over.
	begun bool
}

// Begin is called only when the worker has rows to send, or has finished.
func (r *relay) Begin([]string) error {
	r.begun = true
	source.TellRoute(r.ctx, route)
	return r.sink.Begin(r.columns)
}

func (r *relay) Row(lanes []source.Value) error { return r.sink.Row(r.Translation.Row(lanes)) }

func (s *Source) Close() error {
	s.mu.Lock()
	s.forget()
	s.closed = true
	s.mu.Unlock()
	return s.Database.Close()
}
