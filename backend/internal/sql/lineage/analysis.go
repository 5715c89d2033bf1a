package lineage

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// analysis remembers each expression that it has described. A chain of CTEs that each use a column twice
// would otherwise take exponential time.
type analysis map[*sqltree.Expr]Column

func (a analysis) output(o output) Column {
	column := a.item(o.s, o.expr)
	for _, r := range o.via {
		column.Adds = column.Adds && keepsEachRowOnce(r)
	}
	return column
}

// item describes an entry of a select list.
func (a analysis) item(s *sqltree.Select, e *sqltree.Expr) Column {
	column := a.value(e)
	isKey := slices.ContainsFunc(s.GroupBy, func(key *sqltree.Expr) bool { return sqltree.Same(e, key) })
	if !isKey || column.Role == Period {
		return column
	}
	column.Role, column.Adds = Key, false
	for part := range e.Definition().All() {
		if date := part.DatePart(); date.Months > 0 || date.HasYear || part.Is("DATE") {
			column.Role, column.Months = Period, date.Months
			if makesQuarters(e.Definition()) {
				column.Months = 3
			}
			break
		}
	}
	return column
}

// makesQuarters reports whether a period is made by dividing a month's number by three, or by naming its quarter.
func makesQuarters(e *sqltree.Expr) bool {
	return e.Has(func(part *sqltree.Expr) bool {
		return part.Is("/") && strings.TrimSuffix(part.Args[1].Text, ".0") == "3" ||
			part.Kind == sqltree.String && strings.HasSuffix(part.Text, "Q1")
	})
}

// keepsEachRowOnce reports whether the joins around a subquery are sure not to repeat its rows.
func keepsEachRowOnce(r *sqltree.Relation) bool { return r.Select.Pins(r) || isBesideItsKeys(r) }

// isBesideItsKeys reports whether a select reads a UNION of keys, and joins to it only subqueries that are grouped by
// just as many, each on all of them.
func isBesideItsKeys(r *sqltree.Relation) bool {
	keys := r.Select.From[0]
	if keys == r || keys.Query == nil || len(keys.Query.Operators) == 0 ||
		slices.ContainsFunc(keys.Query.Operators, func(operator string) bool { return operator != "UNION" }) {
		return false
	}
	width := len(keys.Query.Selects[0].Items)
	return !slices.ContainsFunc(r.Select.From[1:], func(other *sqltree.Relation) bool {
		return other.Query == nil || len(other.Query.Selects) > 1 || len(other.Query.Selects[0].GroupBy) != width ||
			len(other.On.Conjuncts()) != width
	})
}

func (a analysis) value(e *sqltree.Expr) Column {
	e = e.Meaning()
	column, known := a[e]
	if !known {
		column = a.describe(e)
		a[e] = column
	}
	return column
}

func (a analysis) describe(e *sqltree.Expr) Column {
	switch {
	case e.Kind == sqltree.Column:
		return a.reference(e)
	case e.Kind == sqltree.Subquery && e.Text == "":
		s := e.Query.Selects[0]
		column := a.item(s, s.Items[0].Expr)
		column.Adds = false
		return column
	case e.IsAggregate(), e.Windowed:
		return a.aggregate(e)
	case e.Kind == sqltree.Case, e.Is("IIF", "IF") && len(e.Args) > 1:
		return a.choice(e)
	case e.Is("+", "-") && len(e.Args) == 2:
		return a.sum(e)
	case e.Is("*", "/") && len(e.Args) == 2:
		return a.product(e)
	case e.Is("ROUND") && len(e.Args) > 0:
		column, digits := a.value(e.Args[0]), 0.0
		if len(e.Args) > 1 {
			digits, _ = constant(e.Args[1])
		}
		column.Step = math.Pow(10, -digits)
		return column
	case e.Kind == sqltree.Cast, e.Is("COALESCE", "IFNULL", "NULLIF", "+", "-") && len(e.Args) > 0:
		return a.value(e.Args[0])
	case isTest(e):
		return Column{Role: a.merged(e.Args).Role, Unit: Count, Factor: 1, Conditions: []*sqltree.Expr{e}}
	}
	column := a.merged(e.Args)
	switch {
	case e.Is("ABS", "FLOOR", "CEIL", "CEILING", "GREATEST", "LEAST", "MIN", "MAX") && len(e.Args) > 0:
		first := a.value(e.Args[0])
		column.Unit, column.Factor = first.Unit, first.Factor
	case e.Is("JULIANDAY"), e.Is("DATEDIFF") && len(e.Args) == 2:
		column.Unit = Days
	}
	return column
}

