package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
)

// Tables are read in short pages, because each read holds a lock that the file's owner may be waiting for.
const (
	pageCells   = 20_000
	maxPages    = 25
	readTimeout = time.Second
	// remoteReadTimeout allows for the network, and for a server that must first find its files.
	remoteReadTimeout = 4 * time.Second
)

// reader makes the profile's queries.
type reader struct {
	source  source.Source
	dialect source.Dialect
}

func (r reader) read(ctx context.Context, limit int, sql string) ([][]source.Value, error) {
	timeout := readTimeout
	if r.dialect.Remote {
		timeout = remoteReadTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return source.Collect(ctx, r.source, sql, limit)
}

// table profiles a table from all its rows or, after calling onLarge, from pages spread over it.
func (r reader) table(ctx context.Context, table *source.Table, onLarge func()) *Table {
	var cells []string
	for _, column := range table.Columns {
		cells = append(cells, r.clipped(column))
	}
	rows, sampled := r.sample(ctx, table, strings.Join(cells, ", "), onLarge)
	profile := &Table{Rows: len(rows), Sampled: sampled, Columns: map[string]*Column{}}
	values := make([]source.Value, len(rows))
	for i, field := range table.Fields() {
		for j, row := range rows {
			values[j] = row[i]
		}
		profile.Columns[field.Column.Name] = Summarise(field.Column, values)
	}
	return profile
}

// clipped returns the SQL that selects a column with its long values cut short.
func (r reader) clipped(column source.Column) string {
	switch name := r.dialect.QuoteName(column.Name); {
	case !r.dialect.Typed:
		return fmt.Sprintf("CASE WHEN length(%s) > %d THEN substr(%[1]s, 1, %[2]d + 1) ELSE %[1]s END",
			name, maxValueLength)
	case column.MayHoldText():
		return fmt.Sprintf("substr(%s, 1, %d)", name, maxValueLength+1)
	case column.IsBulky():
		// A bulky value is replaced by a text that is too long to be taken for a label.
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN '%s' END", name, strings.Repeat("x", maxValueLength+1))
	default:
		return name
	}
}

func (r reader) sample(
	ctx context.Context, table *source.Table, cells string, onLarge func(),
) (rows [][]source.Value, sampled bool) {
	name, id, size := r.dialect.QuoteTable(table), r.dialect.RowID, min(max(pageCells/len(table.Columns), 50), 4000)
	first, last, ok := r.idRange(ctx, name, id)
	if !ok {
		rows, err := r.read(ctx, size+1, fmt.Sprintf("SELECT %s FROM %s LIMIT %d", cells, name, size+1))
		return rows, err != nil || len(rows) > size
	}
	stride := max(float64(last)-float64(first)-float64(size)+1, 0) / (maxPages - 1)
	for page, next := 0, first; page < maxPages; page++ {
		from := max(next, int64(float64(first)+stride*float64(page)))
		got, err := r.read(ctx, size, fmt.Sprintf(
			"SELECT %s, %s FROM %s WHERE %[2]s >= %[4]d ORDER BY %[2]s LIMIT %[5]d", cells, id, name, from, size))
		rows, sampled = append(rows, got...), sampled || from > next || err != nil
		if err != nil || len(got) < size {
			return rows, sampled
		}
		reached, _ := strconv.ParseInt(got[size-1][len(table.Columns)].Text, 10, 64)
		if reached >= last {
			return rows, sampled
		}
		if next = reached + 1; stride > float64(size)/2 {
			onLarge()
		}
	}
	return rows, true
}

func (r reader) idRange(ctx context.Context, table, id string) (first, last int64, ok bool) {
	if id == "" {
		return 0, 0, false
	}
	sql := fmt.Sprintf("SELECT (SELECT min(%s) FROM %s), (SELECT max(%[1]s) FROM %[2]s)", id, table)
	rows, err := r.read(ctx, 1, sql)
	if err != nil {
		return 0, 0, false
	}
	first, firstErr := strconv.ParseInt(rows[0][0].Text, 10, 64)
	last, lastErr := strconv.ParseInt(rows[0][1].Text, 10, 64)
	return first, last, firstErr == nil && lastErr == nil
}

// joins finds a table's undeclared foreign keys. A column's name, or a code that it shares with a key,
// suggests a candidate, and most of the column's values must then be found in that key.
func (r reader) joins(
	ctx context.Context, p *Profile, declared *joins.Map, table *source.Table, codes map[string][]source.Field,
) []source.ForeignKey {
	var found []source.ForeignKey
	for _, field := range table.Fields() {
		if _, linked := declared.Parent(field); linked {
			continue
		}
		var candidates []source.Field
		if guess, ok := declared.Guess(field); ok {
			candidates = append(candidates, guess)
		}
		candidates = append(candidates, holdersOf(p, field, codes)...)
		isParent := func(key source.Field) bool {
			return key.Table != table && p.Column(key).Unique &&
				(!key.Table.Costly || key.Column.PrimaryKey || p.Whole(key.Table)) && r.mostlyIn(ctx, field, key)
		}
		if at := slices.IndexFunc(candidates, isParent); at >= 0 {
			key := candidates[at]
			found = append(found, source.ForeignKey{
				Columns: []string{field.Column.Name}, Table: key.Table.Name, References: []string{key.Column.Name},
			})
		}
	}
	return found
}

// holdersOf lists the keys that hold one of a column's commonest labels. Within one source, only a column whose
// labels repeat is taken to refer to another, and only to that table's own key.
func holdersOf(p *Profile, field source.Field, codes map[string][]source.Field) (keys []source.Field) {
	const fewest = 3
	column := p.Column(field)
	if column.Numeric || len(column.Values) < fewest {
		return nil
	}
	for i, value := range column.Values[:fewest] {
		for _, key := range codes[value] {
			own, _ := joins.Of(key.Table)
			isWithin := key.Table.Source == field.Table.Source
			// Of two columns that never repeat, the one with fewer labels refers to the other.
			isChild := !column.Unique || !isWithin && cmp.Or(column.Distinct-p.Column(key).Distinct,
				strings.Compare(key.Table.Name, field.Table.Name)) < 0
			if isChild && (!isWithin || key == own && i == 0) && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (r reader) mostlyIn(ctx context.Context, child, parent source.Field) bool {
	rows, err := r.read(ctx, 1, OverlapSQL(r.dialect, child, parent))
	if err != nil {
		return false
	}
	share, _ := rows[0][0].Float()
	return share >= 0.8
}

// OverlapSQL returns a query for the share of child's distinct values, in a sample, that
// parent also holds. The query gives NULL if child has no values.
func OverlapSQL(dialect source.Dialect, child, parent source.Field) string {
	key, parents := dialect.QuoteName(parent.Column.Name), dialect.QuoteTable(parent.Table)
	held := fmt.Sprintf("v IN (SELECT %s FROM %s)", key, parents)
	if dialect.Remote {
		// With EXISTS a server looks each value up, where IN would read the whole table.
		held = fmt.Sprintf("EXISTS (SELECT 1 FROM %s AS parents WHERE parents.%s = sampled.v)", parents, key)
	}
	return fmt.Sprintf(`SELECT avg(CASE WHEN %s THEN 1e0 ELSE 0 END)
		FROM (SELECT DISTINCT v FROM (SELECT %s AS v FROM %s WHERE %[2]s IS NOT NULL LIMIT 2000) AS head) AS sampled`,
		held, dialect.QuoteName(child.Column.Name), dialect.QuoteTable(child.Table))
}
