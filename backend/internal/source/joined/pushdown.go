package joined

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// wantOf works out which columns and rows of a table a relation needs. It may ask for too many, because DuckDB
// applies the query's conditions again, but it must never ask for too few.
func (q *joining) wantOf(ctx context.Context, store duckdb.Store, r *sqltree.Relation, table *source.Table) want {
	w := want{table: table, columns: q.columnsOf(r, table)}
	if r.Table == nil || q.isExplained {
		return w
	}
	home := q.homes[table.Name]
	p := pusher{joining: q, ctx: ctx, store: store, target: r, home: home, dialect: q.members[home.Member].Dialect()}
	var pushed []string
	for _, condition := range q.conditionsOn(r) {
		if text := p.condition(condition); text != "" {
			pushed = append(pushed, text)
		}
	}
	if len(pushed) > 0 {
		w.clauses = " WHERE " + strings.Join(pushed, " AND ")
	}
	if count, ok := firstRows(r.Select); ok && len(pushed) == len(r.Select.Conditions()) {
		w.clauses += fmt.Sprint(" LIMIT ", count)
	}
	return w
}

// columnsOf goes by the statement's words, because the tree leaves some of its parts out.
func (q *joining) columnsOf(r *sqltree.Relation, table *source.Table) (columns []int) {
	tokens := slices.Collect(q.tree.Dialect.Syntax.All(q.tree.SQL))
	named, takesAll := map[string]bool{}, r.Renamed != nil
	for i, token := range tokens {
		named[strings.ToLower(token.Unquoted())] = true
		takesAll = takesAll || token.Is("NATURAL", "#") ||
			token.Is("COLUMNS") && i+1 < len(tokens) && tokens[i+1].Is("(")
	}
	for _, s := range q.tree.Selects {
		for e := range s.All() {
			// A table's name alone stands for its whole row.
			takesAll = takesAll || e.Kind == sqltree.Column && e.Relation == nil && strings.EqualFold(e.Text, r.Label())
		}
	}
	for _, item := range r.Select.Items {
		star := item.Expr
		takesAll = takesAll || star.Kind == sqltree.Star &&
			(star.Qualifier == "" || strings.EqualFold(star.Qualifier, r.Label()))
	}
	for i, column := range table.Columns {
		if takesAll || named[strings.ToLower(column.Name)] {
			columns = append(columns, i)
		}
	}
	return columns
}

// conditionsOn lists the conditions that a row of a relation must meet to have a part in the result, provided that
// they are false or NULL for a row of NULLs. Those of an outer select count where it reads the relation's rows one
// for one.
func (q *joining) conditionsOn(r *sqltree.Relation) []*sqltree.Expr {
	s := r.Select
	conditions := s.Where.Conjuncts()
	for _, other := range s.From {
		if !s.Bracketed && (other.Join == sqltree.Inner || other.Join == sqltree.Left && other == r) {
			conditions = append(conditions, other.On.Conjuncts()...)
		}
	}
	var readers []*sqltree.Relation
	for _, outer := range q.tree.Selects {
		for _, reader := range outer.From {
			if reader.Query == s.Query {
				readers = append(readers, reader)
			}
		}
	}
	if len(readers) == 1 && readers[0].Transparent() == s && readers[0].Renamed == nil && passesRowsOn(s) &&
		s.Query.LimitSpan == (sqltree.Span{}) {
		conditions = append(conditions, q.conditionsOn(readers[0])...)
	}
	return conditions
}

// passesRowsOn reports whether each row that a select gives depends on one row of its input alone. It must call no
// function, since any that the tree does not know might be an aggregate.
func passesRowsOn(s *sqltree.Select) bool {
	calls := func(item *sqltree.Item) bool {
		return item.Expr.Has(func(e *sqltree.Expr) bool { return e.Kind == sqltree.Call && !e.Is("SUBSTR") })
	}
	return !s.Folds() && !s.HasWindow() && s.Having == nil && !slices.ContainsFunc(s.Items, calls)
}

// firstRows returns how many rows a select needs, if any rows of its one table will do. Its only conditions may be
// that columns are not NULL, which mean the same in every engine.
func firstRows(s *sqltree.Select) (int, bool) {
	isPlain := func(e *sqltree.Expr) bool {
		return e.Is("IS") && e.Not && e.Args[0].Kind == sqltree.Column && e.Args[1].Text == "NULL"
	}
	if len(s.From) > 1 || len(s.Query.Selects) > 1 || s.Query.Limit == nil || s.Query.Offset != nil ||
		len(s.Query.OrderBy) > 0 || !passesRowsOn(s) ||
		slices.ContainsFunc(s.Conditions(), func(e *sqltree.Expr) bool { return !isPlain(e) }) {
		return 0, false
	}
	count, err := strconv.Atoi(s.Query.Limit.Text)
	return count, err == nil && s.Query.Limit.Kind == sqltree.Number && count >= 0
}

