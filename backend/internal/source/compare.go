package source

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Holds reports whether some selection of have's columns gives exactly the rows of want. The order of rows
// and repeated rows are ignored, and fractions are compared to six significant digits.
func Holds(have, want [][]Value) bool {
	if len(have) == 0 || len(want) == 0 {
		return len(have) == len(want)
	}
	wanted := make([]int, len(want[0]))
	for i := range wanted {
		wanted[i] = i
	}
	var match func(chosen []int) bool
	match = func(chosen []int) bool {
		if len(chosen) == len(wanted) {
			return true
		}
		goal := rowSet(want, wanted[:len(chosen)+1])
		// Of several columns with the same content only the first is tried, which keeps the search short.
		tried := map[string]bool{}
		for column := range have[0] {
			next, content := append(slices.Clip(chosen), column), columnText(have, column)
			if !tried[content] && maps.Equal(rowSet(have, next), goal) && match(next) {
				return true
			}
			tried[content] = true
		}
		return false
	}
	return match(nil)
}

func rowSet(rows [][]Value, columns []int) map[string]bool {
	set := make(map[string]bool, len(rows))
	for _, row := range rows {
		var key strings.Builder
		for _, column := range columns {
			key.WriteString(cellKey(row[column]))
		}
		set[key.String()] = true
	}
	return set
}

func columnText(rows [][]Value, column int) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(cellKey(row[column]))
	}
	return text.String()
}

func cellKey(v Value) string {
	if f, isNumber := v.Float(); isNumber && f != math.Trunc(f) {
		return strconv.Quote(strconv.FormatFloat(f, 'g', 6, 64))
	} else if isNumber {
		return v.Text + ","
	}
	if v.Kind == Text {
		return strconv.Quote(v.Text)
	}
	return v.Kind.String() + v.Text + ","
}
