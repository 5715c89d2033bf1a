package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/spelling"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// otherSpellings finds a filter that names a value, and misses the rows that spell it in another way.
func (c *checker) otherSpellings(s *sqltree.Select) {
	if c.hasFound(UnknownValue) || c.isCorrelated(s, s.FromSpan) {
		return
	}
	for e := range s.All() {
		if !e.Is("=", "<>", "IN") || len(e.Args) < 2 || len(e.Columns()) != 1 || e.Args[0].HasAggregate() {
			continue
		}
		column := e.Columns()[0]
		field, stored := column.Origin()
		if !stored || !field.Column.MayHoldText() || c.Keys.IsIdentifier(field) || column.Relation == nil ||
			column.Relation.Select != s || e.Args[0] != column && !e.Args[0].Is("LOWER", "UPPER", "TRIM") {
			continue
		}
		var others []string
		for _, value := range e.Args[1:] {
			if value.Kind == sqltree.String && value.Text != "" {
				others = append(others, c.spellingsOf(s, field, value.Text)...)
			}
		}
		if len(others) > 0 {
			c.missedSpellings(s, e, field, others)
		}
	}
}

// spellingsOf lists a column's other spellings of a value, apart from those that the select names too.
func (c *checker) spellingsOf(s *sqltree.Select, field source.Field, value string) []string {
	same := spelling.Of(field.Column.Name)
	return slices.DeleteFunc(c.valuesLike(field, value), func(held string) bool {
		if same(held) != same(value) && !slices.Contains(c.Defined.Column(field).SpellingsOf(value), held) {
			return true
		}
		for e := range s.All() {
			if e.Kind == sqltree.String && e.Text == held {
				return true
			}
		}
		return false
	})
}

// valuesLike lists all of a column's values or, if they are too many, those that differ from one only in letter case
// and surrounding spaces.
func (c *checker) valuesLike(field source.Field, value string) (held []string) {
	from, name := c.dialect.QuoteTable(field.Table), c.quote(field.Column.Name)
	if field.Table.Costly {
		from = c.head(field)
		c.sampledHead(field, "other spellings")
	}
	all := fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE %[1]s IS NOT NULL", name, from)
	rows, _ := c.probe(maxProbeRows, all)
	if len(rows) == maxProbeRows {
		rows, _ = c.probe(maxProbeRows, fmt.Sprintf("%s AND lower(trim(%s)) = lower(%s)", all, name,
			sqltoken.Quote(strings.TrimSpace(value))))
	}
	for _, row := range rows {
		held = append(held, row[0].Text)
	}
	return held
}

func (c *checker) missedSpellings(s *sqltree.Select, e *sqltree.Expr, field source.Field, others []string) {
	slices.Sort(others)
	others = slices.Compact(others)
	var literals, quoted []string
	for _, other := range others[:min(len(others), maxListedValues)] {
		literals, quoted = append(literals, sqltoken.Quote(other)), append(quoted, words.Quoted(other))
	}
	column := e.Columns()[0]
	isOther := c.text(column) + " IN (" + strings.Join(literals, ", ") + ")"
	fix, missed, verb := replace(e, "("+c.text(e)+" OR "+isOther+")"), "NOT ("+c.text(e)+")", "leaves out"
	if e.Is("<>") || e.Not {
		fix, missed, verb = replace(e, "("+c.text(e)+" AND NOT "+isOther+")"), c.text(e), "still includes"
	}
	n := 0
	if s.FromSpan.Holds(e.Span) || s.Where != nil && s.Where.Holds(e.Span) {
		gained := c.gained(s, fix)
		n = max(gained, -gained)
	} else {
		n = int(c.number("%sSELECT count(*) %s", c.Tree.With(s.Query, nil), c.input(s, nil, isOther, missed)))
	}
	if n == 0 {
		return
	}
	noun := "row"
	if s.Pins(column.Relation) {
		noun = thing(column.Definition().Relation)
	}
	c.report(Finding{
		Kind: OtherSpellings,
		Message: fmt.Sprintf("This %s %s whose %s is written %s.", verb, words.Count(n, noun), plainName(field),
			words.List(quoted, "or")),
		Advice: fmt.Sprintf("%s also holds %s, which %s misses. Name them too if they mean the same.",
			c.qualified(field), strings.Join(literals, ", "), c.text(e)),
		Fix: fix,
	})
}
