package verify

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

const maxListedValues = 8

func (c *checker) unknownValues(s *sqltree.Select) {
	for e := range s.All() {
		switch {
		case e.Is("=", "<>", "IS"):
			c.unknownValue(e.Args[0], "=", e.Args[1])
			c.unknownValue(e.Args[1], "=", e.Args[0])
		case e.Is("LIKE", "ILIKE") && len(e.Args) == 2:
			c.unknownValue(e.Args[0], e.Text, e.Args[1])
		case e.Is("IN"):
			for _, entry := range e.Args[1:] {
				c.unknownValue(e.Args[0], "=", entry)
			}
		case e.Kind == sqltree.Case && e.Text == "OF" && len(e.Args) <= 6:
			// A longer CASE is not checked, because it usually lists every possible value, stored or not.
			for i := 1; i+1 < len(e.Args); i += 2 {
				c.unknownValue(e.Args[0], "=", e.Args[i])
			}
		}
	}
}

func (c *checker) unknownValue(subject *sqltree.Expr, operator string, value *sqltree.Expr) {
	if value.Is("LOWER", "UPPER", "COLLATE") && len(value.Args) == 1 && value.Args[0].IsLiteral() {
		c.absent(subject, operator, value, value.Args[0])
	} else if value.IsLiteral() && value.Text != "" ||
		value.Kind == sqltree.Constant && (value.Text == "TRUE" || value.Text == "FALSE") {
		c.absent(subject, operator, value, value)
	}
}

// absent reports a literal that no row of a stored column matches.
func (c *checker) absent(subject *sqltree.Expr, operator string, value, literal *sqltree.Expr) {
	bare := subject
	for bare.Is("LOWER", "UPPER", "TRIM", "COLLATE") && len(bare.Args) == 1 {
		bare = bare.Args[0]
	}
	texts, field, ok := c.stored(subject)
	if !ok || bare.Kind != sqltree.Column || c.isTypedDate(field) || c.isDeclared(field, literal.Text) ||
		c.dialect.Typed && (value.Kind == sqltree.Constant || field.Column.IsBulky()) {
		return
	}
	sought := c.Tree.Text(value.Span)
	if value.Kind == sqltree.String && !c.dialect.Typed {
		sought = sqltoken.Quote(value.Text)
	}
	table, column := c.dialect.QuoteTable(field.Table), c.quote(field.Column.Name)
	anyMatch := fmt.Sprintf("SELECT 1 FROM %s WHERE %s %s %s LIMIT 1", table, texts[0], operator, sought)
	if rows, ok := c.probe(1, anyMatch); !ok || len(rows) > 0 {
		return
	}
	summary := c.summary(field)
	switch {
	case summary.Dates.Kind != "":
		if operator == "LIKE" &&
			(summary.Dates.Kind != dates.ISO || !isoPrefix.MatchString(strings.Trim(literal.Text, "%-"))) {
			c.reportDateForm(field, summary.Dates, nil)
		}
		return
	case summary.Distinct == 0, summary.Numeric && isNumeral(literal.Text):
		// An empty column, or a number that no row has, gives a true answer and is no sign of a misspelling.
		return
	}

	wanted := strings.Trim(literal.Text, "%")
	held := c.heldValues(field, wanted)
	finding := Finding{
		Kind: UnknownValue,
		Message: fmt.Sprintf("No %s has the %s %s.", thing(bare.Definition().Relation), plainName(field),
			words.Quoted(wanted)),
		Advice: fmt.Sprintf("No row of %s has %s %s %s.", table, column, operator, sought),
	}
	if nearest, sure := nearestValue(wanted, held); nearest != "" {
		finding.Message += fmt.Sprintf(" The nearest is %s%s.", words.Quoted(nearest),
			map[bool]string{true: ", with a space"}[strings.TrimSpace(nearest) != nearest])
		finding.Advice += fmt.Sprintf(" The nearest value is %s. Use it only if that is what was meant.",
			sqltoken.Quote(words.Clip(nearest, 200)))
		if sure && subject == bare && wanted == literal.Text {
			finding.Fix = replace(value, sqltoken.Quote(nearest))
			if strings.EqualFold(nearest, wanted) {
				finding.Respelling = fmt.Sprintf("Reads %s as %s, which is how the data writes it.",
					words.Quoted(wanted), words.Quoted(nearest))
			}
		}
	} else if len(held) <= maxListedValues {
		var plain, quoted []string
		for _, value := range held {
			plain, quoted = append(plain, words.Quoted(value)), append(quoted, sqltoken.Quote(words.Clip(value, 60)))
		}
		finding.Message += fmt.Sprintf(" The data has %s.", words.List(plain, "and"))
		finding.Advice += fmt.Sprintf(" Its values are %s.", strings.Join(quoted, ", "))
	}
	c.report(finding)
}

func isNumeral(text string) bool {
	_, ok := source.Value{Kind: source.Real, Text: text}.Float()
	return ok
}

// heldValues lists a column's values. If there are too many to list, it gives the first ones and adds those that
// begin like the wanted value.
func (c *checker) heldValues(field source.Field, wanted string) []string {
	all := fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE %[1]s IS NOT NULL", c.quote(field.Column.Name),
		c.dialect.QuoteTable(field.Table))
	rows, _ := c.probe(maxProbeRows, all)
	if letters := []rune(wanted); len(rows) == maxProbeRows {
		for _, length := range []int{len(letters), min(len(letters), 3)} {
			text, pattern := c.dialect.AsText(c.quote(field.Column.Name)), sqltoken.Quote(string(letters[:length])+"%")
			alike, _ := c.probe(maxProbeRows, fmt.Sprintf("%s AND lower(trim(%s)) LIKE lower(%s)", all, text, pattern))
			rows = append(slices.Clip(rows), alike...)
		}
	}
	var held []string
	for _, row := range rows {
		if row[0].Kind != source.Blob {
			held = append(held, row[0].Text)
		}
	}
	return held
}

var synonyms = [][]string{{"true", "t", "yes", "y", "1"}, {"false", "f", "no", "n", "0"}}

// nearestValue returns the held value that the wanted one most likely means. It is sure only when that is another
// spelling of the same word, another way to say yes or no, or a letter that stands for the word.
func nearestValue(wanted string, held []string) (nearest string, sure bool) {
	want := words.Fold(wanted)
	only := func(fits func(value string) bool) string {
		found := slices.DeleteFunc(slices.Clone(held), func(value string) bool { return !fits(words.Fold(value)) })
		if found = slices.Compact(found); len(found) == 1 {
			return found[0]
		}
		return ""
	}
	for _, fits := range []func(string) bool{
		func(value string) bool { return value == want && want != "" },
		func(value string) bool { return len(want) > 3 && words.Singular(value) == words.Singular(want) },
		func(value string) bool {
			return len(held) <= 3 && slices.ContainsFunc(synonyms, func(same []string) bool {
				return slices.Contains(same, want) && slices.Contains(same, value)
			})
		},
		func(value string) bool {
			return len(held) <= 3 && want != "" && value != "" && min(len(want), len(value)) == 1 &&
				want[0] == value[0] && !isNumeral(want[:1])
		},
	} {
		if nearest = only(fits); nearest != "" {
			return nearest, true
		}
	}
	if nearest, ok := words.Nearest(wanted, held); ok {
		return nearest, false
	}
	return only(func(value string) bool {
		return min(len(want), len(value)) >= 3 && (strings.Contains(value, want) || strings.HasPrefix(want, value))
	}), false
}
