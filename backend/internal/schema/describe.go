// Package schema presents a database's catalogue to a model: compactly, within
// a budget, and with the real names when a query has guessed wrong ones.
package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

// Schema is a catalogue and the dialect in which its names are spelled.
type Schema struct {
	*source.Catalog
	Dialect source.Dialect
}

// Readable returns the tables that a query can use.
func (s Schema) Readable() []*source.Table {
	var tables []*source.Table
	for i := range s.Tables {
		if s.Tables[i].Error == "" {
			tables = append(tables, &s.Tables[i])
		}
	}
	return tables
}

// Describe gives a line to each table, and one to each join between them.
func (s Schema) Describe(tables []*source.Table) string {
	var text strings.Builder
	for _, table := range tables {
		text.WriteString(s.tableLine(table) + "\n")
	}
	var joins []string
	for _, table := range tables {
		for _, key := range table.ForeignKeys {
			joins = append(joins, s.joinCondition(table, key))
		}
	}
	if len(joins) > 0 {
		text.WriteString("Joins:\n" + strings.Join(joins, "\n") + "\n")
	}
	return text.String()
}

func (s Schema) tableLine(table *source.Table) string {
	if table.Error != "" {
		return fmt.Sprintf("%s cannot be read: %s", s.Dialect.QuoteName(table.Name), table.Error)
	}
	columns := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		declared, _, _ := strings.Cut(column.Type, "(")
		columns[i] = strings.TrimSpace(s.Dialect.QuoteName(column.Name) + " " + strings.ToLower(declared))
		if column.PrimaryKey {
			columns[i] += " key"
		}
	}
	return fmt.Sprintf("%s(%s)", s.Dialect.QuoteName(table.Name), strings.Join(columns, ", "))
}

func (s Schema) joinCondition(table *source.Table, key source.ForeignKey) string {
	pairs := make([]string, len(key.Columns))
	for i, column := range key.Columns {
		pairs[i] = s.Qualified(table.Name, column) + " = " + s.Qualified(key.Table, key.References[i])
	}
	return strings.Join(pairs, " AND ")
}

// Qualified spells table.column as a query must.
func (s Schema) Qualified(table, column string) string {
	return s.Dialect.QuoteName(table) + "." + s.Dialect.QuoteName(column)
}

// Names lists the tables' names within a budget of tokens, and counts those left out.
func (s Schema) Names(tables []*source.Table, budget int) string {
	var names []string
	for i, table := range tables {
		name := s.Dialect.QuoteName(table.Name)
		if budget -= llm.EstimateTokens(name + ", "); budget < 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(tables)-i)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// Mentioned returns the tables whose names stand in sql as whole words, in the
// order of their first mention. It works on queries that do not parse.
func (s Schema) Mentioned(sql string) []*source.Table {
	sql = strings.ToLower(sql)
	at := map[*source.Table]int{}
	var tables []*source.Table
	for _, table := range s.Readable() {
		if at[table] = indexWord(sql, strings.ToLower(table.Name)); at[table] >= 0 {
			tables = append(tables, table)
		}
	}
	slices.SortStableFunc(tables, func(a, b *source.Table) int { return at[a] - at[b] })
	return tables
}

func indexWord(text, word string) int {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i] >= 'a' && text[i] <= 'z' || text[i] >= '0' && text[i] <= '9')
	}
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		if i += from; !inWord(i-1) && !inWord(i+len(word)) {
			return i
		}
		from = i + 1
	}
	return -1
}
