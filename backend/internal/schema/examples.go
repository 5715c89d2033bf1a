package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// Example is a question and the query that answers it.
type Example struct{ Question, SQL string }

// Examples makes up to three worked examples from the tables' own names: a count,
// a ranking and a join. A small model copies their form, and their brevity.
func (s Schema) Examples(tables []*source.Table) []Example {
	var examples []Example
	for _, build := range []func(*source.Table) (Example, bool){s.joinExample, s.rankingExample, s.countExample} {
		for _, table := range tables {
			if example, ok := build(table); ok {
				examples = append(examples, example)
				break
			}
		}
	}
	return examples
}

func (s Schema) countExample(table *source.Table) (Example, bool) {
	return Example{
		fmt.Sprintf("How many %s are there?", things(table)),
		fmt.Sprintf("SELECT COUNT(*) FROM %s;", s.Dialect.QuoteName(table.Name)),
	}, true
}

func (s Schema) rankingExample(table *source.Table) (Example, bool) {
	label := labelColumn(table)
	amount := slices.IndexFunc(table.Columns, func(c source.Column) bool { return isNumeric(c) && !isKey(table, c) })
	if label == "" || amount < 0 {
		return Example{}, false
	}
	quote, measure := s.Dialect.QuoteName, table.Columns[amount].Name
	return Example{
		fmt.Sprintf("Which %s has the highest %s?", words.Singular(words.Plain(table.Name)), words.Plain(measure)),
		fmt.Sprintf("SELECT %s, %s FROM %s ORDER BY %[2]s DESC LIMIT 1;", quote(label), quote(measure), quote(table.Name)),
	}, true
}

func (s Schema) joinExample(table *source.Table) (Example, bool) {
	for _, key := range table.ForeignKeys {
		parent := s.Table(key.Table)
		if len(key.Columns) > 1 || parent == nil || parent == table || labelColumn(parent) == "" {
			continue
		}
		quote, id := s.Dialect.QuoteName, s.Qualified(parent.Name, key.References[0])
		return Example{
			fmt.Sprintf("Show the number of %s for each %s.", things(table), words.Singular(words.Plain(parent.Name))),
			fmt.Sprintf("SELECT %s, COUNT(*) FROM %s JOIN %s ON %s = %s GROUP BY %[5]s;",
				s.Qualified(parent.Name, labelColumn(parent)), quote(table.Name), quote(parent.Name), s.Qualified(table.Name, key.Columns[0]), id),
		}, true
	}
	return Example{}, false
}

// labelColumn names the column by which people know a table's rows, or is empty.
func labelColumn(table *source.Table) string {
	for _, column := range table.Columns {
		if name := strings.ToLower(column.Name); strings.HasSuffix(name, "name") || strings.HasSuffix(name, "title") {
			return column.Name
		}
	}
	return ""
}

func isNumeric(column source.Column) bool {
	declared := strings.ToLower(column.Type)
	return slices.ContainsFunc([]string{"int", "real", "num", "dec", "float", "double"}, func(kind string) bool {
		return strings.Contains(declared, kind)
	})
}

func isKey(table *source.Table, column source.Column) bool {
	parts := words.Split(column.Name)
	return column.PrimaryKey || len(parts) > 0 && parts[len(parts)-1] == "id" ||
		slices.ContainsFunc(table.ForeignKeys, func(key source.ForeignKey) bool { return slices.Contains(key.Columns, column.Name) })
}
