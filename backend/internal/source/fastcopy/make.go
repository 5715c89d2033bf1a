package fastcopy

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/translate"
)

// ErrChanged says that the database was written to while it was being copied.
var ErrChanged = problem.New(problem.Interrupted,
	"The data changed while it was being copied, so the copy was dropped. Try again when nothing is writing to it.")

// watchInterval is how often the making of a copy reports its progress, and looks at the source and the disk.
const watchInterval = 250 * time.Millisecond

// Order says how to make a copy.
type Order struct {
	// Budget is the most bytes that all copies together may take.
	Budget int64
	// RoundsSums is that of translate.Copy.
	RoundsSums bool
	// Progress is told the share of the work that is done, from 0 to 1.
	Progress func(share float64)
}

// Make copies a database that hides no column, unless the slot has an up-to-date copy already. If another program is
// making that copy, it waits for it. After a failure nothing of the copy is left.
func (s Slot) Make(ctx context.Context, db sqlite.Database, order Order) (err error) {
	defer func() { err = s.explain(ctx, err) }()
	if err := os.MkdirAll(s.shelf.Dir, 0o700); err != nil {
		return err
	}
	lock := s.lock()
	if _, err := lock.TryLockContext(ctx, watchInterval); err != nil {
		return err
	}
	defer lock.Close()
	stamp, err := settledStamp(ctx, db)
	if found, _ := s.read(); err != nil || found != nil && found.Stamp == stamp && s.isSound(ctx, found) {
		return err
	}
	if err := cmp.Or(s.empty(), os.Mkdir(s.path(""), 0o700)); err != nil {
		return err
	}
	m := &making{Order: order, slot: s, db: db, record: record{
		Format: format, Of: s.of, Stamp: stamp, File: rand.Text() + ".duckdb", Made: time.Now(),
		Copy: translate.Copy{Tables: map[string]translate.Table{}, RoundsSums: order.RoundsSums},
	}}
	if err := m.run(ctx); err != nil {
		return errors.Join(err, s.empty())
	}
	// A copy that cannot be deleted now goes when the next one is made.
	_ = s.shelf.Trim(order.Budget)
	return nil
}

func (s Slot) explain(ctx context.Context, err error) error {
	if _, isKnown := errors.AsType[*problem.Problem](err); err == nil || isKnown || ctx.Err() != nil {
		return err
	}
	return problem.New(problem.BadFile,
		"The fast copy could not be written to %s (%v). Check that the disk has room, and try again.", s.shelf.Dir, err)
}

func (s Slot) isSound(ctx context.Context, found *record) bool {
	reader, err := duckdb.ReadStore(s.path(found.File))
	if err == nil {
		defer reader.Close()
		_, err = source.Collect(ctx, reader, "SELECT 1", 1)
	}
	return err == nil
}

func stampOf(ctx context.Context, db source.Planner) (string, error) {
	plan, err := db.Plan(ctx, "SELECT 1", 0)
	if err != nil {
		return "", err
	}
	return plan.Stamp, nil
}

// settledStamp waits a little for a file that has only just changed.
func settledStamp(ctx context.Context, db source.Planner) (string, error) {
	const patience, pause = 3 * time.Second, 25 * time.Millisecond
	for range patience / pause {
		if stamp, err := stampOf(ctx, db); stamp != "" || err != nil {
			return stamp, err
		}
		time.Sleep(pause)
	}
	return "", ErrChanged
}

// making is a copy that is being made.
type making struct {
	Order
	slot   Slot
	db     sqlite.Database
	record record
	// cells counts those that have been copied, out of allCells.
	cells, allCells int
	watched         time.Time
}

func (m *making) run(ctx context.Context) error {
	path := m.slot.path(m.record.File)
	store, err := duckdb.NewStore(path)
	if err != nil {
		return err
	}
	defer store.Close()
	err = m.copyTables(ctx, store)
	// A file that changes under its reader may look damaged, so a change comes before any other error.
	if err := cmp.Or(ctx.Err(), m.watch(ctx), err, store.Close(), os.Chmod(path, 0o600)); err != nil {
		return err
	}
	content, err := json.Marshal(m.record)
	if err != nil {
		return err
	}
	return sharedfile.Replace(m.slot.path(recordName), content)
}

