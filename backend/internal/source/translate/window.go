package translate

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

const frameBound = `(?:unbounded preceding|\d{1,9} preceding|current row|\d{1,9} following|unbounded following)`

var rowsFrame = regexp.MustCompile(`^rows (?:` + frameBound + `|between ` + frameBound + ` and ` + frameBound + `)$`)

func (s *scope) window(e *sqltree.Expr) value {
	declineIf(e.Window == nil, "a named window")
	frame := strings.Join(strings.Fields(foldName(e.Window.Frame)), " ")
	declineIf(frame != "" && !rowsFrame.MatchString(frame), "this frame")
	var parts, order []sortKey
	for _, part := range s.values(e.Window.PartitionBy) {
		parts = append(parts, sortKeys(part, sqltree.Order{})...)
	}
	for _, term := range e.Window.OrderBy {
		order = append(order, sortKeys(s.value(term.Expr), term)...)
	}
	over := func(call string) string {
		return sql("%s OVER (%s%s %s)", call, partitionBy(parts), orderBy(order), frame)
	}
	// The result of some functions depends on the order of rows that tie, which neither engine promises.
	untied := func(call string) string {
		return failUnless(sql("count(*) OVER (%s) = 1", partitionBy(slices.Concat(parts, order))), over(call), "a tie")
	}
	switch {
	case e.Is("RANK", "DENSE_RANK"):
		return integer(over(e.Text+"()"), maxRows)
	case e.Is("ROW_NUMBER"):
		return integer(untied("row_number()"), maxRows)
	case e.Is("LAG", "LEAD"):
		distance, isKnown := 1, len(e.Args) == 1
		if len(e.Args) == 2 {
			distance, isKnown = wholeConstant(s.value(e.Args[1]))
		}
		declineIf(!isKnown || distance < 0, "this form of lag or lead")
		return s.value(e.Args[0]).computed().through(func(lane string) string {
			return untied(sql("%s(%s, %d)", e.Text, lane, distance))
		})
	case frame == "":
		return s.aggregate(e, s, over)
	}
	result := s.aggregate(e, s, untied)
	// SQLite remembers the type and the places of terms that have left the frame.
	declineIf(e.Is("SUM") && (result.form == either || s.copied.RoundsSums && result.form == reals) &&
		!strings.Contains(frame, "unbounded preceding"), "a moving sum of this type")
	return result
}

func partitionBy(keys []sortKey) string {
	if len(keys) == 0 {
		return ""
	}
	var terms []string
	for _, key := range keys {
		terms = append(terms, key.sql)
	}
	return "PARTITION BY " + strings.Join(terms, ", ")
}
