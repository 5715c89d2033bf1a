package sqltree

import (
	"iter"
	"slices"
)

// Kind is the form of an expression.
type Kind uint8

// The kinds of expression, and what Text and Args hold for each.
const (
	// Column is a reference to a column. Text is its name.
	Column Kind = iota
	// Star is * or Qualifier.*.
	Star
	// String is a string literal. Text is its value.
	String
	// Number is a numeric literal. Text is its digits, with any minus sign.
	Number
	// Constant is NULL, TRUE, FALSE, CURRENT_DATE or the like. Text is that word, or BLOB for a blob literal.
	Constant
	// Call is a call of a function. Text is the function's name in capitals.
	Call
	// Operator has one or more operands in Args. Text is in capitals, with = for == and <> for !=.
	Operator
	// Cast converts its one argument. Text is the type in capitals.
	Cast
	// Case has in Args its operand (only if Text is "OF"), each WHEN followed by its THEN, and then any ELSE.
	Case
	// Subquery is a query in parentheses. Text is EXISTS or empty.
	Subquery
	// Row is a list in parentheses, such as (a, b).
	Row
)

// Expr is an expression. Its span includes any parentheses around it.
type Expr struct {
	Span
	Kind      Kind
	Text      string
	Qualifier string
	Args      []*Expr
	// Query is set for a Subquery, and for IN with a subquery.
	Query *Query
	// Not is set for NOT IN, NOT LIKE, NOT BETWEEN and IS NOT.
	Not      bool
	Distinct bool
	Windowed bool
	// Filter is a call's FILTER condition. Others holds the terms of its window and ordering.
	Filter *Expr
	Others []*Expr
	// Window is set for a Windowed call, unless it builds on a named window.
	Window *Window
	// Type is the whole name of a Cast's type, as it was written.
	Type string

	// Relation is the relation that a Column comes from. Item is set instead if the expression names an
	// entry of the select list. If neither is set, the column is unknown or Ambiguous.
	Relation  *Relation
	Item      *Item
	Ambiguous bool

	doubleQuoted bool
	depth        int
}

// Window is what follows OVER. Frame is the text from ROWS, RANGE or GROUPS on, and is empty for the default frame.
type Window struct {
	PartitionBy []*Expr
	OrderBy     []Order
	Frame       string
}

// IsDoubleQuoted reports whether e is a lone word in double quotes, which SQLite reads as a name if it can.
func (e *Expr) IsDoubleQuoted() bool { return e.doubleQuoted }

// Is reports whether e is one of the named operators or calls. It is false for a nil e.
func (e *Expr) Is(names ...string) bool {
	return e != nil && (e.Kind == Operator || e.Kind == Call) && slices.Contains(names, e.Text)
}

// IsLiteral reports whether e is a string or a number.
func (e *Expr) IsLiteral() bool { return e.Kind == String || e.Kind == Number }

// IsComparison reports whether e compares two values.
func (e *Expr) IsComparison() bool { return e.Is("=", "<>", "<", "<=", ">", ">=") }

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// Mirrored returns what =, <, <=, > or >= becomes when its sides are swapped. It is empty for any other operator.
func Mirrored(operator string) string { return mirrored[operator] }

// IsAggregate reports whether e is a call that folds a group's rows into one.
func (e *Expr) IsAggregate() bool {
	if e.Kind != Call || e.Windowed {
		return false
	}
	return e.Is("MIN", "MAX") && len(e.Args) == 1 || e.Is(
		"COUNT", "SUM", "TOTAL", "AVG", "GROUP_CONCAT", "STRING_AGG", "JSON_GROUP_ARRAY", "JSON_GROUP_OBJECT",
		"MEDIAN", "PERCENTILE", "PERCENTILE_CONT", "PERCENTILE_DISC",
		"STDDEV", "STDDEV_SAMP", "STDDEV_POP", "VARIANCE", "VAR_SAMP", "VAR_POP",
		"ARRAY_AGG", "LIST", "LISTAGG", "JSON_AGG", "JSONB_AGG", "JSON_ARRAYAGG", "BOOL_AND", "BOOL_OR",
		"ANY_VALUE", "ARBITRARY", "MODE", "CORR", "COUNT_IF", "MAX_BY", "MIN_BY", "ARG_MAX", "ARG_MIN",
		"QUANTILE_CONT", "QUANTILE_DISC", "APPROX_PERCENTILE", "APPROX_DISTINCT")
}

