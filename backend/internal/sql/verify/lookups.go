package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var rateWords = strings.Fields("rate rates fx exchange factor multiplier conversion")

// lookups checks a total that multiplies the amounts of one relation by what it looks up in another, such as a rate.
// Each amount must find exactly one row there.
func (c *checker) lookups(s *sqltree.Select) {
	if c.isCorrelated(s, s.Span) || c.hasFound(SuspectJoin) {
		return
	}
	for _, total := range totals(s) {
		if len(total.Args) == 0 || total.Distinct {
			continue
		}
		columns := valueColumns(total.Args[0])
		for _, amount := range columns {
			for _, rate := range columns {
				if c.isOwn(s, amount) && c.isOwn(s, rate) && amount.Relation != rate.Relation &&
					rate.Relation.Table != nil && !c.foundSeveral(s, total, amount.Relation, rate.Relation) {
					c.foundNone(s, total, amount.Relation, rate)
				}
			}
		}
	}
}

func (*checker) isOwn(s *sqltree.Select, e *sqltree.Expr) bool {
	return e.Relation != nil && e.Relation.Select == s && e.Relation.Arguments == nil && e.Relation.Join <= sqltree.Left
}

// foundSeveral reports a lookup that lacks part of its key, so that an amount is taken once for each row found.
func (c *checker) foundSeveral(s *sqltree.Select, total *sqltree.Expr, amounts, rates *sqltree.Relation) bool {
	if s.Pins(amounts) {
		return false
	}
	missing := slices.DeleteFunc(rates.Table.Fields(), func(field source.Field) bool {
		isPeriod := roles.IsPeriod(field)
		return field.IsKey() || c.constrains(s, rates, field) ||
			!isPeriod && (!field.Column.PrimaryKey || !amounts.Has(field.Column.Name))
	})
	if len(missing) == 0 {
		return false
	}
	// Rows that repeat on one side only are a parent's, which is right, unless a declared key says otherwise.
	at := slices.IndexFunc(missing, func(field source.Field) bool { return field.Column.PrimaryKey })
	isParent := amounts.Table != nil && !slices.ContainsFunc(amounts.Table.Fields(), func(field source.Field) bool {
		return field.Column.PrimaryKey && !c.constrains(s, amounts, field)
	})
	most := c.repeats(s, total, c.rowIdentity(amounts), "most > 1")
	if most <= 1 || (at < 0 || isParent) && c.repeats(s, total, c.rowIdentity(rates), "most > 1") <= 1 {
		return false
	}
	if key := missing[max(at, 0)]; !c.hasFound(FanOut) {
		c.report(Finding{
			Kind: FanOut,
			Message: fmt.Sprintf("This takes in some %s more than once (up to %s times), because it matches them "+
				"with %s of every %s. The figure is probably wrong.",
				things(amounts), words.Number(most), things(rates), plainName(key)),
			Advice: fmt.Sprintf("The join to %s leaves out %s, so a row of %s finds up to %d rows there. "+
				"Join on the whole key.", rates.Name, c.qualified(key), amounts.Name, most),
		})
	}
	return true
}

// constrains reports whether a select tests one of a relation's columns, joins on it or groups by it.
func (*checker) constrains(s *sqltree.Select, r *sqltree.Relation, field source.Field) bool {
	uses := slices.Concat(s.Conditions(), s.GroupBy)
	for _, match := range s.Matches() {
		uses = append(uses, match.A, match.B)
	}
	return slices.ContainsFunc(uses, func(use *sqltree.Expr) bool {
		return use.Meaning().Has(func(e *sqltree.Expr) bool {
			return e.Relation == r && strings.EqualFold(e.Text, field.Column.Name)
		})
	})
}

// foundNone reports amounts for which there is no rate. An inner join drops them, and after a LEFT JOIN they are
// multiplied by NULL.
func (c *checker) foundNone(s *sqltree.Select, total *sqltree.Expr, amounts *sqltree.Relation, rate *sqltree.Expr) {
	rates := rate.Relation
	hasDefault := total.Has(func(e *sqltree.Expr) bool {
		return e.Holds(rate.Span) && (e.Kind == sqltree.Case || e.Is("COALESCE", "IFNULL", "IIF", "IF"))
	})
	// A rate on a parent, such as a customer's discount, is for droppedByJoin to judge.
	isRate := roles.Has(rates.Table.Name, rateWords...) || roles.Has(rate.Text, rateWords...) && !s.Pins(amounts)
	if !isRate || amounts.Join == sqltree.Left || rates.Join == sqltree.Left && hasDefault ||
		c.hasFound(DroppedRows) || c.repeats(s, total, c.rowIdentity(amounts), "most > 1") > 1 {
		return
	}
	kept := slices.DeleteFunc(s.Reach(amounts, rates), func(r *sqltree.Relation) bool { return r.Join == sqltree.Left })
	lost := int(c.number("%sSELECT count(*) %s", c.Tree.With(s.Query, nil), c.unmatched(s, kept, rates)))
	if lost > 0 {
		c.report(Finding{
			Kind: DroppedRows,
			Message: fmt.Sprintf("This leaves out %s with no matching %s, so it does not cover all the data.",
				words.Count(lost, thing(amounts)), thing(rates)),
			Advice: fmt.Sprintf("%s has no row for %s of %s, which the total therefore loses. Use the latest earlier "+
				"rate, or say that they are left out.", rates.Name, words.Count(lost, "row"), amounts.Name),
		})
	}
}
