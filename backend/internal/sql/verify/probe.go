package verify

import (
	"fmt"
	"math"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

const (
	maxProbeRows = 5000
	comparedRows = 1000
)

// probe returns a query's first rows, and remembers them so that the query runs only once. If it fails, the report
// is marked incomplete.
func (c *checker) probe(limit int, sql string) (rows [][]source.Value, ok bool) {
	if rows, ok = c.probed[sql]; ok {
		return rows, true
	}
	rows, err := source.Collect(c.ctx, c.Source, sql, limit)
	if err != nil {
		c.Incomplete = true
		return nil, false
	}
	c.probed[sql] = rows
	return rows, true
}

// number runs a probe that gives one number. NULL and failure give zero.
func (c *checker) number(format string, args ...any) float64 {
	rows, _ := c.probe(1, fmt.Sprintf(format, args...))
	if len(rows) == 0 {
		return 0
	}
	n, _ := rows[0][0].Float()
	return n
}

// changesResult reports whether the query gives other first rows once edited.
func (c *checker) changesResult(edits ...sqltree.Edit) bool {
	after, ranAfter := c.probe(comparedRows, c.Tree.Edited(edits...))
	before, ranBefore := c.firstRows()
	return ranBefore && ranAfter && !slices.EqualFunc(before, after, func(a, b []source.Value) bool {
		return slices.EqualFunc(a, b, func(x, y source.Value) bool {
			m, _ := source.Value{Kind: source.Real, Text: x.Text}.Float()
			n, isNumber := y.Float()
			return x.Text == y.Text || isNumber && math.Abs(m-n) <= 1e-9*math.Abs(n)
		})
	})
}

// firstRows returns those of the query itself. It runs the query again only if its caller does not have them all.
func (c *checker) firstRows() ([][]source.Value, bool) {
	if c.Rows != nil {
		if rows, isWhole := c.Rows(); isWhole {
			return rows[:min(len(rows), comparedRows)], true
		}
	}
	return c.probe(comparedRows, c.Tree.Edited())
}

// sample returns some of a stored column's values.
func (c *checker) sample(field source.Field) []source.Value {
	rows, _ := c.probe(maxProbeRows, "SELECT DISTINCT "+c.quote(field.Column.Name)+" FROM "+c.head(field))
	var values []source.Value
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values
}

// head writes a subquery, for use after FROM, that gives a column's first values other than NULL.
func (c *checker) head(field source.Field) string {
	return fmt.Sprintf("(SELECT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT %[3]d) AS head", c.quote(field.Column.Name),
		c.dialect.QuoteTable(field.Table), maxProbeRows)
}

// sampledHead says that only a column's head was searched for something, unless the head is the whole column.
func (c *checker) sampledHead(field source.Field, sought string) {
	if c.number("SELECT count(*) FROM %s", c.head(field)) == maxProbeRows {
		c.sampled("Only the first %s rows were searched for %s.", words.Number(maxProbeRows), sought)
	}
}

func (c *checker) summary(field source.Field) *profile.Column {
	return profile.Summarise(field.Column, c.sample(field))
}

func (c *checker) newAlias() string {
	c.aliases++
	return fmt.Sprintf("probe_%d", c.aliases)
}

// text writes an expression for use in a probe. A probe has its own select list, so any alias from the query's
// list is replaced by what it stands for.
func (c *checker) text(e *sqltree.Expr, edits ...sqltree.Edit) string {
	if e.Span == (sqltree.Span{}) {
		return c.column(e.Relation, e.Text)
	}
	edits = slices.Clip(edits)
	for part := range e.All() {
		if part.Item != nil {
			edits = append(edits, sqltree.Edit{Span: part.Span, Text: "(" + c.Tree.Text(part.Item.Expr.Span) + ")"})
		}
	}
	return c.Tree.Text(e.Span, edits...)
}

func (c *checker) column(r *sqltree.Relation, name string) string {
	if r.Label() == "" {
		return c.quote(name)
	}
	return c.quote(r.Label()) + "." + c.quote(name)
}

// stored writes expressions so that they can run directly on the table that stores their column. It fails unless
// they all read the same stored column, and have no subquery, aggregate or window.
func (c *checker) stored(exprs ...*sqltree.Expr) (texts []string, field source.Field, ok bool) {
	for _, e := range exprs {
		var edits []sqltree.Edit
		for _, column := range e.Columns() {
			origin, found := column.Origin()
			if !found || ok && origin != field {
				return nil, field, false
			}
			field, ok = origin, true
			edits = append(edits, sqltree.Edit{Span: column.Span, Text: c.quote(field.Column.Name)})
		}
		if e.Has(func(part *sqltree.Expr) bool { return part.Query != nil || part.IsAggregate() || part.Windowed }) {
			return nil, field, false
		}
		texts = append(texts, c.Tree.Text(e.Span, edits...))
	}
	return texts, field, ok
}

// isTotal reports whether an aggregate depends on every row being there once.
func isTotal(e *sqltree.Expr) bool { return e.IsAggregate() && e.Is("SUM", "TOTAL", "AVG", "COUNT") }

func totals(s *sqltree.Select) []*sqltree.Expr {
	return slices.DeleteFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return !isTotal(e) })
}

// feedsTotal reports whether a select's rows are added up, either by the select itself or by another that reads
// them without a filter.
func (c *checker) feedsTotal(s *sqltree.Select) bool {
	return len(totals(s)) > 0 || slices.ContainsFunc(c.Tree.Selects, func(reader *sqltree.Select) bool {
		return len(reader.From) == 1 && reader.From[0].Transparent() == s && reader.Where == nil &&
			len(totals(reader)) > 0
	})
}

// thing is what one row of a relation is called.
func thing(r *sqltree.Relation) string {
	if r.Table == nil {
		return "row"
	}
	return words.Singular(words.Plain(r.Table.Name))
}

func things(r *sqltree.Relation) string { return words.Plural(thing(r)) }

func plainName(field source.Field) string { return words.Plain(field.Column.Name) }

func (c *checker) qualified(field source.Field) string {
	return c.dialect.QuoteTable(field.Table) + "." + c.quote(field.Column.Name)
}

func replace(e *sqltree.Expr, text string) []sqltree.Edit {
	return []sqltree.Edit{{Span: e.Span, Text: text}}
}

func count(value source.Value) int {
	n, _ := value.Float()
	return int(n)
}

func (c *checker) columns(r *sqltree.Relation, fields []source.Field) (texts []string) {
	for _, field := range fields {
		texts = append(texts, c.column(r, field.Column.Name))
	}
	return texts
}
