package sqltree

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

// SQLite's levels of precedence, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	equalLevel
	lessLevel
	bitLevel
	sumLevel
	productLevel
	concatLevel
	collateLevel
	signLevel
	castLevel
)

var levels = map[string]int{
	"OR": orLevel, "AND": andLevel,
	"=": equalLevel, "==": equalLevel, "<>": equalLevel, "!=": equalLevel, "IS": equalLevel, "IN": equalLevel,
	"NOT": equalLevel, "BETWEEN": equalLevel, "LIKE": equalLevel, "GLOB": equalLevel, "REGEXP": equalLevel,
	"MATCH": equalLevel, "ISNULL": equalLevel, "NOTNULL": equalLevel,
	"<": lessLevel, "<=": lessLevel, ">": lessLevel, ">=": lessLevel,
	"&": bitLevel, "|": bitLevel, "<<": bitLevel, ">>": bitLevel,
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
	"||": concatLevel, "->": concatLevel, "->>": concatLevel, "COLLATE": collateLevel,
}

func (p *parser) expr() *Expr { return p.above(0) }

// above reads an expression whose operators all bind tighter than the level.
func (p *parser) above(level int) *Expr {
	defer p.descend()()
	start := p.start()
	left := p.finish(p.operand(), start)
	for p.level() > level {
		left = p.finish(p.operation(left), start)
	}
	return left
}

// finish sets e's span, and enforces maxDepth. A long chain of operators makes a
// deep tree too, although it is parsed in a loop.
func (p *parser) finish(e *Expr, start int) *Expr {
	e.Span = p.from(start)
	for _, part := range e.Args {
		e.depth = max(e.depth, part.depth+1)
	}
	if e.depth > maxDepth {
		panic(syntaxError("the query is nested too deeply"))
	}
	return e
}

func (p *parser) operation(left *Expr) *Expr {
	if p.typed {
		if e := p.furtherOperation(left); e != nil {
			return e
		}
	}
	e := &Expr{Kind: Operator, Args: []*Expr{left}, Not: p.accept("NOT")}
	level, token := p.level(), p.next()
	e.Text = strings.ToUpper(token.Text)
	switch e.Text {
	case "ISNULL", "NOTNULL", "NULL":
		e.Not, e.Text = e.Text != "ISNULL", "IS"
		e.Args = append(e.Args, &Expr{Span: p.from(token.Offset), Kind: Constant, Text: "NULL"})
	case "IS":
		e.Not = p.accept("NOT") != p.accept("DISTINCT", "FROM")
		e.Args = append(e.Args, p.above(level))
	case "IN":
		switch {
		case p.atQuery(1):
			e.Query = p.subquery()
		case p.peek(0).Is("("):
			e.Args = append(e.Args, p.arguments()...)
		default:
			p.name()
		}
	case "BETWEEN":
		e.Args = append(e.Args, p.above(level))
		p.expect("AND")
		e.Args = append(e.Args, p.above(level))
	case "COLLATE":
		p.name()
	default:
		if level == 0 || e.Text == "NOT" {
			p.fail()
		}
		if e.Text == "SIMILAR" {
			p.expect("TO")
		}
		e.Text = strings.NewReplacer("==", "=", "!=", "<>").Replace(e.Text)
		if e.Args = append(e.Args, p.above(level)); p.accept("ESCAPE") {
			e.Args = append(e.Args, p.above(level))
		}
	}
	return e
}