// pusher writes conditions on one relation for its member.
type pusher struct {
	*joining
	ctx     context.Context
	store   duckdb.Store
	target  *sqltree.Relation
	home    Home
	dialect source.Dialect
}

// field is a column of the target: its joined type, its own declaration, and its name in the member's dialect.
type field struct {
	typeName, declared, sql string
}

func (p pusher) fieldOf(e *sqltree.Expr) (field, bool) {
	stored := e.Definition()
	if e.Kind != sqltree.Column || stored.Kind != sqltree.Column || stored.Relation != p.target ||
		p.target.Table.Column(stored.Text) == nil {
		return field{}, false
	}
	own := p.home.Table.Column(stored.Text)
	return field{p.target.Table.Column(stored.Text).Type, own.Type, p.dialect.QuoteName(own.Name)}, true
}

// condition writes one that holds wherever the given one does, or returns "".
func (p pusher) condition(e *sqltree.Expr) string {
	switch {
	case e.Is("IS") && e.Not && e.Args[1].Kind == sqltree.Constant && e.Args[1].Text == "NULL":
		if f, ok := p.fieldOf(e.Args[0]); ok {
			return f.sql + " IS NOT NULL"
		}
	case e.Not:
	case e.Is("AND"):
		return both(p.condition(e.Args[0]), p.condition(e.Args[1]))
	case e.Is("OR"):
		return anyOf(p.condition(e.Args[0]), p.condition(e.Args[1]))
	case e.Is("BETWEEN"):
		return both(p.comparison(e.Args[0], ">=", e.Args[1]), p.comparison(e.Args[0], "<=", e.Args[2]))
	case e.Is("IN") && e.Query == nil && len(e.Args) <= maxListed:
		var equalities []string
		for _, listed := range e.Args[1:] {
			equalities = append(equalities, p.comparison(e.Args[0], "=", listed))
		}
		return anyOf(equalities...)
	case e.Kind == sqltree.Operator && sqltree.Mirrored(e.Text) != "":
		return both(p.comparison(e.Args[0], e.Text, e.Args[1]),
			p.comparison(e.Args[1], sqltree.Mirrored(e.Text), e.Args[0]))
	}
	return ""
}

// maxListed keeps a list of alternatives within what SQLite lets an expression nest.
const maxListed = 500

func both(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return "(" + a + " AND " + b + ")"
}

func anyOf(conditions ...string) string {
	if len(conditions) == 0 || slices.Contains(conditions, "") {
		return ""
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

func (p pusher) comparison(subject *sqltree.Expr, operator string, bound *sqltree.Expr) string {
	f, ok := p.fieldOf(subject)
	switch number, err := strconv.ParseInt(bound.Text, 10, 64); {
	case !ok || f.typeName == date || f.typeName == timestamp || f.typeName == timestampTZ:
		return p.period(subject, operator, bound)
	case f.typeName == varchar && bound.Kind == sqltree.String:
		// A collation may find more texts equal, but may put them in another order. Engines differ on backslashes.
		if operator == "=" && textType.MatchString(f.declared) && !strings.ContainsAny(bound.Text, "\\\x00") &&
			(!p.dialect.Remote || !strings.ContainsFunc(bound.Text, func(r rune) bool { return r > 255 })) {
			return f.sql + " = " + sqltoken.Quote(bound.Text)
		}
	case f.typeName == varchar || f.typeName == boolean || strings.EqualFold(f.declared, "money"):
	case bound.Kind != sqltree.Number || err != nil:
	case f.typeName != double || -1<<24 < number && number < 1<<24:
		// Even the smallest type of real holds such a whole number exactly.
		return p.orMisfit(fmt.Sprintf("%s %s %d", f.sql, operator, number), "typeof(%s) IN ('text', 'blob')", f)
	}
	return ""
}

// orMisfit widens a condition for SQLite, to the values that are not of their column's type. Such a value then fails
// the query, instead of being left out in silence.
func (p pusher) orMisfit(condition, misfit string, f field) string {
	if p.dialect.Typed || condition == "" {
		return condition
	}
	return anyOf(condition, fmt.Sprintf(misfit, f.sql))
}