func isTest(e *sqltree.Expr) bool {
	return e.IsComparison() || e.Is("IN", "IS", "LIKE", "ILIKE", "BETWEEN", "AND", "OR", "NOT")
}

func (a analysis) reference(e *sqltree.Expr) Column {
	r := e.Relation
	if r != nil && r.Query != nil && len(r.Query.Selects) == 1 {
		column := a.item(r.Query.Selects[0], r.Output(e.Text))
		column.Adds = column.Adds && keepsEachRowOnce(r)
		return column
	}
	if field, stored := e.Origin(); stored {
		return Column{Role: Detail, Sources: []source.Field{field}, Unit: Stored, Factor: 1}
	}
	return Column{Factor: 1}
}

// merged describes a formula of which nothing is known but its parts.
func (a analysis) merged(parts []*sqltree.Expr) Column {
	column := Column{Role: Detail, Factor: 1}
	for _, part := range parts {
		inner := a.value(part)
		if inner.Role == Measure || inner.Role == Unknown && column.Role != Measure {
			column.Role = inner.Role
		}
		for _, field := range inner.Sources {
			if !slices.Contains(column.Sources, field) {
				column.Sources = append(column.Sources, field)
			}
		}
	}
	return column
}

func (a analysis) aggregate(e *sqltree.Expr) Column {
	inner := Column{Factor: 1}
	if len(e.Args) > 0 && e.Args[0].Kind != sqltree.Star {
		inner = a.value(e.Args[0])
	}
	column := inner
	column.Role, column.Aggregate, column.Distinct, column.Adds, column.Step = Measure, e.Text, e.Distinct, false, 0
	if e.Filter != nil {
		column.Conditions = []*sqltree.Expr{e.Filter}
	}
	switch {
	case e.Is("COUNT", "COUNT_IF"):
		column.Aggregate, column.Unit, column.Factor, column.Adds = "COUNT", Count, 1, !e.Distinct
	case e.Is("SUM", "TOTAL"):
		column.Aggregate, column.Adds = "SUM", !e.Distinct
	case e.Is("AVG") && inner.Unit == Count && inner.Role != Measure:
		// The average of ones and zeros is the share of the ones.
		column.Unit = Fraction
	case e.Is("LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE"):
		column = inner
	case e.Is("ROW_NUMBER", "RANK", "DENSE_RANK", "NTILE"):
		column = Column{Role: Detail, Factor: 1}
	case !e.Is("AVG", "MIN", "MAX", "MEDIAN"):
		column.Unit = NoUnit
	}
	column.Adds = column.Adds && !e.Windowed
	return column
}

