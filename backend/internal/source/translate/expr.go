package translate

import (
	"slices"
	"strconv"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

func (s *scope) value(e *sqltree.Expr) value { return s.anyValue(e).usable() }

func (s *scope) values(list []*sqltree.Expr) (values []value) {
	for _, e := range list {
		values = append(values, s.value(e))
	}
	return values
}

// anyValue translates an expression, which may be an opaque column.
func (s *scope) anyValue(e *sqltree.Expr) value {
	if s.isConstant(e) {
		return s.constant(e)
	}
	if s.group != nil {
		if v, ok := s.ofGroup(e); ok {
			return v
		}
	}
	switch {
	case e.Kind == sqltree.Column || e.Kind == sqltree.String:
		return s.named(e)
	case e.Kind == sqltree.Cast:
		return cast(s.value(e.Args[0]), e.Type)
	case e.Kind == sqltree.Case:
		return s.caseOf(e)
	case e.Kind == sqltree.Subquery:
		return s.subquery(e)
	case e.Kind == sqltree.Operator:
		return s.operation(e)
	case e.Windowed:
		return s.window(e)
	case e.IsAggregate():
		declineIf(s.group == nil, "an aggregate of an outer query")
		return s.aggregate(e, s.eachRow(), s.group.fold)
	}
	declineIf(e.Kind != sqltree.Call || e.Filter != nil || len(e.Args) == 0, "this kind of expression")
	return s.call(e.Text, s.values(e.Args))
}

// steadyFunctions give the same result wherever they stand in a statement.
var steadyFunctions = []string{
	"DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH", "STRFTIME",
	"LOWER", "UPPER", "TRIM", "SUBSTR", "ROUND", "ABS",
	"COALESCE", "PRINTF",
}

func (s *scope) isConstant(e *sqltree.Expr) bool {
	return !e.Has(func(part *sqltree.Expr) bool {
		if part.Kind == sqltree.Constant && (part.Text == "TRUE" || part.Text == "FALSE") {
			_, isName := s.resolve(&sqltree.Expr{Text: part.Text})
			declineIf(isName, "a column called true or false")
		}
		return part.Kind == sqltree.Column || part.Kind == sqltree.Star || part.Kind == sqltree.Row ||
			part.Query != nil || part.IsDoubleQuoted() || part.Is("COLLATE") || part.Is("IN") && len(part.Args) == 1 ||
			part.Kind == sqltree.Call && !slices.Contains(steadyFunctions, part.Text)
	})
}

// constant leaves all but the plainest constants to SQLite, so they need no translation.
func (s *scope) constant(e *sqltree.Expr) value {
	switch whole, err := strconv.ParseInt(e.Text, 10, 64); {
	case e.Kind == sqltree.String:
		return constant(source.TextValue(e.Text))
	case e.Kind == sqltree.Number && err == nil:
		return constant(source.IntegerValue(whole))
	case e.Kind == sqltree.Constant && e.Text == "NULL":
		return constant(source.Value{})
	}
	v := s.constantOf(s.tree.Text(e.Span))
	if e.Kind == sqltree.Cast {
		v.affinity = affinityOf(e.Type)
	}
	return v
}

func (t *translator) constantOf(expression string) value {
	if _, known := t.constants[expression]; !known {
		found, err := t.evaluate(expression)
		declineIf(err != nil, "a constant that fails")
		t.constants[expression] = constant(found)
	}
	return t.constants[expression]
}

func (s *scope) operation(e *sqltree.Expr) value {
	switch {
	case len(e.Args) == 1 && e.Is("-"):
		return negative(s.value(e.Args[0]))
	case len(e.Args) == 1 && e.Is("+"):
		v := s.value(e.Args[0])
		v.affinity = noAffinity
		return v
	case e.Is("+", "-", "*", "/", "%"):
		return arithmetic(s.value(e.Args[0]), e.Text, s.value(e.Args[1]))
	case e.Is("||"):
		return onTexts("(%s || %s)", s.values(e.Args)...)
	case e.Not:
		return boolean(sql("NOT (%s)", s.condition(e)))
	}
	return boolean(s.condition(e))
}

// condition writes an operator that gives true or false, without its Not.
func (s *scope) condition(e *sqltree.Expr) string {
	switch {
	case e.Is("IS"):
		return s.is(e)
	case e.Is("IN"):
		return s.in(e)
	}
	switch operands := s.values(e.Args); {
	case e.IsComparison():
		return s.compare(operands[0], e.Text, operands[1])
	case e.Is("BETWEEN"):
		return sql("%s AND %s", s.compare(operands[0], ">=", operands[1]), s.compare(operands[0], "<=", operands[2]))
	case e.Is("AND", "OR"):
		return sql("%s %s %s", operands[0].asTruth(), e.Text, operands[1].asTruth())
	case e.Is("NOT"):
		return "NOT " + operands[0].asTruth()
	case e.Is("LIKE"):
		return like(operands)
	case e.Is("GLOB"):
		return glob(operands)
	}
	panic(declined("the operator " + e.Text))
}

func (s *scope) caseOf(e *sqltree.Expr) value {
	branches := s.values(e.Args)
	holds := value.asTruth
	if e.Text == "OF" {
		operand := branches[0]
		branches, holds = branches[1:], func(v value) string { return s.compare(operand, "=", v) }
	}
	var conditions []string
	var outcomes []value
	for ; len(branches) > 1; branches = branches[2:] {
		conditions, outcomes = append(conditions, holds(branches[0])), append(outcomes, branches[1])
	}
	return choose(conditions, append(outcomes, branches...))
}

func (s *scope) inner(q *sqltree.Query) rows {
	found := s.query(s.tree, q, s)
	s.subqueries = append(s.subqueries, found.sql)
	return found
}

// subquery fails the query if a lone value has several rows, where SQLite would take the first.
func (s *scope) subquery(e *sqltree.Expr) value {
	inner := s.inner(e.Query)
	if e.Text == "EXISTS" {
		return boolean(sql("EXISTS (%s)", inner.sql))
	}
	return inner.columns[0].comparable().through(func(lane string) string {
		return sql("(SELECT %s%s)", lane, s.from(inner))
	})
}

// call translates a scalar function. SQLite has already counted its arguments.
func (s *scope) call(name string, arguments []value) value {
	switch first := arguments[0]; name {
	case "COALESCE", "IFNULL":
		return firstPresent(arguments...)
	case "IIF", "IF":
		declineIf(len(arguments) > 3, "iif with several conditions")
		return choose([]string{first.asTruth()}, arguments[1:])
	case "NULLIF":
		same := s.compare(first.comparable().computed(), "=", arguments[1].comparable().computed())
		return first.computed().only(same + " IS NOT TRUE")
	case "MIN", "MAX":
		return s.extreme(arguments, name == "MAX")
	case "TYPEOF":
		return typeOf(first)
	case "ABS":
		return absolute(first)
	case "FLOOR", "CEIL", "CEILING":
		return wholePart(name, first)
	case "ROUND":
		places, ok := wholeConstant(append(arguments, constant(source.IntegerValue(0)))[1])
		declineIf(!ok, "rounding to places that vary")
		return round(first, max(places, 0))
	case "LOWER", "UPPER":
		return changeCase(first, name == "UPPER")
	case "TRIM", "LTRIM", "RTRIM":
		return trim(name, arguments)
	case "LENGTH":
		return countIn("length(%s)", first)
	case "INSTR":
		return countIn("strpos(%s, %s)", arguments...)
	case "REPLACE":
		declineIf(textConstant(arguments[1]) == "", "replacing nothing")
		return onTexts("replace(%s, %s, %s)", arguments...)
	case "SUBSTR", "SUBSTRING":
		return substring(arguments)
	case "PRINTF", "FORMAT":
		return printf(arguments)
	case "DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH", "STRFTIME":
		return dateFunction(name, arguments)
	}
	panic(declined("the function " + name))
}
