// Package conceal keeps queries from reading the columns that the user has hidden. SQLite can enforce that by
// itself; this package does it for the other engines, by examining each statement before it runs. It lets
// through only statements that it can parse completely, and refuses when in doubt.
package conceal

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

type concealing struct {
	source.Source
	hidden []source.ColumnName
	latest atomic.Pointer[screen]
}

// Columns returns a source whose catalogue lacks the hidden columns, and whose
// statements cannot read them. Closing it leaves src open.
func Columns(src source.Source, hidden []source.ColumnName) source.Source {
	return &concealing{Source: src, hidden: hidden}
}

func (*concealing) Close() error { return nil }

func (c *concealing) Catalog(ctx context.Context) (*source.Catalog, error) {
	whole, err := c.Source.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	s := newScreen(whole, c.hidden, c.Dialect())
	c.latest.Store(s)
	return s.visible, nil
}

func (c *concealing) Query(ctx context.Context, sql string, sink source.Sink) error {
	if c.latest.Load() == nil {
		if _, err := c.Catalog(ctx); err != nil {
			return err
		}
	}
	s := c.latest.Load()
	if err := s.check(sql); err != nil {
		return err
	}
	err := c.Source.Query(ctx, sql, sink)
	// An engine's error message may suggest a hidden column's name in place of a misspelt one.
	if failure, ok := errors.AsType[*source.QueryError](err); ok && s.isNamedIn(failure.Message, sql) {
		return source.ErrHidden
	}
	return err
}

// screen records what is hidden in one version of the catalogue. The names in it are in lower case.
type screen struct {
	dialect source.Dialect
	visible *source.Catalog
	// columns holds the hidden columns of each table that has some, by its bare name.
	columns map[string][]string
	// omitted holds the bare names of the tables that are hidden whole, and of views that may read anything hidden.
	omitted map[string]bool
	// unlisted holds the bare names of the tables that have hidden columns, but are not in the catalogue.
	unlisted map[string]bool
}

func newScreen(whole *source.Catalog, hidden []source.ColumnName, dialect source.Dialect) *screen {
	s := &screen{
		dialect:  dialect,
		visible:  &source.Catalog{Tables: []source.Table{}, TimeZone: whole.TimeZone},
		columns:  map[string][]string{},
		omitted:  map[string]bool{},
		unlisted: map[string]bool{},
	}
	for _, name := range hidden {
		table := whole.Table(name.Table)
		if table == nil {
			// The table may be in a schema that is not listed, where a view that is listed can still read it.
			s.unlisted[strings.ToLower(name.Table[strings.LastIndex(name.Table, ".")+1:])] = true
			continue
		}
		for _, column := range table.Columns {
			if bare := strings.ToLower(table.Bare()); column.Generated || strings.EqualFold(column.Name, name.Column) {
				s.columns[bare] = append(s.columns[bare], strings.ToLower(column.Name))
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, table := range whole.Tables {
			if bare := strings.ToLower(table.Bare()); !s.omitted[bare] && s.mayReveal(table) {
				s.omitted[bare], grown = true, true
			}
		}
	}
	for _, table := range whole.Tables {
		if !s.omitted[strings.ToLower(table.Bare())] {
			s.visible.Tables = append(s.visible.Tables, s.without(table, whole))
		}
	}
	return s
}

func (s *screen) hides(table *source.Table, column string) bool {
	return slices.Contains(s.columns[strings.ToLower(table.Bare())], strings.ToLower(column))
}

func (s *screen) mayReveal(table source.Table) bool {
	if table.View && table.Basis == "" ||
		!slices.ContainsFunc(table.Columns, func(c source.Column) bool { return !s.hides(&table, c.Name) }) {
		return true
	}
	for token := range s.dialect.Syntax.All(table.Basis) {
		name := strings.ToLower(token.Unquoted())
		if token.Kind != sqltoken.Symbol && name != strings.ToLower(table.Bare()) &&
			(s.columns[name] != nil || s.omitted[name] || s.unlisted[name]) {
			return true
		}
	}
	return false
}

func (s *screen) without(table source.Table, whole *source.Catalog) source.Table {
	hidesAny := func(owner *source.Table, names []string) bool {
		return owner == nil || s.omitted[strings.ToLower(owner.Bare())] ||
			slices.ContainsFunc(names, func(name string) bool { return s.hides(owner, name) })
	}
	lostKey := hidesAny(&table, table.PrimaryKey())
	if table.HidesColumns = s.columns[strings.ToLower(table.Bare())] != nil; table.HidesColumns {
		table.Definition = ""
	}
	table.Columns = slices.DeleteFunc(slices.Clone(table.Columns), func(c source.Column) bool {
		return s.hides(&table, c.Name)
	})
	for i := range table.Columns {
		table.Columns[i].PrimaryKey = table.Columns[i].PrimaryKey && !lostKey
	}
	table.ForeignKeys = slices.DeleteFunc(slices.Clone(table.ForeignKeys), func(key source.ForeignKey) bool {
		return hidesAny(&table, key.Columns) || hidesAny(whole.Table(key.Table), key.References)
	})
	return table
}

// isNamedIn reports whether a message quotes the name of a hidden column that the statement did not mention.
func (s *screen) isNamedIn(message, sql string) bool {
	message = strings.NewReplacer("'", `"`, "`", `"`, ".", `"`).Replace(strings.ToLower(message))
	sql = strings.ToLower(sql)
	for _, columns := range s.columns {
		if slices.ContainsFunc(columns, func(name string) bool {
			return strings.Contains(message, `"`+name+`"`) && !strings.Contains(sql, name)
		}) {
			return true
		}
	}
	return false
}
