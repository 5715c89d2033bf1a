package records

import (
	"regexp"
	"strings"
)

var (
	// adding matches the parts of a formula that only add or subtract.
	adding = regexp.MustCompile(`(?i)(?:SUM|ROUND)\(|(?:SUBTOTAL|AGGREGATE)\((?:\d+[,;])+|[,;]\d\)|[-+=(),; ]`)
	// ownTable matches a total of a named table's column, as Excel writes it in the row of totals.
	ownTable = regexp.MustCompile(`(?i)^SUBTOTAL\(\d+,\w*\[[^@#]+]\)$`)
)

// sumsRows reports whether a cell's formula does nothing but add up several other rows of its own column.
func sumsRows(formula string, line, column int) bool {
	const longest = 2000
	if len(formula) > longest || !strings.ContainsAny(formula, ":+-,;") {
		return false
	}
	rows := 0
	for reference := range strings.FieldsSeq(adding.ReplaceAllString(formula, " ")) {
		area, ok := areaOf(reference)
		if !ok || area.Left != column || area.Right != column || area.Top <= line && line <= area.Bottom {
			return ownTable.MatchString(formula)
		}
		// A range is the total of a group, even if the group has one row.
		rows += 1 + strings.Count(reference, ":")
	}
	return rows > 1
}