// choice describes a CASE by the outcomes that are not zero or NULL.
func (a analysis) choice(e *sqltree.Expr) Column {
	branches, subject := e.Args, (*sqltree.Expr)(nil)
	if e.Kind == sqltree.Case && e.Text == "OF" {
		subject, branches = branches[0], branches[1:]
	}
	var outcomes, conditions []*sqltree.Expr
	for branch := range slices.Chunk(branches, 2) {
		outcome := branch[len(branch)-1]
		if n, isNumber := constant(outcome); isNumber && n == 0 || outcome.Kind == sqltree.Constant {
			continue
		}
		switch outcomes = append(outcomes, outcome); {
		case len(branch) == 1:
			conditions = nil
		case subject != nil:
			conditions = append(conditions,
				&sqltree.Expr{Kind: sqltree.Operator, Text: "=", Args: []*sqltree.Expr{subject, branch[0]}})
		default:
			conditions = append(conditions, branch[0])
		}
	}
	column := a.merged(outcomes)
	if len(outcomes) > 0 {
		first := a.value(outcomes[0])
		if n, isNumber := constant(outcomes[0]); isNumber && (n == 1 || n == 100) && len(outcomes) == 1 {
			first.Unit, first.Factor = Count, n
		}
		if !slices.ContainsFunc(outcomes[1:], func(e *sqltree.Expr) bool { return a.value(e).Unit != first.Unit }) {
			column.Unit, column.Factor = first.Unit, first.Factor
		}
	}
	column.Conditions = conditions
	return column
}

func constant(e *sqltree.Expr) (float64, bool) {
	for e.Kind == sqltree.Cast {
		e = e.Args[0]
	}
	n, err := strconv.ParseFloat(e.Text, 64)
	return n, e.Kind == sqltree.Number && err == nil
}

func (a analysis) sum(e *sqltree.Expr) Column {
	left, right := a.value(e.Args[0]), a.value(e.Args[1])
	for i, other := range []Column{right, left} {
		if _, isConstant := constant(e.Args[i]); isConstant {
			other.Adds = false
			return other
		}
	}
	column := a.merged(e.Args)
	if column.Adds = left.Adds && right.Adds; left.Unit == right.Unit && left.Factor == right.Factor {
		column.Unit, column.Factor = left.Unit, left.Factor
	}
	if left.isLike(right) {
		column.Aggregate, column.Distinct = left.Aggregate, left.Distinct
	}
	return column
}

func (a analysis) product(e *sqltree.Expr) Column {
	left, right := a.value(e.Args[0]), a.value(e.Args[1])
	if n, isConstant := constant(e.Args[1]); isConstant && n != 0 {
		if e.Is("/") {
			n = 1 / n
		}
		left.Factor, left.Step = left.Factor*n, left.Step*math.Abs(n)
		return left
	}
	if n, isConstant := constant(e.Args[0]); isConstant && e.Is("*") {
		right.Factor, right.Step = right.Factor*n, right.Step*math.Abs(n)
		return right
	}
	column := a.merged(e.Args)
	if e.Is("*") {
		if column.Factor = left.Factor * right.Factor; left.Unit == Stored || right.Unit == Stored {
			column.Unit = Stored
		}
		return column
	}
	column.Factor = left.Factor / cmp.Or(right.Factor, 1)
	switch left.Factor = right.Factor; {
	case left.Unit != NoUnit && left.isLike(right) && a.readsSameRows(e.Args[0], e.Args[1]):
		column.Unit = Fraction
	case right.Unit == Count && left.Unit != Count:
		column.Unit, column.Aggregate = left.Unit, "AVG"
	}
	return column
}

// readsSameRows tells a share, such as cancelled orders among orders, from a rate such as orders for each
// customer, where the two counts come from different tables.
func (a analysis) readsSameRows(part, whole *sqltree.Expr) bool {
	table := func(e *sqltree.Expr) (found *source.Table) {
		if sources := a.value(e).Sources; len(sources) > 0 {
			return sources[0].Table
		}
		for inner := range e.Definition().All() {
			if inner.Query != nil && len(inner.Query.Selects[0].Tables()) > 0 {
				return inner.Query.Selects[0].Tables()[0]
			}
		}
		return nil
	}
	x, y := table(part), table(whole)
	isPart := len(a.value(part).Conditions) > 0 || whole.Has(func(e *sqltree.Expr) bool { return e.Windowed })
	return isPart || x != nil && x == y
}
