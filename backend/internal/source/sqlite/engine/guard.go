package engine

import (
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// refuseEarly refuses the statements that can be judged without a database. What passes is not yet approved.
func refuseEarly(sql string) error {
	if err := guard.Whole(sql); err != nil {
		return err
	}
	// sqlparser reads comments and quotes as MySQL does and could misjudge a read, so it sees only other statements.
	if !beginsAsRead(sql) {
		if effect := parsedEffect(sql); effect != "" {
			return guard.Would(effect)
		}
	}
	return nil
}

// parsedEffect says what a writing statement would do, or returns "" if it sees no write. SQLite might report only a
// syntax error or a missing table for such a statement, which would invite the model to try again.
func parsedEffect(sql string) (effect string) {
	// The parser panics on some comments.
	defer func() { _ = recover() }()
	parsed, _ := sqlparser.Parse(sql)
	switch parsed.(type) {
	case *sqlparser.Insert:
		return guard.AddsRows
	case *sqlparser.Update:
		return guard.ChangesRows
	case *sqlparser.Delete:
		return guard.DeletesRows
	case *sqlparser.DDL, *sqlparser.DBDDL:
		return guard.ChangesTables
	case *sqlparser.Set:
		return guard.ChangesSetting
	}
	return ""
}

// beginsAsRead reports whether the statement, or the one that it explains, starts with SELECT, WITH or VALUES.
func beginsAsRead(sql string) bool {
	return slices.Contains([]string{"SELECT", "WITH", "VALUES"}, verb(sql))
}

func verb(sql string) string {
	for t := range sqltoken.All(sql) {
		if !t.Is(";", "EXPLAIN", "QUERY", "PLAN") {
			return strings.ToUpper(t.Text)
		}
	}
	return ""
}

// prepareRead compiles sql if it is exactly one statement and that statement only reads.
func (c *conn) prepareRead(sql string) (*statement, error) {
	s, tail, err := c.prepare(sql)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, guard.ErrEmpty
	}
	if err := c.approve(s, sql, tail); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (c *conn) approve(s *statement, sql, tail string) error {
	switch verb := verb(sql); {
	case verb == "PRAGMA":
		return guard.Refuse(
			"PRAGMA statements are not allowed. Read one as a table: SELECT * FROM pragma_table_info('name').")
	case verb == "VACUUM":
		return guard.Would("rewrite or copy the database")
	case !beginsAsRead(sql) || lib.Xsqlite3_stmt_readonly(c.tls, s.handle) == 0:
		return guard.Would(guard.DoesOther)
	}
	next, _, err := c.prepare(tail)
	next.close()
	if next != nil || err != nil {
		return guard.ErrSeveral
	}
	// SQLite would take each placeholder as NULL, and silently match nothing.
	if lib.Xsqlite3_bind_parameter_count(c.tls, s.handle) > 0 {
		return &source.QueryError{
			Fault:   source.Syntax,
			Message: "The query has a placeholder such as ? or :name. Write the value itself.",
		}
	}
	if concealed.isBypassedBy(sql) {
		return source.ErrHidden
	}
	return c.checkQuotedNames(sql)
}
