package wording

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
)

var tablePrefix = lazy.Regexp(`^#(\d+)\s*`)

// column finds a column in the table that is named before it, or else in the first that has it. Where tables have
// names, only one of them may have it.
func (f filler) column(name string) (*sheet, int, error) {
	table := ""
	if match := tablePrefix().FindStringSubmatch(name); match != nil {
		table, name = match[1], name[len(match[0]):]
	}
	var names []string
	var having []*sheet
	for _, sh := range f.sheets {
		if table != "" && sh.Name != table {
			continue
		}
		if names = append(names, sh.Columns...); sh.columnNamed(name) >= 0 {
			having = append(having, sh)
		}
	}
	if len(having) > 1 && having[0].Name != "" {
		return nil, 0, fmt.Errorf("several results have that column, so name one, as in #%s %s", having[0].Name, name)
	} else if len(having) > 0 {
		return having[0], having[0].columnNamed(name), nil
	}
	if len(names) == 0 {
		return nil, 0, errors.New("it names no result")
	}
	return nil, 0, fmt.Errorf("there is no such column, only %s", words.Clip(strings.Join(names, ", "), maxLabelLength))
}

func (sh *sheet) columnNamed(name string) int {
	return slices.IndexFunc(sh.Columns, func(column string) bool { return words.Fold(column) == words.Fold(name) })
}

// cell finds column@row.
func (f filler) cell(operand string) (*sheet, Cell, error) {
	name, label, _ := strings.Cut(operand, "@")
	sh, column, err := f.column(name)
	if err != nil {
		return nil, Cell{}, err
	}
	rows := sh.labelled(strings.TrimSpace(label))
	if end := strings.TrimSpace(label); len(rows) == 0 && (end == "top" || end == "bottom") {
		if rows, err = sh.extremes(column, end == "top"); err != nil {
			return nil, Cell{}, err
		}
		rows = rows[:1]
	}
	if len(rows) != 1 {
		return nil, Cell{}, fmt.Errorf("it fits %s, and must fit one", words.Count(len(rows), "row"))
	}
	return sh, Cell{rows[0], column}, nil
}

// labelled returns the rows that have a label, or several with slashes or commas between them.
func (sh *sheet) labelled(label string) []int {
	has := func(row int, text string) bool {
		text = strings.Trim(text, ` '"`)
		return text == "" || slices.ContainsFunc(sh.labels, func(column int) bool {
			stored := sh.Rows[row][column].String()
			return strings.EqualFold(strings.TrimSpace(stored), text) || strings.EqualFold(periodName(stored), text)
		})
	}
	rows := slices.DeleteFunc(sh.allRows(), func(row int) bool { return !has(row, label) })
	if len(rows) > 0 {
		return rows
	}
	parts := strings.FieldsFunc(label, func(r rune) bool { return r == '/' || r == ',' || r == '@' })
	return slices.DeleteFunc(sh.allRows(), func(row int) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !has(row, part) })
	})
}

var errPartial = errors.New("not all rows are at hand, so let the query work it out")

// extremes returns the rows that share a column's highest value, or its lowest.
func (sh *sheet) extremes(column int, top bool) ([]int, error) {
	ranked := sh.ranked(column)
	switch {
	case len(ranked) == 0:
		return nil, errors.New("that column holds no numbers")
	case sh.Partial && !sh.isSortedBy(column, top):
		return nil, errPartial
	case !top:
		slices.Reverse(ranked)
	}
	extreme := sh.values[column][ranked[0]]
	return slices.DeleteFunc(ranked, func(row int) bool { return sh.values[column][row] != extreme }), nil
}
