package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// maxComparedCopies is how many rows are searched for copies, unless the tables have a fast copy. The search sorts
// whole rows, which is slow.
const maxComparedCopies = 100_000

// duplicateRows finds stored rows that go into a total though they are copies of each other.
func (c *checker) duplicateRows(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) {
		return
	}
	for _, total := range totals(s) {
		if total.Distinct {
			continue
		}
		for _, r := range s.From {
			adds := slices.ContainsFunc(total.Columns(), func(e *sqltree.Expr) bool { return e.Relation == r })
			if (adds || len(s.From) == 1) && r.Table != nil {
				c.copies(s, r)
			}
		}
	}
	if len(s.From) == 1 && s.From[0].Table != nil && len(totals(s)) == 0 && c.feedsTotal(s) && !s.Folds() {
		c.copies(s, s.From[0])
	}
}

func (c *checker) copies(s *sqltree.Select, r *sqltree.Relation) {
	// A key that only numbers the rows differs between copies, so it is left out of the comparison.
	fields := slices.DeleteFunc(r.Table.Fields(), func(field source.Field) bool {
		return field.IsKey() && !field.Column.MayHoldText()
	})
	if r.Table.View || r.Table.HidesColumns || len(fields) < 3 ||
		slices.ContainsFunc(fields, func(f source.Field) bool {
			return f.Column.PrimaryKey || f.Column.IsBulky()
		}) || !c.tellsRowsApart(fields) {
		return
	}
	id := c.rowIdentity(r)
	var items, names []string
	for i, term := range append(c.columns(r, fields), id.terms...) {
		items, names = append(items, fmt.Sprintf("%s AS c%d", term, i)), append(names, fmt.Sprint("c", i))
	}
	distinct := "DISTINCT "
	if s.Pins(r) {
		distinct = ""
	}
	limit := fmt.Sprint(" LIMIT ", maxComparedCopies)
	if !slices.ContainsFunc(s.From, func(r *sqltree.Relation) bool { return r.Table == nil || !r.Table.Copied }) {
		limit = ""
	}
	rows, _ := c.probe(1, fmt.Sprintf("%sSELECT sum(n), sum(n - 1) FROM (SELECT count(*) AS n FROM "+
		"(SELECT %s%s %s%s) AS taken GROUP BY %s) AS each_row", c.Tree.With(s.Query, id.edits), distinct,
		strings.Join(items, ", "), c.input(s, id.edits), limit, strings.Join(names[:len(fields)], ", ")))
	isCut := len(rows) > 0 && limit != "" && count(rows[0][0]) == maxComparedCopies
	switch {
	case len(rows) == 0:
	case count(rows[0][1]) > 0:
		size := words.Count(count(rows[0][1]), "row")
		if isCut {
			size = "at least " + size
		}
		c.report(Finding{
			Kind: DuplicateRows,
			Message: fmt.Sprintf("This takes in %s of %s that another row repeats in every detail. "+
				"If that was entered twice, the figure is off.", size, words.Quoted(r.Table.Name)),
			Advice: fmt.Sprintf("%s has %s with an exact copy. Read it through SELECT DISTINCT if copies should not "+
				"count, and say which you did.", r.Table.Name, size),
		})
	case isCut:
		c.sampled("Only the first %s rows were searched for duplicates.", words.Number(maxComparedCopies))
	}
}

// tellsRowsApart reports whether some column, such as an invoice number or a time, would differ between two rows
// that are not copies. Without one, two like sales on one day are the same by chance.
func (c *checker) tellsRowsApart(fields []source.Field) bool {
	table := fields[0].Table
	numbered := len(fields) < len(table.Columns)
	var names, counts []string
	for _, field := range fields {
		names = append(names, c.quote(field.Column.Name))
		_, refers := c.Keys.Parent(field)
		_, mayRefer := c.Keys.Guess(field)
		isReference := roles.IsReference(field)
		if !refers && !mayRefer && (isReference || !numbered && (field.Column.MayHoldText() || field.Column.IsDate())) {
			counts = append(counts, "count(DISTINCT "+c.quote(field.Column.Name)+")")
		}
	}
	if len(counts) == 0 {
		return false
	}
	rows, _ := c.probe(1, fmt.Sprintf(
		"SELECT count(*), %s FROM (SELECT DISTINCT * FROM (SELECT %s FROM %s LIMIT %d) AS head) AS different",
		strings.Join(counts, ", "), strings.Join(names, ", "), c.dialect.QuoteTable(table), maxProbeRows))
	return len(rows) > 0 && slices.ContainsFunc(rows[0][1:], func(different source.Value) bool {
		return 10*count(different) >= 9*count(rows[0][0])
	})
}
