package source

import (
	"cmp"
	"slices"
	"strings"
)

// Listing holds the queries with which an engine other than SQLite lists its
// tables. A column that is a flag counts as set when it is true or 1.
type Listing struct {
	// Tables gives a row for each table: schema, table, reachable by its bare name, view, comment, basis, costly,
	// and then a view's definition, if the basis is not that.
	Tables string
	// Columns gives a row for each column, in declared order: schema, table, column,
	// type, primary key, not null, comment, generated.
	Columns string
	// Keys gives a row for each column of a foreign key, in the key's order: schema, table, the key's name, column, and
	// then the schema, table and column referred to. It is empty if the engine has no foreign keys.
	Keys string
	// Zone gives the session's time zone.
	Zone string
}

// Read runs the queries, and puts the catalogue together.
func (l Listing) Read(run func(sql string) ([][]Value, error)) (*Catalog, error) {
	var results [4][][]Value
	for i, sql := range []string{l.Tables, l.Columns, l.Keys, l.Zone} {
		if sql == "" {
			continue
		}
		var err error
		if results[i], err = run(sql); err != nil {
			return nil, err
		}
	}
	flag := func(v Value) bool { return v.Text == "true" || v.Text == "1" }
	catalog, tables := &Catalog{Tables: make([]Table, len(results[0]))}, map[[2]string]*Table{}
	find := func(row []Value) *Table { return tables[[2]string{row[0].Text, row[1].Text}] }
	for i, row := range results[0] {
		catalog.Tables[i] = Table{
			Schema: row[0].Text, Name: row[1].Text, View: flag(row[3]), Comment: row[4].Text,
			Basis: row[5].Text, Costly: flag(row[6]), Columns: []Column{}, ForeignKeys: []ForeignKey{},
		}
		if catalog.Tables[i].View {
			catalog.Tables[i].Definition = row[5].Text
			if len(row) > 7 {
				catalog.Tables[i].Definition = row[7].Text
			}
		}
		tables[[2]string{row[0].Text, row[1].Text}] = &catalog.Tables[i]
		if !flag(row[2]) {
			catalog.Tables[i].Name = row[0].Text + "." + row[1].Text
		}
	}
	for _, row := range results[1] {
		if table := find(row); table != nil {
			table.Columns = append(table.Columns, Column{
				Name: row[2].Text, Type: row[3].Text, PrimaryKey: flag(row[4]), NotNull: flag(row[5]),
				Comment: row[6].Text, Generated: flag(row[7]),
			})
		}
	}
	for _, row := range results[3] {
		catalog.TimeZone = row[0].Text
	}
	var last []Value
	for _, row := range results[2] {
		child, parent := find(row), find(row[4:])
		if child == nil || parent == nil {
			continue
		}
		if !slices.Equal(last, row[:3]) {
			last, child.ForeignKeys = row[:3], append(child.ForeignKeys, ForeignKey{Table: parent.Name})
		}
		key := &child.ForeignKeys[len(child.ForeignKeys)-1]
		key.Columns, key.References = append(key.Columns, row[3].Text), append(key.References, row[6].Text)
	}
	for _, table := range tables {
		if len(table.Columns) == 0 {
			table.Error = "It has no columns that this account can read, or its definition cannot be used."
		}
	}
	slices.SortFunc(catalog.Tables, func(a, b Table) int {
		return cmp.Or(cmp.Compare(strings.TrimSuffix(a.Name, a.Bare()), strings.TrimSuffix(b.Name, b.Bare())),
			cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return catalog, nil
}
