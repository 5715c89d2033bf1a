package conceal

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var (
	errUnread = &source.QueryError{
		Fault: source.Syntax,
		Message: "While columns are hidden, only a SELECT in plain SQL can run, and this one could not be read. " +
			"Write it more simply.",
	}
	// generators are the table functions that read nothing but their arguments.
	generators = regexp.MustCompile(`(?i)^(?:unnest|generate_series|range|jsonb?_(?:each|array_elements)(?:_text)?|` +
		`string_to_table|regexp_split_to_table)$`)
	// describers are the tables and functions that describe other tables, or read a table named in a string.
	describers = regexp.MustCompile(`^(?:pg_|duckdb_|sqlite_|pragma_|information_schema$|performance_schema$|` +
		`.*_to_xml|col_description$|has_column_privilege$)`)
)

// Check refuses a statement that may read a table or a column which whole has and visible lacks. It is for a source
// that leaves those out by itself, so that a statement which passes means the same with either catalogue.
func Check(whole, visible *source.Catalog, dialect source.Dialect, sql string) error {
	s := &screen{dialect: dialect, visible: visible, columns: map[string][]string{}, omitted: map[string]bool{}}
	shown := map[string]*source.Table{}
	for i, table := range visible.Tables {
		shown[table.Name] = &visible.Tables[i]
	}
	for _, table := range whole.Tables {
		bare := strings.ToLower(table.Bare())
		if shown[table.Name] == nil {
			s.omitted[bare] = true
			continue
		}
		for _, column := range table.Columns {
			if shown[table.Name].Column(column.Name) == nil {
				s.columns[bare] = append(s.columns[bare], strings.ToLower(column.Name))
			}
		}
	}
	return s.check(sql)
}

// check refuses a statement that may read something hidden. It looks at tokens wherever it
// can, because the syntax tree leaves out some parts of a statement.
func (s *screen) check(sql string) error {
	statement, err := guard.Read(s.dialect.Syntax, sql)
	if err != nil {
		return err
	}
	tree, err := sqltree.Parse(statement.Query, s.visible, s.dialect)
	if err != nil {
		return errUnread
	}
	tokens := slices.Collect(s.dialect.Syntax.All(statement.Query))
	queries := 0
	for _, token := range tokens {
		if token.Is("SELECT", "VALUES", "TABLE") {
			queries++
		}
	}
	if queries != len(tree.Selects) {
		return errUnread
	}
	guarded, err := s.guardedRelations(tree)
	if err != nil {
		return err
	}
	at := func(i int) sqltoken.Token {
		if i < 0 || i >= len(tokens) {
			return sqltoken.Token{}
		}
		return tokens[i]
	}
	for i, token := range tokens {
		if token.Kind != sqltoken.Symbol && token.Kind != sqltoken.Literal &&
			s.reveals(guarded, [5]sqltoken.Token{at(i - 2), at(i - 1), token, at(i + 1), at(i + 2)}) {
			return source.ErrHidden
		}
	}
	return nil
}

// guardedRelations lists the statement's relations that have hidden columns. It
// fails if any relation is not known to be safe.
func (s *screen) guardedRelations(tree *sqltree.Tree) (guarded []*sqltree.Relation, err error) {
	for _, query := range tree.Selects {
		for _, r := range query.From {
			isFunction := strings.HasSuffix(tree.Text(r.NameSpan), ")")
			switch {
			case r.Query != nil, isFunction && generators.MatchString(r.Name),
				r.Arguments != nil && !isFunction && r.Recursive:
			case isFunction || r.Catalog != "" || r.Renamed != nil:
				return nil, source.ErrHidden
			case r.Table == nil:
				return nil, &source.QueryError{
					Fault: source.UnknownTable, Name: r.Name, Message: "no such table: " + r.Name,
				}
			case s.columns[strings.ToLower(r.Table.Bare())] != nil:
				if guarded = append(guarded, r); takesAll(query) {
					return nil, source.ErrHidden
				}
			}
		}
	}
	return guarded, nil
}

// takesAll reports whether a select uses columns without naming them.
func takesAll(query *sqltree.Select) bool {
	stars := 0
	for e := range query.All() {
		if e.Kind == sqltree.Star && e.Qualifier == "" {
			stars++
		}
		if e.Is("COUNT") && len(e.Args) == 1 && e.Args[0].Kind == sqltree.Star &&
			e.Args[0].Qualifier == "" && !e.Distinct {
			stars--
		}
	}
	return stars > 0 || slices.ContainsFunc(query.From, func(r *sqltree.Relation) bool { return r.Natural })
}

// reveals reports whether a name may give away something hidden. The name is
// around[2], and the other tokens are the two on each side of it.
func (s *screen) reveals(guarded []*sqltree.Relation, around [5]sqltoken.Token) bool {
	token, isQualified, qualifies := around[2], around[1].Is("."), around[3].Is(".")
	name := strings.ToLower(token.Unquoted())
	// _rowid is MySQL's other name for a primary key.
	if s.omitted[name] && !s.isColumn(name) ||
		describers.MatchString(name) && !s.isColumn(name) && s.visible.Table(name) == nil ||
		name == "columns" && around[3].Is("(") || name == "_rowid" {
		return true
	}
	declares := func(r *sqltree.Relation) bool { return r.Start <= token.Offset && token.Offset < r.End }
	if around[1].Is("AS") && !qualifies || slices.ContainsFunc(guarded, declares) {
		return false
	}
	for _, r := range guarded {
		names := func(t sqltoken.Token) bool { return strings.EqualFold(t.Unquoted(), r.Label()) }
		switch {
		case s.hides(r.Table, name) && (!isQualified || names(around[0])):
			return true
		// A table's name on its own stands for its whole row, and t.f may call the function f on that row.
		case names(token) && qualifies && r.Table.Column(around[4].Unquoted()) == nil:
			return true
		case names(token) && !qualifies && r.Table.Column(name) == nil && !around[3].Is("("):
			return true
		}
	}
	return false
}

func (s *screen) isColumn(name string) bool {
	return slices.ContainsFunc(s.visible.Tables, func(table source.Table) bool { return table.Column(name) != nil })
}
