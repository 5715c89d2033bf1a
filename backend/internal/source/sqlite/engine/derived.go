package engine

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// The authorizer is told of each column that a query or a view reads, but not of the data that SQLite has copied or
// worked out from it earlier. The code in this file finds that data by the definitions in the schema. It goes by
// names, and hides too much rather than too little.

// innerEndings end the names of the tables in which search indexes and R-trees keep their data.
var innerEndings = []string{
	"_content", "_data", "_idx", "_docsize", "_config", "_segments", "_segdir", "_stat", "_node", "_rowid", "_parent",
}

// definition is a view, a trigger or a virtual table. Its names have been through foldName.
type definition struct {
	kind, name string
	// table is the one that a trigger watches.
	table  string
	tokens []sqltoken.Token
}

func (c *conn) definitions() (all []definition, err error) {
	const listing = `SELECT type, name, tbl_name, sql FROM sqlite_schema
		WHERE type IN ('view', 'trigger') OR type = 'table' AND coalesce(rootpage, 0) = 0`
	err = c.each(listing, func(row *statement) error {
		all = append(all, definition{
			row.text(0), foldName(row.text(1)), foldName(row.text(2)), slices.Collect(sqltoken.All(row.text(3))),
		})
		return nil
	})
	return all, err
}

// hideDerived hides all that is made from what is hidden, and then all that is made from that.
func (c *conn) hideDerived(h *concealment) error {
	definitions, err := c.definitions()
	if err != nil {
		return err
	}
	t := tracer{h, map[string]bool{}, map[string][]string{}}
	// Views and virtual tables have no generated columns, and may be too broken to describe.
	examined := map[string]bool{}
	for _, d := range definitions {
		if d.kind != "trigger" {
			examined[d.name] = true
		}
	}
	for before := -1; before < t.size(); {
		before = t.size()
		for name := range h.columns {
			if !examined[name.Table] {
				examined[name.Table] = true
				if err := t.examine(c, name.Table); err != nil {
					return err
				}
			}
		}
		for _, d := range definitions {
			switch d.kind {
			case "view":
				if t.isReadBy(namesIn(d.tokens)) {
					t.views[d.name] = true
				}
			case "trigger":
				t.followTrigger(d)
			default:
				t.followVirtualTable(d)
			}
		}
	}
	return nil
}

// tracer follows hidden data through a schema's definitions.
type tracer struct {
	*concealment
	// views are those that may pass something hidden on.
	views map[string]bool
	// stored lists all the columns of each ordinary table that has a hidden one.
	stored map[string][]string
}

// examine hides all of a table's generated columns, since the authorizer is not told what they read.
func (t tracer) examine(c *conn, table string) error {
	return c.each("PRAGMA table_xinfo("+sqltoken.Quote(table)+")", func(column *statement) error {
		t.stored[table] = append(t.stored[table], foldName(column.text(1)))
		if generated := column.integer(6) > 1; generated {
			t.columns[folded(table, column.text(1))] = true
		}
		return nil
	})
}

func (t tracer) size() int { return len(t.columns) + len(t.tables) + len(t.views) }

// namesIn collects the words and strings among some tokens, and "*" if they select every column.
func namesIn(tokens []sqltoken.Token) map[string]bool {
	names := map[string]bool{}
	for i, token := range tokens {
		if token.Kind != sqltoken.Symbol ||
			token.Is("*") && i > 0 && tokens[i-1].Is("SELECT", "DISTINCT", "ALL", ",", ".") {
			names[foldName(token.Unquoted())] = true
		}
	}
	return names
}

// isReadBy reports whether SQL with these names may read something hidden.
func (t tracer) isReadBy(names map[string]bool) bool {
	for name := range names {
		if t.tables[name] || t.views[name] {
			return true
		}
	}
	return t.hasColumn(func(c source.ColumnName) bool { return names[c.Table] && (names[c.Column] || names["*"]) })
}

func (t tracer) hasColumn(matches func(source.ColumnName) bool) bool {
	for column := range t.columns {
		if matches(column) {
			return true
		}
	}
	return false
}

