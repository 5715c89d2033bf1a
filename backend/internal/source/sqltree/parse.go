package sqltree

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// These limits keep hostile input from overflowing the stack or taking too long.
const (
	maxTokens = 20_000
	maxDepth  = 300
)

// Parse reads one SELECT, WITH or VALUES statement and binds its names to the
// catalogue. Names that it does not find there are left unbound.
func Parse(sql string, catalog *source.Catalog, dialect source.Dialect) (tree *Tree, err error) {
	p := &parser{tree: &Tree{SQL: sql, Dialect: dialect}, typed: dialect.Typed}
	for token := range dialect.Syntax.All(sql) {
		if p.tokens = append(p.tokens, token); len(p.tokens) > maxTokens {
			return nil, errors.New("the query is too long")
		}
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			tree, err = nil, errors.New(string(cause))
		default:
			panic(cause)
		}
	}()
	p.tree.Root = p.query()
	for p.accept(";") {
	}
	if p.at < len(p.tokens) {
		p.fail()
	}
	binder{catalog}.query(p.tree.Root, nil, nil)
	return p.tree, nil
}

// syntaxError is the value with which the parser panics. Parse recovers it and returns an error.
type syntaxError string

type parser struct {
	tree   *Tree
	tokens []sqltoken.Token
	at     int
	depth  int
	// typed allows the forms of SQL that only engines other than SQLite have.
	typed bool
}

func (p *parser) fail() {
	panic(syntaxError(fmt.Sprintf("unexpected %q at byte %d", p.peek(0).Text, p.start())))
}

func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > maxDepth {
		panic(syntaxError("the query is nested too deeply"))
	}
	return func() { p.depth-- }
}

// peek returns an empty token beyond the end.
func (p *parser) peek(ahead int) sqltoken.Token {
	if p.at+ahead >= len(p.tokens) {
		return sqltoken.Token{Offset: len(p.tree.SQL)}
	}
	return p.tokens[p.at+ahead]
}

func (p *parser) next() sqltoken.Token {
	if p.at == len(p.tokens) {
		p.fail()
	}
	p.at++
	return p.tokens[p.at-1]
}

// accept takes the given run of keywords or symbols, if all of it comes next.
func (p *parser) accept(texts ...string) bool {
	for i, text := range texts {
		if !p.peek(i).Is(text) {
			return false
		}
	}
	p.at += len(texts)
	return true
}

func (p *parser) expect(texts ...string) {
	if !p.accept(texts...) {
		p.fail()
	}
}

func (p *parser) start() int { return p.peek(0).Offset }

// from is the span between start and the end of the last token taken.
func (p *parser) from(start int) Span {
	last := p.tokens[p.at-1]
	return Span{start, last.Offset + len(last.Text)}
}

func commaList[T any](p *parser, element func() T) []T {
	list := []T{element()}
	for p.accept(",") {
		list = append(list, element())
	}
	return list
}

func isReserved(token sqltoken.Token) bool {
	return token.Is("ALL", "AND", "AS", "BETWEEN", "CASE", "COLLATE", "DISTINCT", "ELSE", "ESCAPE", "EXCEPT",
		"EXISTS", "FROM", "GROUP", "HAVING", "IN", "INTERSECT", "IS", "ISNULL", "JOIN", "LIMIT", "NOT", "NOTNULL",
		"NULL", "ON", "OR", "ORDER", "SELECT", "THEN", "UNION", "USING", "VALUES", "WHEN", "WHERE")
}

func isString(token sqltoken.Token) bool { return strings.HasPrefix(token.Text, "'") }

func isName(token sqltoken.Token) bool {
	return token.Kind == sqltoken.DoubleQuoted || token.Kind == sqltoken.QuotedName ||
		token.Kind == sqltoken.Word && !isReserved(token)
}

func (p *parser) name() string {
	if token := p.peek(0); !isName(token) && !isString(token) {
		p.fail()
	}
	return p.next().Unquoted()
}

// asUnderstood returns the name just read as the engine understands it, so that it means the
// same when quoted. For example, PostgreSQL takes a bare T1 for "t1".
func (p *parser) asUnderstood() string {
	token := p.tokens[p.at-1]
	if token.Kind == sqltoken.Word && p.tree.Dialect.Syntax == sqltoken.Postgres {
		return strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII {
				return r
			}
			return unicode.ToLower(r)
		}, token.Text)
	}
	return token.Unquoted()
}

func (p *parser) names() []string {
	p.expect("(")
	names := commaList(p, p.name)
	p.expect(")")
	return names
}

func (p *parser) alias() string {
	token := p.peek(0)
	beginsClause := token.Is("LEFT", "RIGHT", "FULL", "INNER", "CROSS", "NATURAL", "INDEXED") ||
		token.Is("WINDOW") && p.peek(2).Is("AS") ||
		p.typed && token.Is("OFFSET", "FETCH", "QUALIFY", "WITH")
	if p.accept("AS") || isName(token) && !beginsClause || isString(token) {
		return p.name()
	}
	return ""
}

func (p *parser) atQuery(ahead int) bool { return p.peek(ahead).Is("SELECT", "WITH", "VALUES") }

func (p *parser) query() *Query {
	defer p.descend()()
	q, start := &Query{}, p.start()
	if p.accept("WITH") {
		recursive := p.accept("RECURSIVE")
		q.With = commaList(p, func() *CTE { return p.cte(recursive) })
	}
	q.Selects = []*Select{p.selectCore(q)}
	for p.peek(0).Is("UNION", "INTERSECT", "EXCEPT") {
		operator := strings.ToUpper(p.next().Text)
		if !p.accept("DISTINCT") && p.accept("ALL") {
			operator += " ALL"
		}
		q.Operators, q.Selects = append(q.Operators, operator), append(q.Selects, p.selectCore(q))
	}
	q.OrderBy = p.orderBy()
	limit := p.start()
	if p.typed {
		p.standardLimit(q)
	}
	if p.accept("LIMIT") {
		if q.Limit = p.expr(); p.accept("OFFSET") {
			q.Offset = p.expr()
		} else if p.accept(",") {
			q.Offset, q.Limit = q.Limit, p.expr()
		}
	}
	if p.start() > limit {
		q.LimitSpan = p.from(limit)
	}
	q.Span = p.from(start)
	return q
}

