package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// This build of SQLite lacks FTS3 and FTS4, the older kinds of search table. Their text lies in an ordinary table, so
// each is presented as a plain copy of that one. Its index is not read, and MATCH does not work.

var (
	oldSearchModules = []string{"fts3", "fts4"}
	// oldSearchEndings follow the name of a search table and "_" in the names of its inner tables.
	oldSearchEndings = []string{"content", "segments", "segdir", "docsize", "stat"}
)

// oldSearchLayout says where a search table's text is.
type oldSearchLayout struct {
	// columns are the search table's own. stored are their names in the table that holds the text.
	columns, stored []string
	holder          string
}

// layoutOf reads the arguments of CREATE VIRTUAL TABLE name USING module.
func (c *conn) layoutOf(module, name string, arguments []string) (layout oldSearchLayout, err error) {
	options := map[string]string{}
	for _, argument := range arguments {
		tokens := tokenList(slices.Collect(sqltoken.All(argument)))
		switch first := tokens.at(0); {
		case len(tokens) == 0, first.Is("tokenize") && len(tokens) > 1:
		case strings.EqualFold(module, "fts4") && tokens.at(1).Is("="):
			options[foldName(first.Text)] = tokens.at(2).Unquoted()
		default:
			layout.columns = append(layout.columns, first.Unquoted())
		}
	}
	content, isExternal := options["content"]
	switch {
	case isExternal && content == "":
		return layout, errors.New("it is a search index that keeps no text")
	case isExternal && len(layout.columns) == 0:
		layout.holder = content
		layout.columns, err = c.columnsOf(content)
		layout.stored = layout.columns
		return layout, err
	case isExternal:
		layout.holder, layout.stored = content, layout.columns
		return layout, nil
	case options["compress"] != "":
		return layout, errors.New("its text was compressed by the program that made it")
	case len(layout.columns) == 0:
		layout.columns = []string{"content"}
	}
	layout.holder = name + "_content"
	for i, column := range layout.columns {
		layout.stored = append(layout.stored, fmt.Sprint("c", i, column))
	}
	return layout, nil
}

func (c *conn) columnsOf(table string) (names []string, err error) {
	err = c.each("PRAGMA main.table_xinfo("+sqltoken.Quote(table)+")", func(row *statement) error {
		names = append(names, row.text(1))
		return nil
	})
	if err == nil && len(names) == 0 {
		err = errors.New("no such table: " + table)
	}
	return names, err
}

// declaration gives the table its columns, and the two hidden ones that FTS3 adds: its own name, and docid.
func (l oldSearchLayout) declaration(name string) string {
	var columns []string
	for _, column := range l.columns {
		columns = append(columns, source.Quoted(column, `"`))
	}
	return fmt.Sprintf("CREATE TABLE x(%s, %s HIDDEN, docid HIDDEN)",
		strings.Join(columns, ", "), source.Quoted(name, `"`))
}

// selection returns a query for the declared columns, in which the table's own name is NULL and docid comes last.
func (l oldSearchLayout) selection() string {
	var columns []string
	for _, column := range l.stored {
		// Without its table, a missing column in double quotes would be taken for text.
		columns = append(columns, "t."+source.Quoted(column, `"`))
	}
	return fmt.Sprintf("SELECT %s, NULL, t.rowid FROM main.%s AS t",
		strings.Join(columns, ", "), source.Quoted(l.holder, `"`))
}
