// Package schema presents a database to a model: compactly, within a budget, with the
// values that a question names, and with the real names when a query has guessed wrong ones.
package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Schema is a catalogue, the dialect in which its names are spelled, and what is known of its contents.
type Schema struct {
	*source.Catalog
	Dialect source.Dialect
	Profile *profile.Profile
	Keys    *joins.Map
}

// New puts a schema together. The profile may be nil.
func New(catalog *source.Catalog, dialect source.Dialect, learnt *profile.Profile) Schema {
	var found map[string][]source.ForeignKey
	if learnt != nil {
		found = learnt.Joins
	}
	return Schema{catalog, dialect, learnt, joins.New(catalog, found)}
}

// WithJoins returns the schema with some more undeclared keys, by table name. They replace what was found in the data
// for the same columns.
func (s Schema) WithJoins(given map[string][]source.ForeignKey) Schema {
	all := maps.Clone(given)
	for i := 0; s.Profile != nil && i < len(s.Tables); i++ {
		name := s.Tables[i].Name
		for _, found := range s.Profile.Joins[name] {
			if !slices.ContainsFunc(given[name], func(key source.ForeignKey) bool {
				return slices.Equal(key.Columns, found.Columns)
			}) {
				all[name] = append(slices.Clip(all[name]), found)
			}
		}
	}
	s.Keys = joins.New(s.Catalog, all)
	return s
}

// Parse reads a statement, and binds its names to the tables.
func (s Schema) Parse(sql string) (*sqltree.Tree, error) {
	return sqltree.Parse(sql, s.Catalog, s.Dialect)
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

// Describe gives each table one line, in the form that models have seen most:
// CREATE TABLE with names, bare types and keys, and nothing else.
func (s Schema) Describe(tables []*source.Table) string {
	var text strings.Builder
	for _, table := range tables {
		text.WriteString(s.tableLine(table) + "\n")
	}
	return text.String()
}

func (s Schema) tableLine(table *source.Table) string {
	quote := s.Dialect.QuoteName
	if table.Error != "" {
		return fmt.Sprintf("-- %s cannot be read: %s", s.Dialect.QuoteTable(table), table.Error)
	}
	var parts []string
	primaryKey, foreignKeys := table.PrimaryKey(), table.ForeignKeys
	if s.Profile != nil {
		foreignKeys = slices.Concat(foreignKeys, s.Profile.Joins[table.Name])
	}
	for _, column := range table.Columns {
		declared := column.Type
		// A length or a precision is dropped, but the brackets of a nested type say what it holds.
		nested := strings.HasPrefix(declared, "array") || strings.HasPrefix(declared, "STRUCT") ||
			strings.HasPrefix(declared, "row")
		if !s.Dialect.Typed || !nested {
			declared, _, _ = strings.Cut(declared, "(")
		}
		part := strings.TrimSpace(quote(column.Name) + " " + strings.ToLower(declared))
		if column.PrimaryKey && len(primaryKey) == 1 {
			part += " primary key"
		}
		for _, key := range foreignKeys {
			if slices.Equal(key.Columns, []string{column.Name}) {
				part += fmt.Sprintf(" references %s(%s)", s.Spell(key.Table), s.list(key.References))
			}
		}
		parts = append(parts, part+comment(column.Comment))
	}
	if len(primaryKey) > 1 {
		parts = append(parts, fmt.Sprintf("primary key (%s)", s.list(primaryKey)))
	}
	for _, key := range foreignKeys {
		if len(key.Columns) > 1 {
			parts = append(parts, fmt.Sprintf(
				"foreign key (%s) references %s(%s)", s.list(key.Columns), s.Spell(key.Table), s.list(key.References)))
		}
	}
	kind := "TABLE"
	if table.View {
		kind = "VIEW"
	}
	return fmt.Sprintf("CREATE %s %s (%s);%s", kind, s.Dialect.QuoteTable(table), strings.Join(parts, ", "),
		comment(table.Comment))
}

func comment(text string) string {
	const maxLength = 160
	if text = strings.Join(strings.Fields(strings.ReplaceAll(text, "*/", "")), " "); text == "" {
		return ""
	}
	return " /* " + words.Clip(text, maxLength) + " */"
}

// Spell returns the name of a table, or an alias, as a query must write it.
func (s Schema) Spell(name string) string {
	if strings.Contains(name, ".") {
		if table := s.Table(name); table != nil {
			return s.Dialect.QuoteTable(table)
		}
	}
	return s.Dialect.QuoteName(name)
}

func (s Schema) list(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = s.Dialect.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}

// Qualified spells table.column as a query must.
func (s Schema) Qualified(table, column string) string {
	return s.Spell(table) + "." + s.Dialect.QuoteName(column)
}

// Names lists the tables' names within a budget of tokens, and counts those left out.
func (s Schema) Names(tables []*source.Table, budget int) string {
	var names []string
	for i, table := range tables {
		name := s.Dialect.QuoteTable(table)
		if budget -= words.ModelTokens(name + ", "); budget < 0 {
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
		if at[table] = indexWord(sql, strings.ToLower(table.Bare())); at[table] >= 0 {
			tables = append(tables, table)
		}
	}
	slices.SortStableFunc(tables, func(a, b *source.Table) int { return at[a] - at[b] })
	return tables
}

func indexWord(text, word string) int {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) &&
			(text[i] == '_' || text[i] >= 'a' && text[i] <= 'z' || text[i] >= '0' && text[i] <= '9')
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