// followVirtualTable hides a virtual table whole, with its inner tables, because an index can give a column away in
// many ways. An index that another program fills does not say where its text came from, so it is enough that one
// of its columns is named like a hidden one.
func (t tracer) followVirtualTable(d definition) {
	names := namesIn(d.tokens)
	isOwn := func(table string) bool {
		ending, found := strings.CutPrefix(table, d.name)
		return found && (ending == "" || slices.Contains(innerEndings, ending))
	}
	columns, content := d.arguments()
	// Renaming a table's column leaves its index as it was, so a column that the table lacks may be the hidden one.
	isOutdated := t.stored[content] != nil &&
		slices.ContainsFunc(columns, func(column string) bool { return !slices.Contains(t.stored[content], column) })
	isNamesake := func(c source.ColumnName) bool { return isOwn(c.Table) || slices.Contains(columns, c.Column) }
	// An FTS4 index that names no columns takes all those of its table.
	takesAll := t.stored[content] != nil && len(columns) == 0
	if !isOutdated && !takesAll && !t.isReadBy(names) && !t.hasColumn(isNamesake) {
		return
	}
	t.tables[d.name] = true
	for _, ending := range innerEndings {
		t.tables[d.name+ending] = true
	}
	for column := range t.columns {
		if column.Table == d.name && content != "" {
			t.columns[source.ColumnName{Table: content, Column: column.Column}] = true
		}
	}
}

// arguments returns the columns that a virtual table declares. If it is a search index whose text is kept in
// another table, content names that table.
func (d definition) arguments() (columns []string, content string) {
	for i := indexOf(d.tokens, "USING") + 1; i+2 < len(d.tokens); i++ {
		switch name := foldName(d.tokens[i+1].Unquoted()); {
		case !d.tokens[i].Is("(", ","):
		case !d.tokens[i+2].Is("="):
			columns = append(columns, name)
		case name == "content" && i+3 < len(d.tokens):
			content = foldName(d.tokens[i+3].Unquoted())
		}
	}
	return columns, content
}

// followTrigger hides the tables that a trigger fills from something hidden, and the columns that it sets so.
func (t tracer) followTrigger(d definition) {
	begin := indexOf(d.tokens, "BEGIN")
	head, body := d.tokens[:begin], d.tokens[min(begin+1, len(d.tokens)):]
	condition, isOnView := head[indexOf(head, "WHEN"):], indexOf(head, "INSTEAD") < len(head)
	for len(body) > 0 {
		end := indexOf(body, ";")
		statement := body[:end]
		body = body[min(end+1, len(body)):]

		names := namesIn(slices.Concat(condition, statement))
		if !isOnView {
			names[d.table] = true
		}
		target, columns := writtenBy(statement)
		// A trigger on a view passes a change on to the view's own table, which makes no copy.
		isPassedOn := isOnView && t.hasColumn(func(c source.ColumnName) bool { return c.Table == target })
		if target == "" || isPassedOn || !t.isReadBy(names) {
			continue
		}
		if columns == nil {
			t.tables[target] = true
		}
		for _, column := range columns {
			t.columns[folded(target, column)] = true
		}
	}
}

// writtenBy names the table to which a statement adds rows, or the table and the columns that it sets.
func writtenBy(statement []sqltoken.Token) (table string, columns []string) {
	if len(statement) == 0 {
		return "", nil
	}
	if into := indexOf(statement, "INTO"); statement[0].Is("INSERT", "REPLACE") && into+1 < len(statement) {
		return foldName(statement[into+1].Unquoted()), nil
	}
	set := indexOf(statement, "SET")
	if !statement[0].Is("UPDATE") || set == len(statement) {
		return "", nil
	}
	for i := set + 1; i+1 < len(statement); i++ {
		if statement[i-1].Is("SET", ",") && statement[i].Is("(") {
			// Several columns are set at once, so the whole table is taken.
			columns = nil
			break
		}
		if statement[i-1].Is("SET", ",") && statement[i+1].Is("=") {
			columns = append(columns, statement[i].Unquoted())
		}
	}
	return foldName(statement[set-1].Unquoted()), columns
}

// indexOf finds the first of the tokens that is a keyword or a symbol. It returns their count if none is.
func indexOf(tokens []sqltoken.Token, text string) int {
	for i, token := range tokens {
		if token.Is(text) && (i == 0 || !tokens[i-1].Is(".")) {
			return i
		}
	}
	return len(tokens)
}
