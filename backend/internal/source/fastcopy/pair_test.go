package fastcopy_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/fastcopy"
	"sqlqueryagent/backend/internal/source/sqlite"
)

var plenty = fastcopy.Order{Budget: 1 << 40, Progress: func(float64) {}}

// pair is a database with its copy.
type pair struct {
	*testing.T
	plain sqlite.Database
	fast  *fastcopy.Source
	shelf fastcopy.Shelf
	slot  fastcopy.Slot
	// declined says why the last statement stayed on SQLite.
	declined error
}

func uncopied(t *testing.T, path string, hidden ...source.ColumnName) *pair {
	t.Helper()
	db, err := sqlite.Open(t.Context(), path, t.TempDir(), hidden...)
	if err != nil {
		t.Fatal(err)
	}
	return pairOf(t, db, path)
}

func pairOf(t *testing.T, db sqlite.Database, path string) *pair {
	p := &pair{T: t, plain: db, shelf: fastcopy.Shelf{Dir: t.TempDir()}}
	p.use(p.shelf.Slot(path), true)
	return p
}

// use makes a slot the place of the pair's copy, with copies turned on or off.
func (p *pair) use(slot fastcopy.Slot, on bool) {
	open := func() (sqlite.Database, error) { return p.plain, nil }
	fast, _ := slot.Open(p.Context(), open, func() bool { return on })
	p.slot, p.fast = slot, fast
	p.beEager(false)
	p.Cleanup(func() { _ = fast.Close() })
}

func copied(t *testing.T, path string) *pair {
	t.Helper()
	p := uncopied(t, path)
	p.make(plenty)
	return p
}

func (p *pair) make(order fastcopy.Order) {
	p.Helper()
	if err := p.slot.Make(p.Context(), p.plain, order); err != nil {
		p.Fatal(err)
	}
}

func (p *pair) beEager(eager bool) { p.fast.Watch(eager, func(reason error) { p.declined = reason }) }

type table struct {
	columns []string
	rows    [][]source.Value
	err     error
}

func run(ctx context.Context, src source.Source, sql string) (got table) {
	got.err = source.QueryFeed(src, sql).Each(ctx,
		func(columns []string) error { got.columns = columns; return nil },
		func(row []source.Value) error { got.rows = append(got.rows, row); return nil })
	return got
}

// compare runs a statement both ways, and reports whether the copy answered it. The names, the order of the rows, and
// each cell's type and text must be the same. Only the last digits of a real may differ, and only if loose is set.
func (p *pair) compare(sql string, loose bool) (wasFast bool) {
	p.Helper()
	ctx, route := source.WatchRoute(p.Context())
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	p.declined = nil
	got := run(ctx, p.fast, sql)
	if route().Engine == "" && ctx.Err() == nil {
		return false
	}
	want := run(p.Context(), p.plain, sql)
	if fmt.Sprint(got.err) != fmt.Sprint(want.err) || !slices.Equal(got.columns, want.columns) ||
		len(got.rows) != len(want.rows) {
		p.Errorf("%s\ngives %d rows of %q (%v), and SQLite %d rows of %q (%v)", sql, len(got.rows), got.columns,
			got.err, len(want.rows), want.columns, want.err)
		return true
	}
	for i := range want.rows {
		if !slices.EqualFunc(got.rows[i], want.rows[i], func(a, b source.Value) bool {
			x, _ := a.Float()
			y, _ := b.Float()
			return a == b ||
				loose && a.Kind == source.Real && b.Kind == source.Real && math.Abs(x-y) < 1e-14*math.Abs(y)
		}) {
			p.Errorf("%s\nrow %d is %s, and in SQLite %s", sql, i+1, spelled(got.rows[i]), spelled(want.rows[i]))
			break
		}
	}
	return true
}

func spelled(row []source.Value) (text string) {
	for _, value := range row {
		text += fmt.Sprintf("%s:%q ", value.Kind, value.Text)
	}
	return text
}
