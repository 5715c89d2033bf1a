package knowledge_test

import (
	"testing"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
)

func TestOnlyWhatCouldRevealAHiddenColumnIsHeldBack(t *testing.T) {
	table := func(name string, columns ...string) (table source.Table) {
		for _, column := range columns {
			table.Columns = append(table.Columns, source.Column{Name: column})
		}
		table.Name = name
		return table
	}
	whole := &source.Catalog{Tables: []source.Table{table("people", "town", "tax_id"), table("payers", "town", "ref")}}
	visible := schema.New(&source.Catalog{Tables: []source.Table{table("people", "town")}}, sqlite.Dialect(), nil)
	screen := knowledge.NewScreen([]source.ColumnName{{Table: "people", Column: "tax_id"}}, whole, visible)

	example := func(sql string) knowledge.Entry {
		return knowledge.Entry{Kind: knowledge.Example, Subject: "Who?", Text: sql}
	}
	learnt := func(from string) knowledge.Entry {
		return knowledge.Entry{Kind: knowledge.Note, Text: "Codes start with X.", From: []string{from}}
	}
	for _, entry := range []knowledge.Entry{
		note("Tax IDs start with X."), note("A ref starts with X."), note("Payers start with X."),
		learnt("people.tax_id"), learnt("payers.town"), learnt("people.old_name"),
		example("SELECT town FROM payers WHERE ref = 'X1'"), example("SELECT town FROM dropped_view WHERE r = 'X1'"),
		example("SELECT town FROM people WHERE old_name = 'X1'"), example(`SELECT 1 FROM people WHERE "old" = 'X1'`),
		example("SELECT 'X1' ~~~"),
	} {
		if !screen.Holds(entry) || (knowledge.Screen{}).Holds(entry) {
			t.Errorf("%+v is not held back, or is so where nothing is hidden", entry)
		}
	}
	for _, entry := range []knowledge.Entry{
		note("Each town has a reference."), learnt("People.Town"),
		example("WITH t AS (SELECT town AS place FROM people) SELECT place, count(*) n FROM t GROUP BY 1 ORDER BY n"),
	} {
		if screen.Holds(entry) {
			t.Errorf("%+v is held back", entry)
		}
	}
}
