package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// integerDivision runs the query again with exact division, and reports it if the result changes.
func (c *checker) integerDivision(s *sqltree.Select) {
	if c.dialect.Fraction == "" {
		return
	}
	var fix []sqltree.Edit
	var first *sqltree.Expr
	deliberate := deliberateDivisions(s)
	for e := range s.All() {
		if e.Is("/") && !c.dividesExactly(e) &&
			!slices.ContainsFunc(deliberate, func(meant *sqltree.Expr) bool { return sqltree.Same(meant, e) }) {
			fix = append(fix, sqltree.Insert(e.Args[0].End, " * "+c.dialect.Fraction))
			if first == nil {
				first = e
			}
		}
	}
	if first != nil && c.changesResult(fix...) {
		c.report(Finding{
			Kind:    IntegerDivision,
			Message: "A division here drops everything after the decimal point, so figures are rounded down.",
			Advice: fmt.Sprintf("%s divides whole numbers, and is rounded down. Multiply by %s before dividing.",
				c.Tree.Text(first.Span), c.dialect.Fraction),
			Fix: fix,
		})
	}
}

// dividesExactly reports whether a division is sure to keep its fraction, so that it needs no probe. That is never
// sure on a strict engine, which keeps only as many decimals as the operands have, even if one of them is 1.0.
func (c *checker) dividesExactly(division *sqltree.Expr) bool {
	return !c.dialect.Strict && isFractional(division, 0)
}

// deliberateDivisions lists the divisions that are meant to round down: into bands, dates or whole numbers.
func deliberateDivisions(s *sqltree.Select) []*sqltree.Expr {
	var meant []*sqltree.Expr
	take := func(e *sqltree.Expr) {
		for part := range e.Meaning().All() {
			if part.Is("/") && part.Args[1].Kind == sqltree.Number && !part.HasAggregate() {
				meant = append(meant, part)
			}
		}
	}
	for _, group := range s.GroupBy {
		take(group)
	}
	for e := range s.All() {
		switch {
		case e.Is("*") && e.Args[0].Is("/") && sqltree.Same(e.Args[0].Args[1], e.Args[1]):
			meant = append(meant, e.Args[0])
		case (e.Kind == sqltree.Cast && strings.Contains(e.Text, "INT") || e.Is("FLOOR", "%")) && len(e.Args) > 0:
			meant = append(meant, e.Args[0])
		case isDateCall(e), e.Is("||", "PRINTF", "SUBSTR"), e.Is("/") && e.Args[1].Text == "3" && e.Has(isDateCall):
			take(e)
		}
	}
	return meant
}

// isFractional reports whether an expression is sure to be a real number.
func isFractional(e *sqltree.Expr, depth int) bool {
	const maxDepth = 8
	switch e = e.Definition(); {
	case e.Kind == sqltree.Number:
		return strings.ContainsAny(e.Text, ".eE")
	case e.Kind == sqltree.Cast:
		return isRealType(e.Text)
	case e.Is("AVG", "TOTAL", "JULIANDAY", "ROUND"):
		return true
	case e.Is("+", "-", "*", "/", "SUM", "MIN", "MAX", "ABS") && depth < maxDepth:
		return slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool { return isFractional(arg, depth+1) })
	}
	field, ok := e.Origin()
	return ok && isRealType(strings.ToUpper(field.Column.Type))
}

// isRealType applies SQLite's own rule for which declared types hold real numbers.
func isRealType(name string) bool {
	//nolint:misspell // SQLite looks for these first four letters.
	return strings.Contains(name, "REAL") || strings.Contains(name, "FLOA") || strings.Contains(name, "DOUB")
}

// ranked lists the expressions whose order the select relies on.
func ranked(s *sqltree.Select) []*sqltree.Expr {
	var found []*sqltree.Expr
	for _, order := range s.Ordering() {
		found = append(found, order.Expr)
	}
	for e := range s.All() {
		if e.Is("MIN", "MAX") && len(e.Args) == 1 {
			found = append(found, e.Args[0])
		}
	}
	return found
}

// numbersAsText finds numbers that are stored as text and put in order as text, where 9 comes after 10.
func (c *checker) numbersAsText(s *sqltree.Select) {
	uses := ranked(s)
	for e := range s.All() {
		if e.Is("<", "<=", ">", ">=", "BETWEEN") {
			uses = append(uses, e.Args...)
		}
	}
	for _, use := range uses {
		field, ok := use.Origin()
		if !ok || !field.Column.MayHoldText() || c.Keys.IsIdentifier(field) || !c.summary(field).AsText {
			continue
		}
		fix := replace(use, "CAST("+c.text(use)+" AS "+c.dialect.RealType+")")
		strays, trial := c.nonNumerals(field), fix
		if len(strays) > 0 && c.dialect.Typed {
			// A typed engine fails to cast text that is no number, so the trial counts it as 0, as SQLite does.
			trial = replace(use, fmt.Sprintf(
				"CASE WHEN %s IN (%s) THEN 0 ELSE %s END", c.text(use), strings.Join(strays, ", "), fix[0].Text))
		}
		if !c.changesResult(trial...) {
			continue
		}
		finding := Finding{
			Kind: NumberAsText,
			Message: fmt.Sprintf("The %s is stored as text and was compared as text, where 9 comes after 10. "+
				"The result is probably wrong.", plainName(field)),
			Advice: fmt.Sprintf("%s holds numbers as text. Use %s, and leave out rows that hold no number.",
				c.qualified(field), fix[0].Text),
		}
		if len(strays) == 0 {
			finding.Fix = fix
		}
		c.report(finding)
	}
}

func (c *checker) nonNumerals(field source.Field) (literals []string) {
	for _, value := range c.sample(field) {
		if !isNumeral(value.Text) {
			literals = append(literals, sqltoken.Quote(value.Text))
		}
	}
	return literals
}

// roundingNoise finds sums of binary fractions that are tested for equality, where 0.1 + 0.2 is not 0.3.
func (c *checker) roundingNoise(s *sqltree.Select) {
	// Typed engines have exact decimals for money, so they are not checked.
	if c.dialect.Typed {
		return
	}
	isNoisy := func(e *sqltree.Expr) bool {
		return e.Definition().Is("+", "-", "*", "SUM", "TOTAL") && isFractional(e, 0)
	}
	var fix []sqltree.Edit
	for e := range s.All() {
		if e.Is("=", "<>") && slices.ContainsFunc(e.Args, isNoisy) &&
			!slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool { return arg.Kind == sqltree.String }) {
			for _, side := range e.Args {
				fix = append(fix, sqltree.Insert(side.Start, "round("), sqltree.Insert(side.End, ", 6)"))
			}
		}
	}
	if len(fix) > 0 && c.changesResult(fix...) {
		c.report(Finding{
			Kind: Rounding,
			Message: "Some amounts that are equal were taken to differ, because of how computers round fractions. " +
				"The result is probably wrong.",
			Advice: "Arithmetic on fractions is not exact. " +
				"Round both sides, as in round(x, 6), before you compare them.",
			Fix: fix,
		})
	}
}
