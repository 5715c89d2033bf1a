package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
)

// table is a table with its keys as they were declared.
type table struct {
	source.Table
	primaryKey []string
	declared   []source.ForeignKey
}

func (c *conn) catalog() (*source.Catalog, error) {
	tables, err := c.listTables()
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		if err := c.describe(t); err != nil {
			return nil, err
		}
	}
	tables = slices.DeleteFunc(tables, func(t *table) bool { return !c.withoutHidden(t) })
	byName := make(map[string]*table, len(tables))
	for _, t := range tables {
		byName[foldName(t.Name)] = t
	}
	if err := c.readDeclarations(byName); err != nil {
		return nil, err
	}
	catalog := &source.Catalog{Tables: make([]source.Table, len(tables))}
	for i, t := range tables {
		t.resolveKeys(byName)
		catalog.Tables[i] = t.Table
	}
	return catalog, nil
}

func (c *conn) listTables() ([]*table, error) {
	var tables []*table
	err := c.each("PRAGMA table_list", func(row *statement) error {
		name, kind := row.text(1), row.text(2)
		if kind != "shadow" && !strings.HasPrefix(foldName(name), "sqlite_") {
			tables = append(tables, &table{Table: source.Table{
				Name: name, View: kind == "view", Columns: []source.Column{}, ForeignKeys: []source.ForeignKey{},
			}})
		}
		return nil
	})
	slices.SortFunc(tables, func(a, b *table) int { return cmp.Compare(foldName(a.Name), foldName(b.Name)) })
	return tables, err
}

// describe reads a table's columns and keys. A failure that concerns only this table is recorded in t.Error.
func (c *conn) describe(t *table) error {
	argument := "('" + strings.ReplaceAll(t.Name, "'", "''") + "')"
	err := c.readColumns(t, argument)
	if err == nil {
		err = c.readForeignKeys(t, argument)
	}
	failure, ok := errors.AsType[*sqliteError](err)
	if !ok || failure.primaryCode() != lib.SQLITE_ERROR && failure.code != lib.SQLITE_CORRUPT_VTAB &&
		running.denied == "" {
		return err
	}
	running.denied = ""
	if module, ok := strings.CutPrefix(failure.message, "no such module: "); ok {
		t.Error = "It needs the SQLite add-on “" + module + "”, which this program does not have."
	} else {
		t.Error = "Its definition cannot be used (" + failure.message + ")."
	}
	return nil
}

func (c *conn) readColumns(t *table, argument string) error {
	// table_xinfo marks a virtual table's hidden columns with 1, and generated columns with 2 or 3.
	const hiddenColumn = 1
	keyPosition := map[string]int{}
	err := c.each("PRAGMA table_xinfo"+argument, func(row *statement) error {
		if row.integer(6) == hiddenColumn {
			return nil
		}
		name, position := row.text(1), row.integer(5)
		t.Columns = append(t.Columns, source.Column{
			Name: name, Type: row.text(2), NotNull: row.integer(3) != 0, PrimaryKey: position > 0,
			Collation: c.collationOf(t.Name, name),
		})
		if position > 0 {
			keyPosition[name] = position
			t.primaryKey = append(t.primaryKey, name)
		}
		return nil
	})
	slices.SortFunc(t.primaryKey, func(a, b string) int { return keyPosition[a] - keyPosition[b] })
	return err
}

func (c *conn) readForeignKeys(t *table, argument string) error {
	err := c.each("PRAGMA foreign_key_list"+argument, func(row *statement) error {
		if row.integer(1) == 0 {
			// This row is the first column of a new key.
			t.declared = append(t.declared, source.ForeignKey{Table: row.text(2)})
		}
		key := &t.declared[len(t.declared)-1]
		key.Columns = append(key.Columns, row.text(3))
		if reference := row.text(4); reference != "" {
			key.References = append(key.References, reference)
		}
		return nil
	})
	// SQLite lists the keys in reverse order.
	slices.Reverse(t.declared)
	return err
}

// resolveKeys keeps the foreign keys whose tables and columns exist, and spells the names as they were declared.
func (t *table) resolveKeys(byName map[string]*table) {
	for _, key := range t.declared {
		parent := byName[foldName(key.Table)]
		if parent == nil {
			continue
		}
		if key.References == nil {
			key.References = parent.primaryKey
		}
		columns, references := t.spell(key.Columns), parent.spell(key.References)
		if columns != nil && len(columns) == len(references) {
			t.ForeignKeys = append(t.ForeignKeys,
				source.ForeignKey{Columns: columns, Table: parent.Name, References: references})
		}
	}
}

// spell returns the names as the table's columns spell them, or nil if any of them is not a column.
func (t *table) spell(names []string) []string {
	var spelled []string
	for _, name := range names {
		folded := foldName(name)
		i := slices.IndexFunc(t.Columns, func(c source.Column) bool { return foldName(c.Name) == folded })
		if i < 0 {
			return nil
		}
		spelled = append(spelled, t.Columns[i].Name)
	}
	return spelled
}

// foldName lowers the case of a name as SQLite does, which is only for the letters A to Z.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