func (p *parser) subquery() *Query {
	p.expect("(")
	q := p.query()
	p.expect(")")
	return q
}

func (p *parser) cte(recursive bool) *CTE {
	start := p.start()
	cte := &CTE{Name: p.name(), Recursive: recursive}
	if p.peek(0).Is("(") {
		cte.Columns = p.names()
	}
	p.expect("AS")
	_ = p.accept("NOT", "MATERIALIZED") || p.accept("MATERIALIZED")
	cte.Query = p.subquery()
	cte.Span = p.from(start)
	return cte
}

func (p *parser) orderBy() []Order {
	if !p.accept("ORDER", "BY") {
		return nil
	}
	return commaList(p, func() Order {
		order := Order{Expr: p.expr()}
		order.Descending = !p.accept("ASC") && p.accept("DESC")
		order.NullsFirst, order.NullsLast = p.accept("NULLS", "FIRST"), p.accept("NULLS", "LAST")
		order.Span = p.from(order.Expr.Start)
		return order
	})
}

func (p *parser) selectCore(q *Query) *Select {
	s, start := &Select{Query: q}, p.start()
	p.tree.Selects = append(p.tree.Selects, s)
	if s.Values = p.accept("VALUES"); s.Values {
		for _, value := range commaList(p, p.arguments)[0] {
			s.Items = append(s.Items, &Item{Span: value.Span, Expr: value})
		}
		s.Span = p.from(start)
		return s
	}
	p.expect("SELECT")
	s.Distinct = !p.accept("ALL") && p.accept("DISTINCT")
	if s.Distinct && p.accept("ON") {
		s.others = p.arguments()
	}
	s.Items = commaList(p, p.item)
	if p.accept("FROM") {
		from := p.start()
		s.From = p.relations(s)
		s.FromSpan = p.from(from)
	}
	if p.accept("WHERE") {
		s.Where = p.expr()
	}
	if p.typed && p.accept("GROUP", "BY", "ALL") {
		s.GroupBy = groupByAll(s)
	} else if p.accept("GROUP", "BY") {
		s.GroupBy = commaList(p, p.expr)
		p.accept("WITH", "ROLLUP")
	}
	if p.accept("HAVING") {
		s.Having = p.expr()
	}
	if p.accept("WINDOW") {
		commaList(p, func() bool { p.name(); p.expect("AS"); p.window(); return true })
	}
	if p.typed && p.accept("QUALIFY") {
		s.others = append(s.others, p.expr())
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) item() *Item {
	item := &Item{Expr: p.expr()}
	item.Alias = p.alias()
	item.Span = p.from(item.Expr.Start)
	return item
}

// relations reads a chain of joins. A chain in parentheses is flattened into the one around it.
func (p *parser) relations(s *Select) []*Relation {
	defer p.descend()()
	var chain []*Relation
	for {
		start := p.start()
		join, natural, joined := Inner, false, len(chain) == 0
		if !joined {
			if join, natural, joined = p.joinOperator(); !joined {
				return chain
			}
		}
		var group []*Relation
		if p.peek(0).Is("(") && !p.atQuery(1) {
			p.next()
			group, s.Bracketed = p.relations(s), true
			p.expect(")")
		} else {
			group = []*Relation{p.relation(s)}
		}
		first := group[0]
		first.Join, first.Natural = join, natural
		if p.accept("ON") {
			first.On = p.expr()
		} else if p.accept("USING") {
			first.Using = p.names()
		}
		first.Clause = p.from(start)
		chain = append(chain, group...)
	}
}

func (p *parser) joinOperator() (join JoinKind, natural, found bool) {
	if p.accept(",") {
		return Inner, false, true
	}
	before := p.at
	natural = p.accept("NATURAL")
	for word, kind := range map[string]JoinKind{"LEFT": Left, "RIGHT": Right, "FULL": Full} {
		if p.peek(0).Is(word) {
			join = kind
		}
	}
	for p.peek(0).Is("LEFT", "RIGHT", "FULL", "OUTER", "INNER", "CROSS") {
		p.next()
	}
	if found = p.accept("JOIN"); !found && p.at > before {
		p.fail()
	}
	return join, natural, found
}

func (p *parser) relation(s *Select) *Relation {
	r, start := &Relation{Select: s}, p.start()
	if r.Lateral = p.typed && p.accept("LATERAL"); p.peek(0).Is("(") {
		r.Query = p.subquery()
	} else {
		for r.Name = p.name(); p.accept("."); {
			r.Catalog, r.Schema, r.Name = r.Schema, r.Name, p.name()
		}
		if p.peek(0).Is("(") {
			r.Arguments = append([]*Expr{}, p.arguments()...)
		}
	}
	if r.NameSpan = p.from(start); r.Query == nil && r.Arguments == nil {
		r.label = p.asUnderstood()
	}
	p.accept("WITH", "ORDINALITY")
	if r.Alias = p.alias(); r.Alias != "" {
		if r.label = p.asUnderstood(); p.typed && p.peek(0).Is("(") {
			r.Renamed = p.names()
		}
	}
	if p.accept("INDEXED", "BY") {
		p.name()
	}
	p.accept("NOT", "INDEXED")
	r.Span = p.from(start)
	return r
}
