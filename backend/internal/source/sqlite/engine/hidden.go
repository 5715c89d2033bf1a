package engine

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// readsHidden is the effect of a statement that touches what the user has hidden.
const readsHidden = "read what is hidden"

// concealment lists what no statement may read. The names in it have been through foldName.
type concealment struct {
	columns map[source.ColumnName]bool
	// tables are hidden whole.
	tables map[string]bool
}

// conceal returns the concealment for the columns that the user hid, together with all
// that may be derived from them. It returns nil if nothing is hidden.
func (c *conn) conceal(chosen []source.ColumnName) (*concealment, error) {
	if len(chosen) == 0 {
		return nil, nil
	}
	hidden := &concealment{columns: map[source.ColumnName]bool{}, tables: map[string]bool{}}
	for _, name := range chosen {
		hidden.columns[folded(name.Table, name.Column)] = true
	}
	return hidden, c.hideDerived(hidden)
}

func folded(table, column string) source.ColumnName {
	return source.ColumnName{Table: foldName(table), Column: foldName(column)}
}

// covers reports whether a column is hidden. SQLite's own tables count as hidden too,
// since they hold the names, defaults and sample values of all columns.
func (h *concealment) covers(table, column string) bool {
	if h == nil {
		return false
	}
	name := folded(table, column)
	describes := strings.HasPrefix(name.Table, "sqlite_") || strings.HasPrefix(name.Table, "pragma_")
	return h.columns[name] || h.tables[name.Table] || describes
}

// isBypassedBy reports whether sql may match or sort by a hidden column in a way that SQLite
// does not report to the authorizer: with NATURAL JOIN, USING or INDEXED BY.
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
	if concealed == nil {
		return true
	}
	if t.Error != "" {
		return !concealed.tables[foldName(t.Name)]
	}
	declared := len(t.Columns)
	t.Columns = slices.DeleteFunc(t.Columns, func(column source.Column) bool {
		return concealed.covers(t.Name, column.Name)
	})
	t.HidesColumns = len(t.Columns) < declared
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

// concealed is what is hidden from the request in progress, or nil if nothing is.
// Like running, it is global so that C callbacks can reach it.
var concealed *concealment
