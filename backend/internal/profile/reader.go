package profile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/keys"
	"sqlqueryagent/backend/internal/source"
)

// A read holds a lock that the file's owner may be waiting for, so each is one short page.
const (
	pageCells   = 20_000
	maxPages    = 25
	readTimeout = time.Second
)

// reader makes the profile's queries.
type reader struct {
	source source.Source
	quote  func(string) string
}

func (r reader) read(ctx context.Context, limit int, sql string) ([][]source.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	return source.Collect(ctx, r.source, sql, limit)
}

// table profiles a table from all its rows or, after calling onLarge, from pages spread over it.
func (r reader) table(ctx context.Context, table *source.Table, onLarge func()) *Table {
	var cells []string
	for _, column := range table.Columns {
		cells = append(cells, fmt.Sprintf("CASE WHEN length(%s) > %d THEN substr(%[1]s, 1, %[2]d + 1) ELSE %[1]s END", r.quote(column.Name), maxValueLength))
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

func (r reader) sample(ctx context.Context, table *source.Table, cells string, onLarge func()) (rows [][]source.Value, sampled bool) {
	name, id, size := r.quote(table.Name), r.source.Dialect().RowID, min(max(pageCells/len(table.Columns), 50), 4000)
	first, last, ok := r.idRange(ctx, name, id)
	if !ok {
		rows, err := r.read(ctx, size+1, fmt.Sprintf("SELECT %s FROM %s LIMIT %d", cells, name, size+1))
		return rows, err != nil || len(rows) > size
	}
	stride := max(float64(last)-float64(first)-float64(size)+1, 0) / (maxPages - 1)
	for page, next := 0, first; page < maxPages; page++ {
		from := max(next, int64(float64(first)+stride*float64(page)))
		got, err := r.read(ctx, size, fmt.Sprintf("SELECT %s, %s FROM %s WHERE %[2]s >= %[4]d ORDER BY %[2]s LIMIT %[5]d", cells, id, name, from, size))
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
	rows, err := r.read(ctx, 1, fmt.Sprintf("SELECT (SELECT min(%s) FROM %s), (SELECT max(%[1]s) FROM %[2]s)", id, table))
	if err != nil {
		return 0, 0, false
	}
	first, firstErr := strconv.ParseInt(rows[0][0].Text, 10, 64)
	last, lastErr := strconv.ParseInt(rows[0][1].Text, 10, 64)
	return first, last, firstErr == nil && lastErr == nil
}

// joins finds a table's undeclared keys: a name or a few codes raise the suspicion, and the values must bear it out.
func (r reader) joins(ctx context.Context, p *Profile, declared *keys.Map, table *source.Table, codes map[string][]source.Field) []source.ForeignKey {
	var found []source.ForeignKey
	for _, field := range table.Fields() {
		if _, linked := declared.Parent(field); linked {
			continue
		}
		var candidates []source.Field
		if guess, ok := declared.Guess(field); ok {
			candidates = append(candidates, guess)
		}
		if column := p.Column(field); !column.Numeric && !column.Unique && len(column.Values) >= 3 {
			candidates = append(candidates, codes[column.Values[0]]...)
		}
		if at := slices.IndexFunc(candidates, func(key source.Field) bool {
			return key.Table != table && p.Column(key).Unique && r.mostlyIn(ctx, field, key)
		}); at >= 0 {
			key := candidates[at]
			found = append(found, source.ForeignKey{Columns: []string{field.Column.Name}, Table: key.Table.Name, References: []string{key.Column.Name}})
		}
	}
	return found
}

func (r reader) mostlyIn(ctx context.Context, child, parent source.Field) bool {
	rows, err := r.read(ctx, 1, OverlapSQL(r.source.Dialect(), child, parent))
	if err != nil {
		return false
	}
	share, _ := rows[0][0].Float()
	return share >= 0.8
}

// OverlapSQL is the query for the share of a sample of child's values that parent holds. It gives NULL for an empty child.
func OverlapSQL(dialect source.Dialect, child, parent source.Field) string {
	quote := dialect.QuoteName
	return fmt.Sprintf(`SELECT avg(CASE WHEN v IN (SELECT %s FROM %s) THEN 1.0 ELSE 0 END)
		FROM (SELECT DISTINCT v FROM (SELECT %s AS v FROM %s WHERE %[3]s IS NOT NULL LIMIT 2000) AS head) AS sample`,
		quote(parent.Column.Name), quote(parent.Table.Name), quote(child.Column.Name), quote(child.Table.Name))
}
