package imported

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
	"sqlqueryagent/backend/internal/source/sqlite"
)

// Set is a group of spreadsheets, with the SQLite database that they are joined
// to, if any. It is safe for concurrent use.
type Set struct {
	cache    Cache
	tempDir  string
	database string
	files    []File
	taken    []string

	// turn is a lock held while the files are read. It is a channel so that waiting for it can be cancelled.
	turn  chan struct{}
	mu    sync.Mutex
	built string
	plan  []Planned
	state string
}

// Open reads the files that the cache does not hold yet. It fails with
// problem.Ambiguous if the user must first say how one of them is to be read.
func (c Cache) Open(
	ctx context.Context, database string, files []File, tempDir string, progress Progress,
) (*Set, error) {
	taken, err := TableNames(ctx, database, tempDir)
	if err != nil {
		return nil, err
	}
	set := &Set{
		cache: c, tempDir: tempDir, database: database, files: files, taken: taken, turn: make(chan struct{}, 1),
	}
	if err := set.Refresh(ctx, progress); err != nil {
		return nil, err
	}
	c.Prune()
	return set, nil
}

// TableNames lists the tables and views of a SQLite database. It returns none for an empty path.
func TableNames(ctx context.Context, database, tempDir string) (names []string, err error) {
	if database == "" {
		return nil, nil
	}
	src, err := sqlite.Open(ctx, database, tempDir)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	rows, err := source.Collect(ctx, src, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')", 1<<20)
	for _, row := range rows {
		names = append(names, row[0].Text)
	}
	return names, err
}

// version changes whenever the original files may have changed.
func (s *Set) version() string {
	var stamps []string
	for _, file := range s.files {
		state, _ := stamp(file.Path)
		stamps = append(stamps, state)
	}
	return digest(stamps, s.files)
}

// Plan says how the files were last read.
func (s *Set) Plan() []Planned {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.plan
}

func (s *Set) current() (built, state string, plan []Planned) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.built, s.state, s.plan
}

// Refresh reads again the files that have changed. Progress may be nil.
func (s *Set) Refresh(ctx context.Context, progress Progress) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	version := s.version()
	built, state, _ := s.current()
	if _, err := os.Stat(built); err == nil && state == version {
		return nil
	}
	if progress == nil {
		progress = func(string, float64) {}
	}
	plan, err := s.cache.Plan(ctx, s.files, s.taken, progress)
	if err != nil {
		return err
	}
	owner := s.database
	if owner == "" {
		owner = s.files[0].Path
	}
	if built, err = s.cache.build(ctx, owner, plan, progress); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.built, s.plan, s.state = built, plan, version
	return nil
}

// Source returns a source without the hidden columns. Its Catalog first reads again the files that have changed.
func (s *Set) Source(hidden ...source.ColumnName) sqlite.Database {
	return &reader{set: s, hidden: slices.Clone(hidden), opened: map[string]*edition{}}
}

// withAsides adds to the hidden columns those that hold the cells which were set aside from them.
func withAsides(hidden []source.ColumnName, plan []Planned) []source.ColumnName {
	all := slices.Clone(hidden)
	for _, name := range hidden {
		// The usual names are always hidden. The plan knows of any that had to be numbered or shortened.
		for _, ending := range sheet.AsideEndings {
			all = append(all, source.ColumnName{Table: name.Table, Column: name.Column + ending})
		}
		for _, file := range plan {
			for _, table := range file.Tables {
				if !strings.EqualFold(table.Name, name.Table) {
					continue
				}
				for _, aside := range table.AsidesOf(name.Column) {
					all = append(all, source.ColumnName{Table: name.Table, Column: aside})
				}
			}
		}
	}
	return all
}

// reader is the source for a Set. It moves on to the new cached database whenever the set is rebuilt.
type reader struct {
	set    *Set
	hidden []source.ColumnName

	mu     sync.Mutex
	opened map[string]*edition
	closed bool
}

// edition is one cached database, and how many calls are using it.
type edition struct {
	sqlite.Database
	users int
}

func (*reader) Dialect() source.Dialect { return sqlite.Dialect() }

func (r *reader) Version() string {
	if r.set.database == "" {
		return r.set.version()
	}
	return r.set.version() + source.FileVersion(r.set.database, "-wal")
}

func (r *reader) Catalog(ctx context.Context) (catalog *source.Catalog, err error) {
	if err := r.set.Refresh(ctx, nil); err != nil {
		return nil, err
	}
	if err := r.use(ctx, func(src sqlite.Database) error { catalog, err = src.Catalog(ctx); return err }); err != nil {
		return nil, err
	}
	for _, file := range r.set.Plan() {
		for _, planned := range file.Wanted() {
			if table := catalog.Table(planned.Name); table != nil {
				describe(table, planned, filepath.Base(file.Path))
			}
		}
	}
	return catalog, nil
}

func describe(table *source.Table, planned *sheet.Table, file string) {
	table.File = file
	for _, note := range planned.Notes {
		// A note on rows may quote any of their cells, so it is left out if some are hidden.
		column := planned.ColumnOf(note)
		if table.Column(column) != nil || !table.HidesColumns {
			table.Assumptions = append(table.Assumptions, source.Assumption{Column: column, Text: note})
		}
	}
	for _, column := range planned.Columns {
		if found := table.Column(column.Name); found != nil {
			found.Comment = column.Comment
		}
	}
}

func (r *reader) Query(ctx context.Context, sql string, sink source.Sink) error {
	return r.use(ctx, func(src sqlite.Database) error { return src.Query(ctx, sql, sink) })
}

func (r *reader) Plan(ctx context.Context, sql string, trialSteps int) (plan *source.Plan, err error) {
	err = r.use(ctx, func(src sqlite.Database) error { plan, err = src.Plan(ctx, sql, trialSteps); return err })
	return plan, err
}

func (r *reader) Aside(ctx context.Context) (aside source.Source, err error) {
	err = r.use(ctx, func(src sqlite.Database) error { aside, err = src.Aside(ctx); return err })
	return aside, err
}

func (r *reader) use(ctx context.Context, work func(sqlite.Database) error) error {
	latest, err := r.acquire(ctx)
	if err != nil {
		return err
	}
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		latest.users--
		built, _, _ := r.set.current()
		for path, old := range r.opened {
			if path != built && old.users == 0 {
				// The database was only read, so a failure to close it loses nothing.
				_ = old.Close()
				delete(r.opened, path)
			}
		}
	}()
	return work(latest)
}

func (r *reader) acquire(ctx context.Context) (*edition, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, source.ErrClosed
	}
	built, _, plan := r.set.current()
	if r.opened[built] == nil {
		src, err := sqlite.OpenImported(ctx, r.set.database, built, r.set.tempDir, withAsides(r.hidden, plan)...)
		if err != nil {
			return nil, err
		}
		r.opened[built] = &edition{Database: src}
	}
	r.opened[built].users++
	return r.opened[built], nil
}

func (r *reader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, open := range r.opened {
		_ = open.Close()
	}
	r.closed, r.opened = true, nil
	return nil
}
