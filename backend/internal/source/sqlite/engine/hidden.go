package engine

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// readsHidden is the effect of a statement that touches what the user has hidden.
const readsHidden = "read what is hidden"

// concealment is what no statement may read. Names are folded.
type concealment struct {
	columns map[source.ColumnName]bool
	// virtualTables are hidden whole, with their inner tables: a search index gives a column away in many ways.
	virtualTables []string
}

// conceal widens the columns that the user hid to all that is made from them.
func (c *conn) conceal(chosen []source.ColumnName) (*concealment, error) {
	if len(chosen) == 0 {
		return nil, nil
	}
	hidden, tables := &concealment{columns: map[source.ColumnName]bool{}}, map[string]bool{}
	for _, name := range chosen {
		hidden.columns[folded(name.Table, name.Column)], tables[foldName(name.Table)] = true, true
	}
	err := c.each("PRAGMA table_list", func(row *statement) error {
		table, kind := row.text(1), row.text(2)
		switch {
		case !tables[foldName(table)] || kind == "view":
			return nil
		case kind == "virtual":
			hidden.virtualTables = append(hidden.virtualTables, foldName(table))
			return nil
		}
		// The authorizer is not asked about what a generated column reads.
		return c.each("PRAGMA table_xinfo("+sqltoken.Quote(table)+")", func(column *statement) error {
			if generated := column.integer(6) > 1; generated {
				hidden.columns[folded(table, column.text(1))] = true
			}
			return nil
		})
	})
	return hidden, err
}

func folded(table, column string) source.ColumnName {
	return source.ColumnName{Table: foldName(table), Column: foldName(column)}
}

var innerTables = []string{
	"", "_content", "_data", "_idx", "_docsize", "_segments", "_segdir", "_stat", "_node", "_rowid", "_parent",
}

// covers also holds for SQLite's own tables, which have the names, defaults and sample values of all columns.
func (h *concealment) covers(table, column string) bool {
	if h == nil {
		return false
	}
	name := folded(table, column)
	describes := strings.HasPrefix(name.Table, "sqlite_") || strings.HasPrefix(name.Table, "pragma_")
	return h.columns[name] || describes || slices.ContainsFunc(h.virtualTables, func(virtual string) bool {
		suffix, within := strings.CutPrefix(name.Table, virtual)
		return within && slices.Contains(innerTables, suffix)
	})
}

// isBypassedBy finds the ways to match or sort by a column that SQLite does not tell the authorizer of.
func (h *concealment) isBypassedBy(sql string) bool {
	if h == nil {
		return false
	}
	var previous sqltoken.Token
	inUsing := false
	for t := range sqltoken.All(sql) {
		if previous.Is("NATURAL") && t.Is("JOIN", "LEFT", "RIGHT", "FULL", "INNER", "CROSS", "OUTER") ||
			t.Is("NATURAL") && previous.Is("LEFT", "RIGHT", "FULL", "INNER", "CROSS", "OUTER") ||
			previous.Is("INDEXED") && t.Is("BY") || inUsing && h.coversSome(t.Unquoted()) {
			return true
		}
		previous, inUsing = t, t.Is("USING") || inUsing && !t.Is(")")
	}
	return false
}

func (h *concealment) coversSome(column string) bool {
	for name := range h.columns {
		if name.Column == foldName(column) {
			return true
		}
	}
	return false
}

// withoutHidden takes hidden columns out of a table. It reports false if nothing of it can be read,
// as with a view that is made from a hidden column.
func (c *conn) withoutHidden(t *table) bool {
	if concealed == nil || t.Error != "" {
		return true
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(column source.Column) bool {
		return concealed.covers(t.Name, column.Name)
	})
	if slices.ContainsFunc(t.primaryKey, func(name string) bool { return concealed.covers(t.Name, name) }) {
		t.primaryKey = nil
		for i := range t.Columns {
			t.Columns[i].PrimaryKey = false
		}
	}
	if t.View {
		s, _, _ := c.prepare(`SELECT 1 FROM "` + strings.ReplaceAll(t.Name, `"`, `""`) + `"`)
		s.close()
	}
	denied := running.denied
	running.denied = ""
	return len(t.Columns) > 0 && denied != readsHidden
}

// concealed is global for the same reason as running. It is nil when nothing is hidden.
var concealed *concealment
