package source

import "strings"

// Catalog lists a database's tables and views, by name.
type Catalog struct {
	Tables []Table `json:"tables"`
}

// Table is a table or a view.
type Table struct {
	Name        string       `json:"name"`
	View        bool         `json:"view"`
	Columns     []Column     `json:"columns"`
	ForeignKeys []ForeignKey `json:"foreign_keys"`
	// Error says why the table cannot be read; it is empty when it can.
	Error string `json:"error"`
}

// Column is a column as it was declared.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// PrimaryKey is true for each column of the table's primary key.
	PrimaryKey bool `json:"primary_key"`
	NotNull    bool `json:"not_null"`
}

// ColumnName names a column of a table.
type ColumnName struct {
	Table  string `json:"table"`
	Column string `json:"column"`
}

// ForeignKey says that Columns hold values of References in Table. The names
// are spelled as in the catalogue, and the two lists have the same length.
type ForeignKey struct {
	Columns    []string `json:"columns"`
	Table      string   `json:"table"`
	References []string `json:"references"`
}

// Table finds a table by name, in any letter case. It returns nil if there is none.
func (c *Catalog) Table(name string) *Table {
	for i := range c.Tables {
		if strings.EqualFold(c.Tables[i].Name, name) {
			return &c.Tables[i]
		}
	}
	return nil
}

// Column finds a column by name, in any letter case. It returns nil if there is none.
func (t *Table) Column(name string) *Column {
	for i := range t.Columns {
		if strings.EqualFold(t.Columns[i].Name, name) {
			return &t.Columns[i]
		}
	}
	return nil
}

// Field is a column of a table. Two are equal if they point into the same Catalog.
type Field struct {
	Table  *Table
	Column *Column
}

// Fields lists the table's columns.
func (t *Table) Fields() []Field {
	fields := make([]Field, len(t.Columns))
	for i := range t.Columns {
		fields[i] = Field{t, &t.Columns[i]}
	}
	return fields
}

// PrimaryKey names the columns of the table's primary key.
func (t *Table) PrimaryKey() []string {
	var names []string
	for _, column := range t.Columns {
		if column.PrimaryKey {
			names = append(names, column.Name)
		}
	}
	return names
}

// IsKey reports whether the column is the whole of its table's primary key.
func (f Field) IsKey() bool { return f.Column.PrimaryKey && len(f.Table.PrimaryKey()) == 1 }
