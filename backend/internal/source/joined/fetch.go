package joined

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
)

// limits cap what one query may read of one table.
type limits struct{ rows, bytes int }

var usualLimits = limits{rows: 5_000_000, bytes: 1 << 30}

const (
	storedPrefix = "fetched_"
	// keptFor is how long rows from a server serve further queries, such as the checks of the one that read them.
	keptFor = 30 * time.Second
	maxHeld = 64
)

// want is what a query needs of one table.
type want struct {
	table *source.Table
	// columns holds indexes into the table's columns.
	columns []int
	// clauses is the WHERE and the LIMIT that leave out needless rows, in the member's dialect. It may be empty.
	clauses string
}

// fetched is a table in the store.
type fetched struct {
	want
	name     string
	contents []duckdb.Contents
	bytes    int
	// isFresh reports whether the rows may still be used, given the latest layout.
	isFresh func(*layout) bool
}

func (f *fetched) serves(w want) bool {
	return f.table == w.table && (f.clauses == w.clauses || f.clauses == "") &&
		!slices.ContainsFunc(w.columns, func(column int) bool { return !slices.Contains(f.columns, column) })
}

// tidyStore forgets the rows that are out of date, and begins a new store if the old one holds too much.
func (s *Source) tidyStore(now *layout) (store duckdb.Store, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return store, source.ErrClosed
	}
	bytes := 0
	for _, held := range s.held {
		if bytes += held.bytes; !held.isFresh(now) {
			held.table = nil
		}
	}
	if bytes > s.limits.bytes || len(s.held) > maxHeld {
		// The store is in memory, so a failure to close it loses nothing.
		_ = s.store.Close()
		s.held = nil
		if store, err = duckdb.NewStore(""); err == nil {
			s.store = store
		}
	}
	return s.store, err
}

// rowsOf makes sure that the store has what is wanted, and writes a subquery that reads it.
func (q *joining) rowsOf(ctx context.Context, store duckdb.Store, w want) (string, error) {
	held := &fetched{want: w, name: "range(0)", contents: make([]duckdb.Contents, len(w.columns))}
	var err error
	switch at := slices.IndexFunc(q.held, func(f *fetched) bool { return f.serves(w) }); {
	case q.isExplained:
	case at >= 0:
		held = q.held[at]
	case len(w.columns) == 0:
		held.name, err = q.count(ctx, w)
	default:
		err = q.fetch(ctx, store, held)
	}
	if err != nil {
		return "", err
	}
	items := []string{}
	for _, index := range w.columns {
		column, at := w.table.Columns[index], slices.Index(held.columns, index)
		items = append(items, typed(column, at, held.contents[at])+" AS "+source.Quoted(column.Name, `"`))
	}
	if len(items) == 0 {
		items = append(items, "1")
	}
	return fmt.Sprintf("(SELECT %s FROM %s)", strings.Join(items, ", "), held.name), nil
}

// count stands in for a table of which the query needs no column. Only the number of its rows is read.
func (q *joining) count(ctx context.Context, w want) (string, error) {
	home := q.homes[w.table.Name]
	member := q.members[home.Member]
	rows, err := source.Collect(ctx, member, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 AS one FROM %s%s) AS counted",
		member.Dialect().QuoteTable(home.Table), w.clauses), 1)
	if err != nil {
		return "", err
	}
	count, err := strconv.Atoi(rows[0][0].Text)
	return fmt.Sprintf("range(%d)", count), err
}

func (q *joining) fetch(ctx context.Context, store duckdb.Store, f *fetched) (err error) {
	home := q.homes[f.table.Name]
	member := q.members[home.Member]
	dialect, version, started := member.Dialect(), member.Version(), time.Now()
	f.isFresh = func(now *layout) bool {
		return now == q.layout && member.Version() == version && (!dialect.Remote || time.Since(started) < keptFor)
	}
	var cells []string
	for _, index := range f.columns {
		column := home.Table.Columns[index]
		cell := dialect.QuoteName(column.Name)
		if binaryType.MatchString(column.Type) && f.table.Columns[index].Type == varchar {
			// A blob's bytes never leave an engine, so a key of bytes is joined by its hexadecimal digits.
			cell = fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN lower(%s) END", cell, fmt.Sprintf(dialect.Hex, cell))
		}
		cells = append(cells, cell)
	}
	sql := "SELECT " + strings.Join(cells, ", ") + " FROM " + dialect.QuoteTable(home.Table) + f.clauses

	// A table takes the place of one that is out of date, which frees that one's memory.
	at := slices.IndexFunc(q.held, func(held *fetched) bool { return held.table == nil })
	if at < 0 {
		at, q.held = len(q.held), append(q.held, &fetched{isFresh: f.isFresh})
	}
	f.name = fmt.Sprint(storedPrefix, at)
	rows := 0
	f.contents, err = store.Fill(ctx, f.name, source.QueryFeed(member, sql), func(moreRows, moreBytes int) error {
		if rows, f.bytes = rows+moreRows, f.bytes+moreBytes; rows > q.limits.rows || f.bytes > q.limits.bytes {
			return q.tooMuch(f.table)
		}
		return nil
	})
	if failure, ok := errors.AsType[*source.QueryError](err); ok && failure.Fault != source.TooLarge {
		// The names in the member's error are not those of the user's query.
		return &source.QueryError{
			Fault: source.Failed, QuotesData: failure.QuotesData,
			Message: fmt.Sprintf("%s could not be read from %s: %s", f.table.Name, member.Name, failure.Message),
		}
	}
	if err == nil {
		q.held[at] = f
	}
	return err
}

func (q *joining) tooMuch(table *source.Table) error {
	return &source.QueryError{
		Fault: source.TooLarge,
		Message: fmt.Sprintf("To join sources, the app reads at most %s or %d MB of a table, and this needs "+
			"more of %s. Ask about a shorter period or fewer kinds of row, or open %s by itself. To join more, "+
			"put the sources behind a Trino server and connect to that.",
			words.Count(q.limits.rows, "row"), q.limits.bytes>>20, table.Name, table.Source),
	}
}
