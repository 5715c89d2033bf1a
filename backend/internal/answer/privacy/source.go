package privacy

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// Source outlines one file or server by the names in it.
type Source struct {
	// Name is what the user knows the source by.
	Name string `json:"name"`
	// Server is the same for every connection to one database, whatever its other settings. A file has none.
	Server      string  `json:"server,omitempty"`
	Spreadsheet bool    `json:"spreadsheet,omitempty"`
	Tables      []Table `json:"tables"`
}

// Table outlines a table or a view.
type Table struct {
	// Name is what queries call the table. It can depend on a connection's settings, and on the files that are
	// open beside it. Key does not: it is the name of a sheet, or a table's name with its schema.
	Name    string   `json:"name"`
	Key     string   `json:"key"`
	View    bool     `json:"view,omitempty"`
	Columns []string `json:"columns"`
}

// column returns the table's own spelling of a column's name.
func (t *Table) column(name string) (string, bool) {
	if t == nil {
		return "", false
	}
	at := slices.IndexFunc(t.Columns, func(column string) bool { return strings.EqualFold(column, name) })
	if at < 0 {
		return "", false
	}
	return t.Columns[at], true
}

func (t *Table) has(column string) bool {
	_, found := t.column(column)
	return found
}

func (s *Source) first(matches func(*Table) bool) *Table {
	if s == nil {
		return nil
	}
	for i := range s.Tables {
		if matches(&s.Tables[i]) {
			return &s.Tables[i]
		}
	}
	return nil
}

func (s *Source) named(name string) *Table {
	return s.first(func(t *Table) bool { return strings.EqualFold(t.Name, name) })
}

// counterpart finds the table that stands for one in another outline of the same source. It returns nil if there
// is none. The only sheet of a spreadsheet keeps its place even if it is renamed.
func (s *Source) counterpart(other *Source, table *Table) *Table {
	if s != nil && s.Spreadsheet && len(s.Tables) == 1 && len(other.Tables) == 1 {
		return &s.Tables[0]
	}
	return s.first(func(t *Table) bool { return strings.EqualFold(t.Key, table.Key) })
}

// Has reports whether the source has a column.
func (s *Source) Has(name source.ColumnName) bool { return s.named(name.Table).has(name.Column) }
