package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// dateCut holds the conditions and the group keys with which a select divides its rows by one column of dates.
type dateCut struct {
	field              source.Field
	form               dates.Form
	column             *sqltree.Expr
	conditions, groups []*sqltree.Expr
}

func (c *checker) dateCuts(s *sqltree.Select) (cuts []*dateCut) {
	if c.isCorrelated(s, s.Span) {
		return nil
	}
	for i, e := range slices.Concat(s.GroupBy, s.Where.Conjuncts()) {
		e = e.Meaning()
		_, field, ok := c.stored(e)
		if !ok || e.Is("IS") || !dates.Suggested(field.Column) && !e.Has(looksLikeDate) && !e.Has(isDateCall) {
			continue
		}
		at := slices.IndexFunc(cuts, func(cut *dateCut) bool { return cut.field == field })
		if at < 0 {
			at, cuts = len(cuts), append(cuts,
				&dateCut{field: field, form: c.dateForm(field, true), column: e.Columns()[0]})
		}
		if i < len(s.GroupBy) {
			cuts[at].groups = append(cuts[at].groups, e)
		} else {
			cuts[at].conditions = append(cuts[at].conditions, e)
		}
	}
	return slices.DeleteFunc(cuts, func(cut *dateCut) bool { return cut.form.Kind == "" || cut.column.Relation == nil })
}

// moved counts the rows that would be taken or grouped differently if another expression stood for the column.
func (c *checker) moved(s *sqltree.Select, cut *dateCut, instead string) int {
	both := func(e *sqltree.Expr) (before, after string) {
		var edits []sqltree.Edit
		for _, column := range e.Columns() {
			edits = append(edits, replace(column, instead)...)
		}
		return "(" + c.text(e) + ")", "(" + c.text(e, edits...) + ")"
	}
	var lifted []sqltree.Edit
	was, is := []string{"1 = 1"}, []string{"1 = 1"}
	for _, condition := range cut.conditions {
		before, after := both(condition)
		was, is, lifted = append(was, before), append(is, after), append(lifted, replace(condition, "1 = 1")...)
	}
	wasTaken := strings.Join(was, " AND ")
	differs := []string{fmt.Sprintf("CASE WHEN %s THEN 1 ELSE 0 END <> CASE WHEN %s THEN 1 ELSE 0 END",
		wasTaken, strings.Join(is, " AND "))}
	for _, group := range cut.groups {
		before, after := both(group)
		differs = append(differs, wasTaken+" AND "+before+" <> "+after)
	}
	return int(c.number("%sSELECT count(*) %s", c.Tree.With(s.Query, nil),
		c.input(s, lifted, strings.Join(differs, " OR "))))
}

// rowsOf words a count of the rows that go into a select, as things where each is one row of r.
func rowsOf(n int, r *sqltree.Relation) string {
	if r.Select.Pins(r) {
		return words.Count(n, thing(r))
	}
	return words.Count(n, "row")
}

// chosenDate finds a select that goes by one of a table's dates, while the question's words name another.
func (c *checker) chosenDate(s *sqltree.Select) {
	for _, cut := range c.dateCuts(s) {
		r := cut.column.Relation
		if r.Table == nil || namingWord(c.Question, cut.field) != "" {
			continue
		}
		for _, other := range r.Table.Fields() {
			word := namingWord(c.Question, other)
			if word == "" || !dates.Suggested(other.Column) || c.dateForm(other, true).Kind != cut.form.Kind ||
				c.uses(func(e *sqltree.Expr) bool { field, _ := e.Origin(); return field == other }) {
				continue
			}
			n := c.moved(s, cut, c.column(r, other.Column.Name))
			if n == 0 {
				continue
			}
			// The word may be there for a status that the query filters by.
			isStatus := c.uses(func(e *sqltree.Expr) bool {
				return e.Kind == sqltree.String && root(e.Text) == root(word)
			})
			c.reportIf(!isStatus, Finding{
				Kind: DateColumn,
				Message: fmt.Sprintf("This goes by the date %s. By %s, %s would be counted differently.",
					words.Quoted(plainName(cut.field)), words.Quoted(plainName(other)), rowsOf(n, r)),
				Advice: fmt.Sprintf("The query goes by %s, but the question says “%s”, and there is %s. Use the date "+
					"that is meant.", c.qualified(cut.field), word, c.qualified(other)),
			})
		}
	}
}

// uses reports whether any expression of the statement passes a test.
func (c *checker) uses(test func(*sqltree.Expr) bool) bool {
	return slices.ContainsFunc(c.Tree.Selects, func(s *sqltree.Select) bool {
		return slices.ContainsFunc(slices.Collect(s.All()), test)
	})
}

var (
	plainDateWords = strings.Fields("date at on time timestamp datetime dt ts day month year utc of last first")
	ending         = regexp.MustCompile(`(?:ing|ed|ments?|ations?|ates?|ated|ion|ies|[eys])$`)
)

// namingWord returns the word of a question that sets a date apart from its table's others, as "shipped" does
// for ship_date. It returns "" if there is none.
func namingWord(question string, field source.Field) string {
	for _, part := range words.Split(field.Column.Name) {
		if slices.Contains(plainDateWords, part) ||
			slices.Contains(words.Stems(field.Table.Name), words.Singular(part)) {
			continue
		}
		for _, word := range words.Split(question) {
			if len(word) > 2 && root(word) == root(part) {
				return word
			}
		}
	}
	return ""
}

func root(word string) string {
	return string(slices.Compact([]rune(ending.ReplaceAllString(strings.ToLower(word), ""))))
}
