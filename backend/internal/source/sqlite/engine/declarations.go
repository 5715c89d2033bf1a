package engine

import (
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// readDeclarations adds what only the text of each CREATE statement holds: a view's query, and comments. A table
// with hidden columns gets neither, since any part of its text may speak of them.
func (c *conn) readDeclarations(byName map[string]*table) error {
	defer func(hidden *concealment) { concealed = hidden }(concealed)
	concealed = nil
	return c.each("SELECT name, sql FROM sqlite_schema WHERE type = 'view' OR type = 'table' AND "+
		"(sql LIKE '%--%' OR sql LIKE '%/*%')", func(row *statement) error {
		switch t := byName[foldName(row.text(0))]; {
		case t == nil || t.HidesColumns || t.Error != "":
		case t.View:
			t.Definition = row.text(1)
		default:
			takeComments(&t.Table, row.text(1))
		}
		return nil
	})
}

var comment = regexp.MustCompile(`--(.*)|(?s:/\*(.*?)\*/)`)

// takeComments gives each comment in a CREATE TABLE statement to the column on whose line it stands. A comment on
// a line of its own belongs to the next column, and one before the first column's line to the table.
func takeComments(t *source.Table, sql string) {
	owner, waiting := &t.Comment, ""
	depth, end, beginsColumn := 0, 0, false
	for token := range sqltoken.All(sql) {
		gap := sql[end:token.Offset]
		for _, at := range comment.FindAllStringIndex(gap, -1) {
			text := strings.Trim(gap[at[0]:at[1]], "-/* \t\r\n")
			if beginsColumn && strings.Contains(gap[:at[0]], "\n") {
				waiting += " " + text
			} else {
				*owner = strings.TrimSpace(*owner + " " + text)
			}
		}
		if beginsColumn {
			// A constraint is no column, and its comments are dropped.
			if owner = new(string); t.Column(token.Unquoted()) != nil {
				owner = &t.Column(token.Unquoted()).Comment
			}
			*owner, waiting = strings.TrimSpace(waiting), ""
		}
		switch end = token.Offset + len(token.Text); {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		}
		beginsColumn = depth == 1 && token.Is("(", ",")
	}
}