func (p *parser) operand() *Expr {
	if p.typed {
		if e := p.furtherOperand(); e != nil {
			return e
		}
	}
	token := p.peek(0)
	switch {
	case token.Is("(") && p.atQuery(1):
		return &Expr{Kind: Subquery, Query: p.subquery()}
	case token.Is("("):
		parts := p.arguments()
		if len(parts) == 1 {
			return parts[0]
		}
		return &Expr{Kind: Row, Args: parts}
	case p.accept("EXISTS"):
		return &Expr{Kind: Subquery, Text: "EXISTS", Query: p.subquery()}
	case p.accept("NOT"):
		return negated(p.above(notLevel))
	case token.Is("-", "+", "~"):
		p.next()
		operand := p.above(signLevel)
		if token.Is("-") && operand.Kind == Number && !strings.HasPrefix(operand.Text, "-") {
			return &Expr{Kind: Number, Text: "-" + operand.Text}
		}
		return &Expr{Kind: Operator, Text: token.Text, Args: []*Expr{operand}}
	case p.accept("*"):
		return &Expr{Kind: Star}
	case p.accept("CASE"):
		return p.caseBranches()
	case p.accept("CAST", "("):
		return p.cast()
	case token.Is("NULL", "TRUE", "FALSE", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP"):
		return &Expr{Kind: Constant, Text: strings.ToUpper(p.next().Text)}
	case token.Is("x") && isString(p.peek(1)) && p.peek(1).Offset == token.Offset+1:
		p.at += 2
		return &Expr{Kind: Constant, Text: "BLOB"}
	case isString(token) && !p.peek(1).Is("."):
		return &Expr{Kind: String, Text: p.next().Unquoted()}
	case token.Kind == sqltoken.Literal && strings.ContainsAny(token.Text[:1], "eE$"):
		p.next()
		return &Expr{Kind: Constant, Text: "ESCAPED"}
	case token.Kind == sqltoken.Literal && !isString(token):
		return &Expr{Kind: Number, Text: p.next().Text}
	case isName(token) && p.peek(1).Is("("):
		return p.call()
	}
	return p.column()
}

// negated gives NOT x IN (…) the shape of x NOT IN (…).
func negated(operand *Expr) *Expr {
	if operand.Is("IN", "LIKE", "BETWEEN", "IS") {
		operand.Not = !operand.Not
		return operand
	}
	return &Expr{Kind: Operator, Text: "NOT", Args: []*Expr{operand}}
}

func (p *parser) column() *Expr {
	e := &Expr{Kind: Column, doubleQuoted: !p.typed && p.peek(0).Kind == sqltoken.DoubleQuoted}
	for e.Text = p.name(); p.accept("."); {
		if p.accept("*") {
			return &Expr{Kind: Star, Qualifier: e.Text}
		}
		e.Qualifier, e.doubleQuoted = e.Text, false
		e.Text = p.name()
	}
	return e
}

// arguments reads a list in parentheses, which may be empty.
func (p *parser) arguments() []*Expr {
	if p.expect("("); p.accept(")") {
		return nil
	}
	list := commaList(p, p.expr)
	p.expect(")")
	return list
}

func (p *parser) call() *Expr {
	e := &Expr{Kind: Call, Text: strings.ToUpper(p.name())}
	p.expect("(")
	if e.Distinct = !p.accept("ALL") && p.accept("DISTINCT"); !p.peek(0).Is(")") {
		e.Args = commaList(p, p.expr)
	}
	e.Others = orderedBy(p.orderBy())
	e.Args = append(e.Args, p.wordedArguments()...)
	p.expect(")")
	if p.accept("WITHIN", "GROUP", "(") {
		e.Args = append(orderedBy(p.orderBy()), e.Args...)
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		e.Filter = p.expr()
		p.expect(")")
	}
	if p.peek(0).Is("OVER") && (p.peek(1).Is("(") || isName(p.peek(1))) {
		p.next()
		if e.Windowed = true; p.peek(0).Is("(") {
			window, isWhole := p.window()
			if e.Others = slices.Concat(e.Others, window.PartitionBy, orderedBy(window.OrderBy)); isWhole {
				e.Window = window
			}
		} else {
			p.name()
		}
	}
	return e
}

func orderedBy(orders []Order) []*Expr {
	var terms []*Expr
	for _, order := range orders {
		terms = append(terms, order.Expr)
	}
	return terms
}

// window reads a window's definition. That is not whole if it builds on a named window.
func (p *parser) window() (window *Window, isWhole bool) {
	p.expect("(")
	if isWhole = !isName(p.peek(0)) || p.peek(0).Is("PARTITION", "ROWS", "RANGE", "GROUPS"); !isWhole {
		p.next()
	}
	window = &Window{}
	if p.accept("PARTITION", "BY") {
		window.PartitionBy = commaList(p, p.expr)
	}
	window.OrderBy = p.orderBy()
	window.Frame = p.textToClosing(p.start())
	return window, isWhole
}

// textToClosing reads through the next unmatched parenthesis, and returns the text from start up to it.
func (p *parser) textToClosing(start int) string {
	p.skipThroughClosing()
	return strings.TrimSpace(p.tree.SQL[start:p.tokens[p.at-1].Offset])
}

func (p *parser) skipThroughClosing() {
	for open := 1; open > 0; {
		if token := p.next(); token.Is("(") {
			open++
		} else if token.Is(")") {
			open--
		}
	}
}

func (p *parser) cast() *Expr {
	operand := p.expr()
	p.expect("AS")
	start := p.start()
	name := strings.ToUpper(p.name())
	written := p.textToClosing(start)
	if p.typed {
		return castOf(operand, name)
	}
	return &Expr{Kind: Cast, Text: name, Type: written, Args: []*Expr{operand}}
}

func (p *parser) caseBranches() *Expr {
	e := &Expr{Kind: Case}
	if !p.peek(0).Is("WHEN") {
		e.Text, e.Args = "OF", []*Expr{p.expr()}
	}
	for p.expect("WHEN"); ; {
		e.Args = append(e.Args, p.expr())
		p.expect("THEN")
		if e.Args = append(e.Args, p.expr()); !p.accept("WHEN") {
			break
		}
	}
	if p.accept("ELSE") {
		e.Args = append(e.Args, p.expr())
	}
	p.expect("END")
	return e
}
