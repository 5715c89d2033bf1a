package profile

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
)

// wholeReadTimeout is for reading a column of the fast copy, which holds no lock on the user's file.
const wholeReadTimeout = 10 * time.Second

// completed returns the profile of a table from all its rows, given that of a sample. It is for a table that is Copied.
func (r reader) completed(ctx context.Context, table *source.Table, sampled *Table) *Table {
	whole := &Table{Columns: map[string]*Column{}, FromCopy: true}
	for _, field := range table.Fields() {
		name := field.Column.Name
		column, rows, isWhole := r.wholeColumn(ctx, field, sampled.Columns[name])
		whole.Columns[name], whole.Rows, whole.Sampled = column, max(whole.Rows, rows), whole.Sampled || !isWhole
	}
	if whole.Sampled {
		whole.Rows = sampled.Rows
	}
	return whole
}

// wholeColumn counts each of a column's values. If there are too many, it takes the numbers and the range from all
// rows, and the examples from the sample.
func (r reader) wholeColumn(ctx context.Context, field source.Field, sampled *Column) (_ *Column, rows int, _ bool) {
	ctx, cancel := context.WithTimeout(ctx, wholeReadTimeout)
	defer cancel()
	name, table := r.dialect.QuoteName(field.Column.Name), r.dialect.QuoteTable(field.Table)
	number := func(v source.Value) int { n, _ := strconv.Atoi(v.Text); return n }
	distinct := "count(DISTINCT " + name + ")"
	if field.IsKey() {
		distinct = "count(" + name + ")"
	}
	found, err := source.Collect(ctx, r.source,
		fmt.Sprintf("SELECT count(*), count(%s), %s, min(%[1]s), max(%[1]s) FROM %[3]s", name, distinct, table), 1)
	if err != nil {
		return sampled, 0, false
	}
	rows, present, different := number(found[0][0]), number(found[0][1]), number(found[0][2])
	if different <= maxColumnValues {
		tally, err := source.Collect(ctx, r.source, fmt.Sprintf(
			"SELECT %s, count(*) FROM %s WHERE %[1]s IS NOT NULL GROUP BY 1 ORDER BY 1", name, table), maxColumnValues)
		if err != nil {
			return sampled, rows, false
		}
		counts := map[source.Value]int{}
		for _, row := range tally {
			counts[row[0]] = number(row[1])
		}
		return summarise(field.Column, counts, rows), rows, true
	}
	column, ends := *sampled, Summarise(field.Column, found[0][3:])
	column.NullShare, column.Distinct, column.Unique = 1-float64(present)/float64(rows), different, different == present
	// The first and last text are the ends of the range only for ISO dates.
	isOrdered := ends.Dates.Kind == column.Dates.Kind && (column.Dates.Kind == "" || column.Dates.Kind == dates.ISO) &&
		ends.Numeric == column.Numeric && !column.AsText
	if isOrdered {
		column.Min, column.Max = ends.Min, ends.Max
	}
	return &column, rows, isOrdered
}
