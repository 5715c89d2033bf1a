package sqltree

import (
	"strings"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

// This file parses the forms of SQL that only engines other than SQLite have. Each is given the shape of
// SQLite's nearest form, so that code which reads a tree needs to know only one shape.

var furtherLevels = map[string]int{
	"XOR": orLevel, "ILIKE": equalLevel, "RLIKE": equalLevel, "SIMILAR": equalLevel, "<=>": equalLevel,
	"~": bitLevel, "~*": bitLevel, "!~": bitLevel, "!~*": bitLevel, "@>": bitLevel, "<@": bitLevel,
	"&&": bitLevel, "?": bitLevel,
	"#>": concatLevel, "#>>": concatLevel, "DIV": productLevel, "MOD": productLevel, "^": concatLevel,
	"::": castLevel, "[": castLevel,
}

// level is the precedence of the operator that comes next, or zero.
func (p *parser) level() int {
	text := strings.ToUpper(p.peek(0).Text)
	switch {
	case !p.typed:
		return levels[text]
	case text == "AT" && p.peek(1).Is("TIME"):
		return collateLevel
	}
	return max(levels[text], furtherLevels[text])
}

// furtherOperation reads an operation on left in one of this file's forms. It returns nil if none comes next.
func (p *parser) furtherOperation(left *Expr) *Expr {
	switch {
	case p.accept("::"):
		return castOf(left, p.typeName())
	case p.accept("["):
		return &Expr{Kind: Operator, Text: "[", Args: append([]*Expr{left}, p.elements()...)}
	case p.accept("AT", "TIME", "ZONE"):
		return &Expr{Kind: Operator, Text: "AT TIME ZONE", Args: []*Expr{left, p.above(collateLevel)}}
	case p.accept("/", "/"):
		return &Expr{Kind: Operator, Text: "DIV", Args: []*Expr{left, p.above(productLevel)}}
	}
	return nil
}

// furtherOperand reads an operand in one of this file's forms. It returns nil if none comes next.
func (p *parser) furtherOperand() *Expr {
	switch token := p.peek(0); {
	case token.Is("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ", "DECIMAL", "DOUBLE", "JSON", "UUID") &&
		isString(p.peek(1)):
		p.next()
		return &Expr{Kind: String, Text: p.next().Unquoted()}
	case token.Is("INTERVAL") && (p.peek(1).Kind == sqltoken.Literal || p.peek(1).Is("(", "-")):
		p.next()
		e := &Expr{Kind: Call, Text: "INTERVAL", Args: []*Expr{p.above(signLevel)}}
		for isUnit(p.peek(0)) || p.peek(0).Is("TO") {
			p.next()
		}
		return e
	case p.accept("ARRAY", "["), p.accept("["):
		return &Expr{Kind: Call, Text: "ARRAY", Args: p.elements()}
	case token.Is("ANY", "ALL", "SOME", "ARRAY") && p.peek(1).Is("("):
		p.next()
		return &Expr{Kind: Call, Text: strings.ToUpper(token.Text), Args: []*Expr{p.above(castLevel)}}
	case p.accept("EXTRACT", "("):
		e := &Expr{Kind: Call, Text: strings.ToUpper(p.name())}
		p.expect("FROM")
		e.Args = []*Expr{p.expr()}
		p.expect(")")
		return e
	case p.accept("POSITION", "("):
		e := &Expr{Kind: Call, Text: "POSITION", Args: []*Expr{p.above(equalLevel)}}
		p.expect("IN")
		e.Args = append(e.Args, p.expr())
		p.expect(")")
		return e
	case p.accept("TRY_CAST", "("):
		return p.cast()
	case isUnit(token) && p.peek(1).Is(",") && p.at >= 2 && p.tokens[p.at-2].Is("TIMESTAMPDIFF", "TIMESTAMPADD"):
		return &Expr{Kind: Constant, Text: strings.ToUpper(p.next().Text)}
	}
	return nil
}

func isUnit(token sqltoken.Token) bool {
	token.Text = strings.TrimRight(token.Text, "sS")
	return token.Is("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND")
}

// elements reads the list between square brackets. The opening bracket has already been read.
func (p *parser) elements() (list []*Expr) {
	for !p.accept("]") {
		if !p.accept(",") && !p.accept(":") {
			list = append(list, p.expr())
		}
	}
	return list
}

// typeName reads a type, and returns its first word.
func (p *parser) typeName() string {
	name := strings.ToUpper(p.name())
	_ = p.accept("PRECISION") || p.accept("VARYING")
	if p.accept("(") {
		p.skipThroughClosing()
	}
	_ = p.accept("WITH", "TIME", "ZONE") || p.accept("WITHOUT", "TIME", "ZONE")
	for p.accept("[", "]") {
	}
	return name
}

// castOf builds a cast. A string cast to a date becomes a plain string, which is how SQLite writes a date.
func castOf(operand *Expr, name string) *Expr {
	if operand.Kind == String && (strings.HasPrefix(name, "DATE") || strings.HasPrefix(name, "TIMESTAMP")) {
		return &Expr{Kind: String, Text: operand.Text}
	}
	return &Expr{Kind: Cast, Text: name, Args: []*Expr{operand}}
}

// wordedArguments reads arguments that are separated by words, as in SUBSTRING(a FROM 1 FOR 4).
func (p *parser) wordedArguments() (list []*Expr) {
	for p.typed && (p.accept("FROM") || p.accept("FOR") || p.accept("SEPARATOR")) {
		list = append(list, p.expr())
	}
	return list
}

// standardLimit reads OFFSET before LIMIT, and FETCH FIRST.
func (p *parser) standardLimit(q *Query) {
	if p.accept("OFFSET") {
		q.Offset = p.expr()
		_ = p.accept("ROWS") || p.accept("ROW")
	}
	if p.accept("FETCH", "FIRST") || p.accept("FETCH", "NEXT") {
		if q.Limit = (&Expr{Kind: Number, Text: "1"}); !p.peek(0).Is("ROW", "ROWS") {
			q.Limit = p.expr()
		}
		_ = p.accept("ROWS") || p.accept("ROW")
		if p.accept("WITH", "TIES") {
			q.Limit = nil
		} else {
			p.expect("ONLY")
		}
	}
}

// groupByAll lists the items that GROUP BY ALL stands for.
func groupByAll(s *Select) (terms []*Expr) {
	for _, item := range s.Items {
		if !item.Expr.HasAggregate() && len(item.Expr.Columns()) > 0 {
			terms = append(terms, &Expr{Span: item.Expr.Span, Kind: Constant, Item: item})
		}
	}
	return terms
}