// HasAggregate reports whether e or a part of it is an aggregate.
func (e *Expr) HasAggregate() bool { return e.Has((*Expr).IsAggregate) }

// Has reports whether e or a part of it, outside subqueries, passes the test.
func (e *Expr) Has(test func(*Expr) bool) bool {
	for part := range e.All() {
		if test(part) {
			return true
		}
	}
	return false
}

// All yields e and its parts, parents first, without entering subqueries. It yields nothing for a nil e.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	if e == nil {
		return true
	}
	if !yield(e) {
		return false
	}
	for _, parts := range [][]*Expr{e.Args, e.Others} {
		for _, part := range parts {
			if !part.walk(yield) {
				return false
			}
		}
	}
	return e.Filter.walk(yield)
}

// Columns lists the columns in e, outside subqueries.
func (e *Expr) Columns() []*Expr {
	return slices.DeleteFunc(slices.Collect(e.All()), func(part *Expr) bool { return part.Kind != Column })
}

// Conjuncts splits a condition at its ANDs. It returns nil for a nil e.
func (e *Expr) Conjuncts() []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Is("AND"):
		return append(e.Args[0].Conjuncts(), e.Args[1].Conjuncts()...)
	}
	return []*Expr{e}
}

// Meaning looks through an alias, or a position in GROUP BY or ORDER BY, to the expression that it names.
func (e *Expr) Meaning() *Expr {
	if e.Item != nil {
		return e.Item.Expr
	}
	return e
}

// Outcomes lists the values that a CASE can give.
func (e *Expr) Outcomes() []*Expr {
	branches := e.Args
	if e.Text == "OF" {
		branches = branches[1:]
	}
	var outcomes []*Expr
	for i, branch := range branches {
		if i%2 == 1 || i == len(branches)-1 {
			outcomes = append(outcomes, branch)
		}
	}
	return outcomes
}

// Same reports whether two expressions mean the same, however they are spelled.
func Same(a, b *Expr) bool {
	a, b = a.Meaning(), b.Meaning()
	if a.Kind == Column && b.Kind == Column {
		return a.Relation == b.Relation && sameName(a.Text, b.Text)
	}
	return a.Kind == b.Kind && a.Text == b.Text && a.Not == b.Not && a.Distinct == b.Distinct && a.Query == b.Query &&
		a.Filter == b.Filter && !a.Windowed && !b.Windowed && slices.EqualFunc(a.Args, b.Args, Same)
}

// Ordering returns the ORDER BY that sorts this select alone.
func (s *Select) Ordering() []Order {
	if len(s.Query.Selects) > 1 {
		return nil
	}
	return s.Query.OrderBy
}

// All yields every expression of the select and its ordering, without entering subqueries.
func (s *Select) All() iter.Seq[*Expr] {
	var roots []*Expr
	for _, item := range s.Items {
		roots = append(roots, item.Expr)
	}
	for _, relation := range s.From {
		roots = append(append(roots, relation.Arguments...), relation.On)
	}
	roots = append(append(append(roots, s.Where), s.GroupBy...), s.Having)
	roots = append(roots, s.others...)
	for _, order := range s.Ordering() {
		roots = append(roots, order.Expr)
	}
	return (&Expr{Kind: Row, Args: roots}).All()
}

// Aggregates lists the select's aggregate calls.
func (s *Select) Aggregates() []*Expr {
	return slices.DeleteFunc(slices.Collect(s.All()), func(e *Expr) bool { return !e.IsAggregate() })
}

// Folds reports whether the select may merge several input rows into one, by DISTINCT, GROUP BY or an aggregate.
func (s *Select) Folds() bool { return s.Distinct || len(s.GroupBy) > 0 || len(s.Aggregates()) > 0 }

// HasWindow reports whether the select calls a window function.
func (s *Select) HasWindow() bool {
	for e := range s.All() {
		if e.Windowed {
			return true
		}
	}
	return false
}

// Conditions lists the conjuncts of every ON and of WHERE.
func (s *Select) Conditions() []*Expr {
	var conditions []*Expr
	for _, relation := range s.From {
		conditions = append(conditions, relation.On.Conjuncts()...)
	}
	return append(conditions, s.Where.Conjuncts()...)
}
