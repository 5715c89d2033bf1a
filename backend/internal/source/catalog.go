package source

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Catalog lists a database's tables and views, by name.
type Catalog struct {
	Tables []Table `json:"tables"`
	// TimeZone is the zone in which the engine takes today's date and cuts days. It is empty for SQLite, which uses
	// UTC.
	TimeZone string `json:"time_zone,omitempty"`
}

// Table is a table or a view.
type Table struct {
	// Name is the table's name, or schema.table if a query cannot reach the table by its bare name.
	Name        string       `json:"name"`
	Schema      string       `json:"schema,omitempty"`
	Comment     string       `json:"comment,omitempty"`
	View        bool         `json:"view"`
	Columns     []Column     `json:"columns"`
	ForeignKeys []ForeignKey `json:"foreign_keys"`
	// Error says why the table cannot be read; it is empty when it can.
	Error string `json:"error"`
	// Basis is SQL that names everything that a view reads. It is empty in SQLite, and
	// where the account may not see the view's definition.
	Basis string `json:"basis,omitempty"`
	// Costly marks a table on a server that is expensive to scan. It is read in full only when a question calls for it.
	Costly bool `json:"costly,omitempty"`
	// Copied marks a table that has an up-to-date fast copy, so that all its rows can be read in little time.
	Copied bool `json:"-"`
	// HidesColumns is set if Columns lacks some that the user has hidden.
	HidesColumns bool `json:"hides_columns,omitempty"`
	// Definition is a view's SQL, where it is known.
	Definition string `json:"definition,omitempty"`
	// Source names the source that the table is in, where several are joined.
	Source string `json:"source,omitempty"`
	// File names the spreadsheet that the table was read from, and Assumptions say what was assumed in reading it.
	File        string       `json:"file,omitempty"`
	Assumptions []Assumption `json:"assumptions,omitempty"`
}

// Assumption is a sentence on how a spreadsheet was read. Column is empty if it concerns whole rows.
type Assumption struct {
	Column string `json:"column,omitempty"`
	Text   string `json:"text"`
}

// Bare is the table's name without its schema.
func (t *Table) Bare() string {
	if t.Schema == "" {
		return t.Name
	}
	return strings.TrimPrefix(t.Name, t.Schema+".")
}

// Query is a view's definition without the "CREATE VIEW … AS" that some engines begin it with. It may be empty.
func (t *Table) Query() string {
	for token := range sqltoken.All(t.Definition) {
		if token.Is("SELECT", "WITH", "VALUES", "FROM") {
			return t.Definition[token.Offset:]
		}
	}
	return ""
}

// Column is a column as it was declared.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// PrimaryKey is true for each column of the table's primary key.
	PrimaryKey bool   `json:"primary_key"`
	NotNull    bool   `json:"not_null"`
	Comment    string `json:"comment,omitempty"`
	// Generated is set for a column that is computed from other columns. It is never set in SQLite.
	Generated bool `json:"generated,omitempty"`
	// Collation is set in SQLite only, for a table's column whose texts are not compared byte by byte.
	Collation string `json:"collation,omitempty"`
}

func (c *Column) hasType(parts ...string) bool {
	declared := strings.ToUpper(c.Type)
	isComposite := strings.HasSuffix(declared, "]") || strings.HasPrefix(declared, "ARRAY") ||
		strings.HasPrefix(declared, "MAP") || strings.HasPrefix(declared, "ROW") ||
		strings.HasPrefix(declared, "STRUCT")
	name, _, _ := strings.Cut(declared, "(")
	return !isComposite && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// MayHoldText reports whether the column is declared as text, or has no declared type.
func (c *Column) MayHoldText() bool { return c.Type == "" || c.hasType("CHAR", "TEXT") }

// IsDate reports whether the column is declared as a date, with or without a time.
func (c *Column) IsDate() bool { return c.hasType("DATE", "TIMESTAMP") }

// IsBulky reports whether the column's type is meant for large values, such as files or documents.
func (c *Column) IsBulky() bool {
	return c.hasType("BLOB", "BYTEA", "BINARY", "JSON", "XML", "GEOMETRY", "VECTOR")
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

// In finds a table as a query names it, where schema may be empty. It returns nil if there is no such table.
func (c *Catalog) In(schema, name string) *Table {
	if schema != "" {
		if table := c.Table(schema + "." + name); table != nil {
			return table
		}
	}
	table := c.Table(name)
	if table != nil && (schema == "" || table.Schema == "" || strings.EqualFold(table.Schema, schema)) {
		return table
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

// Field is a column together with its table. Fields can be compared with == if they point into the same Catalog.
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
