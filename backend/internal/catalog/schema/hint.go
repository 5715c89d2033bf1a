package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

const (
	hintNamesBudget = 200
	hintMaxTables   = 4
	hintMaxColumns  = 60
)

// Explain tells a model why its query failed. If the query used a name that does not exist, it adds the real names.
func (s Schema) Explain(sql string, failure *source.QueryError) string {
	var hints []string
	name := failure.Name[strings.LastIndex(failure.Name, ".")+1:]
	used := s.Mentioned(sql)
	used = used[:min(len(used), hintMaxTables)]
	switch failure.Fault {
	case source.UnknownTable:
		hints = s.tableHints(name)
	case source.UnknownColumn:
		hints = s.columnHints(name, used)
	case source.AmbiguousColumn:
		hints = []string{
			fmt.Sprintf("Write it with its table or alias, as in %s.", words.List(s.owners(name, used), "or")),
		}
	case source.UnknownFunction, source.Syntax:
		hints = []string{s.Dialect.Tips}
	default:
		return failure.Message
	}
	return strings.TrimRight(failure.Message, ".!") + ". " + strings.Join(hints, " ")
}

// ExplainToUser says why a query failed to the person who edited or pinned it. It leaves out what only a model
// should be told.
func (s Schema) ExplainToUser(sql string, failure *source.QueryError) string {
	switch failure.Fault {
	case source.Hidden:
		return "It would read a column that is hidden under Privacy. Stop hiding that column, or use a query " +
			"that names only the others."
	case source.UnknownFunction, source.Syntax:
		return strings.TrimRight(failure.Message, ".!") + "."
	}
	return s.Explain(sql, failure)
}

func (s Schema) tableHints(name string) []string {
	var hints, names []string
	for _, table := range s.Readable() {
		names = append(names, table.Name)
	}
	if nearest, ok := words.Nearest(name, names); ok {
		hints = append(hints, fmt.Sprintf("Did you mean %s?", s.Spell(nearest)))
	}
	return append(hints, fmt.Sprintf("The tables are: %s.", s.Names(s.byRelevance(s.Read(name)), hintNamesBudget)))
}

func (s Schema) columnHints(name string, used []*source.Table) []string {
	var hints, lists, names []string
	for _, table := range used {
		var quoted []string
		for _, column := range table.Columns {
			names = append(names, column.Name)
			quoted = append(quoted, s.Dialect.QuoteName(column.Name))
		}
		if len(quoted) > hintMaxColumns {
			quoted = append(quoted[:hintMaxColumns], "…")
		}
		lists = append(lists, fmt.Sprintf("%s has: %s.", s.Dialect.QuoteTable(table), strings.Join(quoted, ", ")))
	}
	if here := s.owners(name, used); len(here) > 0 {
		hints = append(hints, fmt.Sprintf("Did you mean %s?", words.List(here, "or")))
	} else if elsewhere := s.owners(name, s.Readable()); len(elsewhere) > 0 {
		hints = append(hints,
			fmt.Sprintf("To use %s, join its table.", words.List(elsewhere[:min(len(elsewhere), hintMaxTables)], "or")))
	} else if nearest, ok := words.Nearest(name, names); ok {
		hints = append(hints, fmt.Sprintf("Did you mean %s?", s.Dialect.QuoteName(nearest)))
	}
	return slices.Concat(hints, lists)
}

// owners returns table.column for each of the tables that has a column of this name.
func (s Schema) owners(name string, tables []*source.Table) []string {
	var found []string
	for _, table := range tables {
		if column := table.Column(name); column != nil {
			found = append(found, s.Qualified(table.Name, column.Name))
		}
	}
	return found
}
