// Package reconcile sets two tables side by side, row for row. The model says which tables and which
// keys, and code writes the query and words its result.
package reconcile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Side is a table and its key, by the names that a model gave. A key of several columns has commas
// between them.
type Side struct{ Table, Key string }

// twin is a pair of columns, one from each table, that hold the same thing.
type twin [2]*source.Column

// Comparison is how two tables are to be compared.
type Comparison struct {
	tables [2]*source.Table
	quote  func(string) string
	// key pairs the rows, and others are the columns whose values are then compared.
	key, others []twin
}

// Supports reports whether tables can be reconciled on an engine. The query is written for SQLite.
func Supports(dialect source.Dialect) bool {
	return dialect.Syntax == sqltoken.SQLite && !dialect.Typed
}

// New pairs two tables by their keys, and compares the other columns that have the same name in both.
// Its error tells the model what to correct, and reveals only names.
func New(tables schema.Schema, left, right Side) (*Comparison, error) {
	if !Supports(tables.Dialect) {
		return nil, errors.New("tables cannot be reconciled on this database; write a query instead")
	}
	c := &Comparison{quote: tables.Dialect.QuoteName}
	var keys [2][]*source.Column
	for i, side := range [2]Side{left, right} {
		table := tables.Table(strings.Trim(side.Table, quotes))
		if table == nil || table.Error != "" {
			return nil, fmt.Errorf("there is no table %q to reconcile", side.Table)
		}
		if c.tables[i], keys[i] = table, keyColumns(table, side.Key); keys[i] == nil {
			return nil, fmt.Errorf("%s has no column %q to use as its key", table.Name, side.Key)
		}
	}
	if c.tables[0] == c.tables[1] || len(keys[0]) != len(keys[1]) {
		return nil, errors.New("name two different tables, with as many key columns in one as in the other")
	}
	for i := range keys[0] {
		c.key = append(c.key, twin{keys[0][i], keys[1][i]})
	}
	for i := range c.tables[0].Columns {
		column := &c.tables[0].Columns[i]
		other := named(c.tables[1], column.Name)
		if other != nil && !slices.Contains(keys[0], column) && !slices.Contains(keys[1], other) {
			c.others = append(c.others, twin{column, other})
		}
	}
	return c, nil
}

// quotes are the characters that a model may put around a name.
const quotes = "\"`[] "

// keyColumns returns the columns that a key names, or nil if the table lacks one of them. It first tries the key
// as one name, because a column's own name may have a comma in it.
func keyColumns(table *source.Table, key string) (columns []*source.Column) {
	if whole := table.Column(strings.Trim(key, quotes)); whole != nil {
		return []*source.Column{whole}
	}
	for name := range strings.SplitSeq(key, ",") {
		column := named(table, strings.Trim(name, quotes))
		if column == nil {
			return nil
		}
		columns = append(columns, column)
	}
	return columns
}

// named finds a column by its exact name or else by a spelling of it, such as InvoiceNo for "Invoice no".
func named(table *source.Table, name string) *source.Column {
	if column := table.Column(name); column != nil || words.Squash(name) == "" {
		return column
	}
	for i, column := range table.Columns {
		if words.Squash(column.Name) == words.Squash(name) {
			return &table.Columns[i]
		}
	}
	return nil
}

var keyWords = strings.Fields("id key code no nr number ref reference sku email invoice order account")

func namesKey(column *source.Column) bool {
	parts := words.Split(column.Name)
	return column.PrimaryKey || len(parts) > 0 && slices.Contains(keyWords, parts[len(parts)-1])
}

// isAmount reports whether the values of a repeated key may be added up.
func (t twin) isAmount() bool {
	return !slices.ContainsFunc(t[:], func(c *source.Column) bool {
		return c.MayHoldText() || c.IsDate() || c.IsBulky() || namesKey(c)
	})
}

// Twin returns another table that has most of a table's columns, or nil.
func Twin(table *source.Table, tables []*source.Table) *source.Table {
	for _, other := range tables {
		shared := 0
		for _, column := range table.Columns {
			if named(other, column.Name) != nil {
				shared++
			}
		}
		if other != table && 2*shared > len(table.Columns) {
			return other
		}
	}
	return nil
}

// Suggest returns a question to offer if the last of the files has a Twin, or "".
func Suggest(tables []*source.Table, files []string) string {
	for _, table := range tables {
		if len(files) == 0 || table.Name != files[len(files)-1] {
			continue
		}
		if other := Twin(table, tables); other != nil {
			return "Compare " + other.Name + " with " + table.Name
		}
	}
	return ""
}