func (m *making) copyTables(ctx context.Context, store duckdb.Store) error {
	aside, err := m.db.Aside(ctx)
	if err != nil {
		return err
	}
	defer aside.Close()
	tables, err := m.survey(ctx, aside)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		return problem.New(problem.BadFile, "This database has no tables that can be copied. Open another file.")
	}
	for i, table := range tables {
		copied := translate.Table{Name: fmt.Sprint("copy", i)}
		onRows := func(rows, _ int) error {
			if m.cells += rows * len(table.Columns); time.Since(m.watched) < watchInterval {
				return nil
			}
			return m.watch(ctx)
		}
		copied.Columns, err = store.Fill(ctx, copied.Name, source.QueryFeed(aside, m.scan(ctx, table)), onRows)
		if failure, ok := errors.AsType[*source.QueryError](err); ok && failure.Fault == source.TooLarge {
			// A table with huge rows stays on SQLite alone.
			continue
		}
		if err != nil {
			return err
		}
		m.record.Tables[table.Name] = copied
	}
	return nil
}

// survey fills in the record's catalogue, and returns the tables to copy: those that are stored, and can be read.
func (m *making) survey(ctx context.Context, aside source.Source) (tables []*source.Table, err error) {
	if m.record.Catalog, err = aside.Catalog(ctx); err != nil {
		return nil, err
	}
	const definitions = "SELECT name, sql, (SELECT encoding FROM pragma_encoding) " +
		"FROM sqlite_schema WHERE type <> 'view'"
	rows, err := source.Collect(ctx, aside, definitions, 1<<20)
	if err != nil {
		return nil, err
	}
	virtual := map[string]bool{}
	for _, row := range rows {
		if row[2].Text != "UTF-8" {
			return nil, problem.New(problem.BadFile,
				"This database stores its text as %s, which sorts in another order, so it gets no fast copy. "+
					"Questions work without one.", row[2].Text)
		}
		tokens := slices.Collect(sqltoken.All(row[1].Text))
		virtual[row[0].Text] = virtual[row[0].Text] || len(tokens) > 1 && tokens[1].Is("VIRTUAL")
		if slices.ContainsFunc(tokens, func(token sqltoken.Token) bool { return token.Is("DESC") }) {
			m.record.HasDescendingKeys = true
		}
	}
	for i, table := range m.record.Catalog.Tables {
		if table.View || table.Error != "" || virtual[table.Name] {
			continue
		}
		if rows, err := source.Collect(ctx, aside, "SELECT count(*) FROM "+quoted(table.Name), 1); err == nil {
			count, _ := strconv.Atoi(rows[0][0].Text)
			tables, m.allCells = append(tables, &m.record.Catalog.Tables[i]), m.allCells+count*len(table.Columns)
		}
	}
	return tables, nil
}

// scan writes the query that reads a table in its stored order, with its row ids if it has any.
func (m *making) scan(ctx context.Context, table *source.Table) string {
	const rowID = "_rowid_"
	var names []string
	for _, column := range table.Columns {
		names = append(names, quoted(column.Name))
	}
	_, err := m.db.Plan(ctx, "SELECT "+rowID+" FROM "+quoted(table.Name), 0)
	if err == nil && table.Column(rowID) == nil {
		names = append(names, rowID)
	}
	return "SELECT " + strings.Join(names, ", ") + " FROM " + quoted(table.Name) + " NOT INDEXED"
}

func quoted(name string) string { return source.Quoted(name, "`") }

// watch reports the progress, and fails if the source has changed or the copy has outgrown the budget.
func (m *making) watch(ctx context.Context) error {
	m.watched = time.Now()
	m.Progress(float64(m.cells) / float64(max(m.allCells, 1)))
	if m.slot.size() > m.Budget {
		return problem.New(problem.BadSetting,
			"The fast copy would take more than the %.3g GB that copies may use. Allow more in Settings.",
			float64(m.Budget)/1e9)
	}
	stamp, err := stampOf(ctx, m.db)
	if err == nil && stamp != m.record.Stamp {
		return ErrChanged
	}
	return err
}
