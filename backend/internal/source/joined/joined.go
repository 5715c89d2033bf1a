// Package joined makes one source out of several. A query is in DuckDB's dialect. Each table in it is read through
// its own guarded source, with only the columns and rows that the query can need, and the tables are joined in a
// DuckDB worker that has no network, no files and no passwords.
package joined

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
)

// Member is one of the sources.
type Member struct {
	source.Source
	// Name is what a user or a model is told that the source is called.
	Name string
	// Prefix goes before the name of a table that an earlier member has too.
	Prefix string
	// Without opens the source again, with some of its columns hidden.
	Without func(ctx context.Context, hidden []source.ColumnName) (source.Source, error)
}

// Source is several sources as one.
type Source struct {
	members []Member
	// whole is the source from which this one hides some columns, or nil.
	whole  *Source
	latest atomic.Pointer[layout]
	limits limits

	// turn is held by the query that is using store and held.
	turn  chan struct{}
	held  []*fetched
	mu    sync.Mutex
	store duckdb.Store
	// closed keeps the store from being renewed.
	closed bool
	// typed holds, for each member, what was last learnt of its columns' types.
	typed []sampledTypes
}

// layout is the catalogue at one moment, with the place that each of its tables comes from.
type layout struct {
	catalog *source.Catalog
	homes   map[string]Home
}

// Home is where a table is stored: the index of its member, and the table as that member has it.
type Home struct {
	Member int
	Table  *source.Table
}

// New joins the members. If it succeeds, closing the source closes them.
func New(members []Member) (*Source, error) {
	store, err := duckdb.NewStore("")
	if err != nil {
		return nil, err
	}
	return &Source{
		members: members, limits: usualLimits, turn: make(chan struct{}, 1), store: store,
		typed: make([]sampledTypes, len(members)),
	}, nil
}

// Without returns a source in which each member hides its own share of some columns. The tables keep their names.
func (s *Source) Without(ctx context.Context, hidden []source.ColumnName) (source.Source, error) {
	now, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	shares := make([][]source.ColumnName, len(s.members))
	for _, name := range hidden {
		if table := now.catalog.Table(name.Table); table != nil {
			home := now.homes[table.Name]
			name.Table = home.Table.Name
			shares[home.Member] = append(shares[home.Member], name)
			continue
		}
		// A table that is not listed may be in any member, where a view could read it.
		for i := range shares {
			shares[i] = append(shares[i], name)
		}
	}
	hiding, err := New(nil)
	if err != nil {
		return nil, err
	}
	hiding.whole, hiding.limits, hiding.typed = s, s.limits, make([]sampledTypes, len(s.members))
	for i, member := range s.members {
		if len(shares[i]) == 0 {
			member.Source = borrowed{member.Source}
		} else if member.Source, err = member.Without(ctx, shares[i]); err != nil {
			return nil, errors.Join(err, hiding.Close())
		}
		hiding.members = append(hiding.members, member)
	}
	return hiding, nil
}

// borrowed is a source that its owner closes.
type borrowed struct{ source.Source }

func (borrowed) Close() error { return nil }

func (s *Source) Dialect() source.Dialect {
	dialect := duckdb.Dialect()
	dialect.Remote = slices.ContainsFunc(s.members, func(m Member) bool { return m.Dialect().Remote })
	return dialect
}

func (s *Source) Version() (version string) {
	for _, member := range s.members {
		version += fmt.Sprintf("%q", member.Version())
	}
	return version
}

// Catalog also ends the use of rows that were read from servers, so each new question sees their data as it is.
func (s *Source) Catalog(ctx context.Context) (*source.Catalog, error) {
	now, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	// The caller may change the catalogue that it is given.
	own := *now.catalog
	own.Tables = slices.Clone(own.Tables)
	return &own, nil
}

// HomeOf says where a table of the latest catalogue is stored.
func (s *Source) HomeOf(table string) (Home, bool) {
	if now := s.latest.Load(); now != nil {
		home, ok := now.homes[table]
		return home, ok
	}
	return Home{}, false
}

func (s *Source) Close() error {
	s.mu.Lock()
	s.closed = true
	errs := []error{s.store.Close()}
	s.mu.Unlock()
	for _, member := range s.members {
		errs = append(errs, member.Close())
	}
	return errors.Join(errs...)
}
