package agent

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// assumedIn says what was assumed in reading the spreadsheets that a query uses. It leaves out what concerns
// only columns that the query does not read.
func assumedIn(tree *sqltree.Tree) (caveats []string) {
	if tree == nil {
		return nil
	}
	var tables []*source.Table
	read := map[source.Field]bool{}
	for _, s := range tree.Selects {
		tables = append(tables, s.Tables()...)
		for e := range s.All() {
			field, _ := e.Origin()
			read[field] = true
			for _, table := range s.Tables() {
				if e.Kind == sqltree.Star && slices.ContainsFunc(s.Items,
					func(i *sqltree.Item) bool { return i.Expr == e }) {
					read[source.Field{Table: table}] = true
				}
			}
		}
	}
	for i, table := range tables {
		var notes []string
		for _, assumed := range table.Assumptions {
			column := table.Column(assumed.Column)
			if read[source.Field{Table: table}] || column == nil || read[source.Field{Table: table, Column: column}] {
				notes = append(notes, assumed.Text)
			}
		}
		if len(notes) > 0 && slices.Index(tables, table) == i {
			caveats = append(caveats, "How "+words.Quoted(table.File)+" was read: "+strings.Join(notes, " "))
		}
	}
	return caveats
}
