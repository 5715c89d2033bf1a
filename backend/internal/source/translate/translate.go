// Package translate turns a SELECT in SQLite's dialect into one for DuckDB, which gives the same rows in the same
// order from a fast copy. It knows only a part of SQLite's SQL, and declines the rest.
//
// Whether the two engines agree often depends on the data: a sum may overflow, or rows may tie under a LIMIT. The
// translation then tests for that as it runs, and fails before its first row. So after any failure, of the
// translation or of the query, the caller must run the statement on SQLite.
package translate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// These limits keep a statement whose parts are used many times over from growing until DuckDB is slow to plan it.
const (
	maxSQL   = 40_000
	maxNames = 5000
	// maxRepeats is how often one subquery may stand in a translation.
	maxRepeats = 4
)

// Copy describes a fast copy.
type Copy struct {
	// Catalog is that of the SQLite database, and Tables holds the tables that were copied, by their names in it.
	Catalog *source.Catalog
	Tables  map[string]Table
	// RoundsSums is set if SQLite rounds a sum to the decimal places of its terms, as it does for spreadsheets.
	RoundsSums bool
	// HasDescendingKeys is set if some index or primary key is in descending order.
	HasDescendingKeys bool
}

// Table is a copied table. Its rows are in the order in which SQLite scans them.
type Table struct {
	Name string
	// Columns follows the catalogue. A table that has row ids has them as one more column.
	Columns []duckdb.Contents
}

// HoldsWhole reports whether a table was copied, and each of its columns can be compared and grouped on the copy.
func (c *Copy) HoldsWhole(name string) bool {
	copied, ok := c.Tables[name]
	return ok && !slices.ContainsFunc(storedTable("t", c.Catalog.Table(name), copied).columns, func(c column) bool {
		return c.opaque || c.collated
	})
}

// Evaluator has SQLite work out an expression that reads no table.
type Evaluator func(expression string) (source.Value, error)

// Translation is a statement for DuckDB.
type Translation struct {
	SQL     string
	columns []column
}

// Statement translates a statement that SQLite has compiled, with the given plan. The tree must be bound to the
// copy's catalogue. The error says why the statement was declined.
func Statement(tree *sqltree.Tree, plan *source.Plan, copied *Copy, evaluate Evaluator) (_ *Translation, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case declined:
			err = errors.New(string(cause))
		default:
			panic(cause)
		}
	}()
	t := &translator{copied: copied, plan: plan, root: tree.Root, evaluate: evaluate, constants: map[string]value{}}
	result := t.query(tree, tree.Root, nil)
	declineIf(len(result.columns) != len(plan.Columns), "columns that SQLite counts otherwise")
	// The first item stands in for a result whose columns are all NULL, and so have no lane.
	items := []string{"NULL"}
	for _, c := range result.columns {
		items = append(items, c.usable().lanes()...)
	}
	sql := "SELECT " + strings.Join(items, ", ") + t.from(result) + orderBy(result.order)
	for _, inner := range t.subqueries {
		declineIf(strings.Count(sql, inner) > maxRepeats, "too long a translation")
	}
	return &Translation{sql, result.columns}, nil
}

// Row turns a row of the translation's result into the row that SQLite gives.
func (t *Translation) Row(lanes []source.Value) []source.Value {
	row := make([]source.Value, len(t.columns))
	next := func() source.Value { lanes = lanes[1:]; return lanes[0] }
	for i, c := range t.columns {
		if c.number != "" {
			row[i] = next()
		}
		if c.whole != "" && next().Text == "true" && row[i].Kind != source.Null {
			row[i].Kind = source.Integer
		}
		if c.text == "" {
			continue
		}
		if text := next(); text.Kind != source.Null {
			row[i] = text
		}
	}
	return row
}

type translator struct {
	copied    *Copy
	plan      *source.Plan
	root      *sqltree.Query
	evaluate  Evaluator
	constants map[string]value
	names     int
	// subqueries holds the SQL of each that stands in an expression.
	subqueries []string
}

// newName returns a name that the translation has not used, so that no name needs a qualifier.
func (t *translator) newName() string {
	t.names++
	declineIf(t.names > maxNames, "too many parts")
	return fmt.Sprint("n", t.names)
}

// declined is the value with which the translator panics. Statement recovers it.
type declined string

func declineIf(condition bool, what string) {
	if condition {
		panic(declined(what))
	}
}

// sql is fmt.Sprintf within maxSQL.
func sql(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	declineIf(len(text) > maxSQL, "too long a translation")
	return text
}

// failUnless writes an expression that fails the query unless a condition is true or NULL.
func failUnless(condition, expression, why string) string {
	return sql("CASE WHEN NOT (%s) THEN error('%s') ELSE %s END", condition, why, expression)
}

// foldName lowers the case of the letters A to Z, as SQLite does for names and for LIKE.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func sameName(a, b string) bool { return foldName(a) == foldName(b) }
