package definitions

import (
	"errors"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Fragment is one SQL expression on the rows of a table. It may name other tables' columns as table.column.
type Fragment struct {
	Tree *sqltree.Tree
	// Select is one that reads the table, and has Expr as its only item.
	Select *sqltree.Select
	Expr   *sqltree.Expr
}

// ReadFragment parses an expression, and finds each name in it.
func ReadFragment(s schema.Schema, table *source.Table, text string) (*Fragment, error) {
	others, previous := []string{}, ""
	for token := range s.Dialect.Syntax.All(text) {
		if other := s.Table(previous); token.Is(".") && other != nil && other != table &&
			!slices.Contains(others, s.Dialect.QuoteTable(other)) {
			others = append(others, s.Dialect.QuoteTable(other))
		}
		previous = token.Unquoted()
	}
	// The table is innermost, so that a bare name is one of its columns.
	const before = "SELECT (SELECT "
	sql := before + text + "\nFROM " + s.Dialect.QuoteTable(table) + ")"
	if len(others) > 0 {
		sql += " FROM " + strings.Join(others, ", ")
	}
	tree, err := s.Parse(sql)
	if err != nil || !standsAlone(s.Dialect.Syntax, text) || len(tree.Selects[1].Items) != 1 ||
		tree.Selects[1].Items[0].Alias != "" || tree.Selects[1].Distinct ||
		tree.Selects[1].Items[0].Expr.Kind == sqltree.Star {
		return nil, problem.Sentence("“%s” is not one expression in %s.", text, s.Dialect.Name)
	}
	f := &Fragment{tree, tree.Selects[1], tree.Selects[1].Items[0].Expr}
	return f, f.unknownName(s)
}

// standsAlone reports whether a text closes just the brackets that it opens, and begins no clause outside them.
func standsAlone(syntax sqltoken.Syntax, text string) bool {
	depth, previous := 0, sqltoken.Token{}
	for token := range syntax.All(text) {
		switch {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		}
		if depth < 0 || depth == 0 && token.Is("FROM", "UNION", "INTERSECT", "EXCEPT", ";") &&
			!previous.Is("DISTINCT") {
			return false
		}
		previous = token
	}
	return depth == 0
}

func (f *Fragment) unknownName(s schema.Schema) error {
	for _, inner := range f.Tree.Selects {
		for _, r := range inner.From {
			if r.Table == nil && r.Query == nil && r.Arguments == nil {
				return noTable(s, r.Name)
			}
		}
		for e := range inner.All() {
			isQuotedName := e.Kind == sqltree.String && strings.HasPrefix(strings.TrimLeft(f.Tree.Text(e.Span), "( "),
				`"`)
			if e.Kind != sqltree.Column && !isQuotedName || e.Relation != nil || e.Item != nil {
				continue
			}
			var table *source.Table
			if at := slices.IndexFunc(inner.From, func(r *sqltree.Relation) bool {
				return r.Table != nil && (e.Qualifier == "" || strings.EqualFold(r.Label(), e.Qualifier))
			}); at >= 0 {
				table = inner.From[at].Table
			} else if table = s.Table(e.Qualifier); table == nil {
				return noTable(s, e.Qualifier)
			}
			return noColumn(table, e.Text)
		}
	}
	return nil
}

func noTable(s schema.Schema, name string) error {
	var names []string
	for _, table := range s.Readable() {
		names = append(names, table.Name)
	}
	return errors.New("There is no table called “" + name + "”. " + suggest(name, names))
}

func noColumn(table *source.Table, name string) error {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	return errors.New(table.Name + " has no column called “" + name + "”. " + suggest(name, names))
}

// columns lists the expression's references to its table and to the others beside it, also from within subqueries.
func (f *Fragment) columns() (found []*sqltree.Expr) {
	for _, s := range f.Tree.Selects {
		for e := range s.All() {
			if r := e.Relation; r != nil && (r.Select == f.Select || r.Select == f.Tree.Selects[0]) {
				found = append(found, e)
			}
		}
	}
	return found
}

// Reads reports whether the expression, which may be nil, names a column.
func (f *Fragment) Reads(field source.Field) bool {
	return f != nil && slices.ContainsFunc(f.columns(), func(e *sqltree.Expr) bool {
		return e.Relation.Table == field.Table && e.Relation.Table.Column(e.Text) == field.Column
	})
}

// Others lists the tables, beside its own, that a query must join for the expression.
func (f *Fragment) Others() (tables []*source.Table) {
	if f == nil {
		return nil
	}
	for _, e := range f.columns() {
		if e.Relation.Select != f.Select && !slices.Contains(tables, e.Relation.Table) {
			tables = append(tables, e.Relation.Table)
		}
	}
	return tables
}

// SQL writes the expression with each column after the alias of its table.
func (f *Fragment) SQL(alias func(*source.Table) string) string {
	var edits []sqltree.Edit
	for _, e := range f.columns() {
		name := e.Text
		if column := e.Relation.Table.Column(name); column != nil {
			name = f.Tree.Dialect.QuoteName(column.Name)
		}
		// A column's span has the brackets that were around it, which a call may need.
		written := f.Tree.Text(e.Span)
		brackets := len(written) - len(strings.TrimLeft(written, "("))
		edits = append(edits, sqltree.Edit{
			Span: e.Span,
			Text: strings.Repeat("(", brackets) + alias(e.Relation.Table) + "." + name + strings.Repeat(")", brackets),
		})
	}
	return f.Tree.Text(f.Expr.Span, edits...)
}
