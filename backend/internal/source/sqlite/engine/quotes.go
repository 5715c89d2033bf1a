package engine

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// checkQuotedNames fails if a word in double quotes is meant as a column but names none.
//
// SQLite takes such a word as a string, so sum("amout") is silently 0. Turning that off would break views
// and the common name = "Ann". Instead, a copy of the query is compiled but never run, in which the words
// that must be names are in backticks. SQLite never takes those as strings.

func (c *conn) checkQuotedNames(sql string) error {
	if !strings.Contains(sql, `"`) {
		return nil
	}
	names := quotedNames(sql)
	s, _, err := c.prepare(withBackticks(sql, names))
	s.close()
	if failure, ok := errors.AsType[*sqliteError](err); ok {
		if unknown := classify(failure.message); unknown.Fault == source.UnknownColumn {
			unknown.Message += " (if it is meant as text, put it in single quotes)"
			return unknown
		}
	}
	return err
}

func withBackticks(sql string, names []sqltoken.Token) string {
	var strict strings.Builder
	copied := 0
	for _, name := range names {
		strict.WriteString(sql[copied:name.Offset])
		// The spaces keep the name from merging with a neighbouring name in backticks.
		strict.WriteString(" `" + strings.ReplaceAll(name.Unquoted(), "`", "``") + "` ")
		copied = name.Offset + len(name.Text)
	}
	return strict.String() + sql[copied:]
}

// nesting is what is known about one level of parentheses or one CASE.
type nesting struct {
	// valueList is set within the list of IN (a, b).
	valueList bool
	// caseOf is set for CASE x WHEN a, but not for CASE WHEN condition.
	caseOf bool
	// between is set after BETWEEN, until its AND.
	between bool
}

// quotedNames returns the double-quoted words of sql, except those that stand alone as a compared value.
func quotedNames(sql string) []sqltoken.Token {
	var names []sqltoken.Token
	list := tokenList(slices.Collect(sqltoken.All(sql)))
	levels := []nesting{{}}
	// upperBound is the index of the token after the AND of the latest BETWEEN.
	upperBound := -1
	for i, t := range list {
		level := &levels[len(levels)-1]
		switch {
		case t.Is("("):
			isList := list.at(i-1).Is("IN") && list.comparesData(i-1) && !list.at(i+1).Is("SELECT", "WITH", "VALUES")
			levels = append(levels, nesting{valueList: isList})
		case t.Is("CASE"):
			levels = append(levels, nesting{caseOf: !list.at(i + 1).Is("WHEN")})
		case t.Is(")", "END") && len(levels) > 1:
			levels = levels[:len(levels)-1]
		case t.Is("BETWEEN"):
			level.between = list.comparesData(i)
		case t.Is("AND") && level.between:
			level.between, upperBound = false, i+1
		case t.Kind == sqltoken.DoubleQuoted:
			if compared := i == upperBound || list.followsComparison(i, *level); !compared || !list.endsOperand(i) {
				names = append(names, t)
			}
		}
	}
	return names
}

type tokenList []sqltoken.Token

// at returns the token at i, or an empty token if i is out of range.
func (l tokenList) at(i int) sqltoken.Token {
	if i < 0 || i >= len(l) {
		return sqltoken.Token{}
	}
	return l[i]
}

func (l tokenList) followsComparison(i int, level nesting) bool {
	switch before := l.at(i - 1); {
	case before.Is("(", ","):
		return level.valueList
	case before.Is("WHEN"):
		return level.caseOf
	case before.Is("ESCAPE"):
		return true
	case before.Is("NOT"):
		return l.at(i-2).Is("IS") && l.comparesData(i-2)
	case before.Is("=", "==", "<>", "!=", "IS", "LIKE", "GLOB", "REGEXP", "MATCH", "BETWEEN"):
		return l.comparesData(i - 1)
	case before.Is("<", "<=", ">", ">="):
		// In day > "2024-01-31" the quoted text is a value. In price > "cots" it is a
		// misspelt column, and as a string it would match nothing.
		text := l[i].Unquoted()
		first, _ := utf8.DecodeRuneInString(text)
		return l.comparesData(i-1) && (len(text) <= 1 || first != '_' && !unicode.IsLetter(first))
	}
	return false
}

// comparesData reports whether the operator at an index has data on its left, and not a constant as in 5 = "amout".
func (l tokenList) comparesData(operator int) bool {
	left := operator - 1
	if l.at(left).Is("NOT") {
		left--
	}
	// In doc ->> 'key' and a || 'b' the constant is only the end of the operand.
	before := l.at(left - 1)
	return l.at(left).Kind != sqltoken.Literal || before.Is("->", "->>", "||")
}

// endsOperand reports whether the word at i is the end of its operand. It is not
// if arithmetic, a call or a qualified name goes on from it.
func (l tokenList) endsOperand(i int) bool {
	after := l.at(i + 1)
	return after.Kind != sqltoken.Symbol || after.Is("", ")", ",", ";")
}
