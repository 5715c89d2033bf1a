package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sqltoken"
)

const maxStatementSize = 1 << 20

// What a refused statement would have done.
const (
	addsRows       = "add rows"
	changesRows    = "change rows"
	deletesRows    = "delete rows"
	changesTables  = "create, change or remove a table, view or index"
	changesSetting = "use a PRAGMA or change a setting"
	opensFile      = "open or write another file"
	controlsWrites = "begin or end a transaction"
	doesOther      = "do something other than read"
)

func refuse(message string) error {
	return &source.QueryError{Fault: source.Refused, Message: message}
}

func refuseBecauseItWould(effect string) error {
	return refuse("Only queries that read are allowed; this one would " + effect + ".")
}

// refuseEarly turns away what needs no database to judge. It approves nothing.
func refuseEarly(sql string) error {
	if len(sql) > maxStatementSize {
		return &source.QueryError{
			Fault:   source.TooLarge,
			Message: fmt.Sprintf("The query is longer than the %d MB allowed.", maxStatementSize>>20),
		}
	}
	if strings.ContainsRune(sql, 0) {
		return refuse("The query holds a NUL character, which would hide the rest of it.")
	}
	// The parser reads comments and quotes as MySQL does, so it is not asked about what may be a read.
	if !beginsAsRead(sql) {
		if effect := parsedEffect(sql); effect != "" {
			return refuseBecauseItWould(effect)
		}
	}
	return nil
}

// parsedEffect names a write even where SQLite would only report a syntax error or
// a missing table, which would invite another try. It returns "" if it sees none.
func parsedEffect(sql string) (effect string) {
	defer func() { _ = recover() }() // the parser panics on some comments
	parsed, _ := sqlparser.Parse(sql)
	switch parsed.(type) {
	case *sqlparser.Insert:
		return addsRows
	case *sqlparser.Update:
		return changesRows
	case *sqlparser.Delete:
		return deletesRows
	case *sqlparser.DDL, *sqlparser.DBDDL:
		return changesTables
	case *sqlparser.Set:
		return changesSetting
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
		return nil, refuse("There is no query to run.")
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
		return refuse("PRAGMA statements are not allowed. Read one as a table: SELECT * FROM pragma_table_info('name').")
	case verb == "VACUUM":
		return refuseBecauseItWould("rewrite or copy the database")
	case !beginsAsRead(sql) || lib.Xsqlite3_stmt_readonly(c.tls, s.handle) == 0:
		return refuseBecauseItWould(doesOther)
	}
	next, _, err := c.prepare(tail)
	next.close()
	if next != nil || err != nil {
		return refuse("Only one statement can run at a time. Remove what follows the semicolon.")
	}
	// SQLite would take each placeholder as NULL, and match nothing without a word.
	if lib.Xsqlite3_bind_parameter_count(c.tls, s.handle) > 0 {
		return &source.QueryError{
			Fault:   source.Syntax,
			Message: "The query has a placeholder such as ? or :name. Write the value itself.",
		}
	}
	if concealed.isBypassedBy(sql) {
		return errHidden
	}
	return c.checkQuotedNames(sql)
}
