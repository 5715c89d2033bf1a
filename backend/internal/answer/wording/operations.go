package wording

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
)

var (
	operationPrefix  = lazy.Regexp(`^\s*(total|share|count|top|bottom|change|difference)\s*(?::|$)`)
	conditionPattern = lazy.Regexp(`^(.+?)\s*(<=|>=|<>|!=|<|>|=)\s*(.+)$`)
)

// resolve works out what a reference stands for.
func (f filler) resolve(body string) (filling, error) {
	operation := ""
	if match := operationPrefix().FindStringSubmatch(body); match != nil {
		// {total} and {count} are cells if a result has such a column.
		if _, _, err := f.column(match[1]); err != nil || strings.Contains(match[0], ":") {
			operation, body = match[1], body[len(match[0]):]
		}
	}
	args := strings.Split(body, "|")
	for i := range args {
		args[i] = strings.TrimSpace(args[i])
	}
	switch operation {
	case "count":
		return f.count(args[0])
	case "total", "top", "bottom":
		return f.ofColumn(operation, args[0])
	case "change", "difference":
		return f.compare(operation == "change", args)
	}
	sh, cell, err := f.cell(args[0])
	if err != nil {
		return filling{}, err
	}
	found := fact{source: FromCell, table: sh.index, cells: []Cell{cell}, rows: []int{cell.Row}}
	value := sh.values[cell.Column][cell.Row]
	switch total, _ := sh.sum(cell.Column, sh.allRows()); {
	case operation == "share" && (!sh.isWhole() || !sh.adds(cell.Column) || total == 0 || math.IsNaN(value)):
		return filling{}, errors.New("these rows do not add up to a whole, so let the query work the share out")
	case operation == "share":
		found.source = FromArithmetic
		return f.percent(value / total).of(found), nil
	case math.IsNaN(value) || !slices.Contains(sh.measures, cell.Column):
		return filling{before: words.Clip(sh.Rows[cell.Row][cell.Column].String(), maxLabelLength)}, nil
	}
	return f.cellOf(sh, cell).of(found), nil
}

func (found filling) of(f fact) filling {
	found.fact = f
	return found
}

func (f filler) ofColumn(operation, name string) (filling, error) {
	sh, column, err := f.column(name)
	if err != nil {
		return filling{}, err
	}
	if operation != "total" {
		rows, err := sh.extremes(column, operation == "top")
		var labels []string
		for _, row := range rows {
			labels = append(labels, sh.label(row))
		}
		return filling{before: strings.Join(labels, " / ")}, err
	}
	total, cells := sh.sum(column, sh.allRows())
	switch {
	case sh.Partial:
		return filling{}, errPartial
	case !sh.adds(column) || len(cells) == 0:
		return filling{}, errors.New("that column does not add up")
	}
	return f.amountOf(sh, column, total).of(fact{source: FromArithmetic, table: sh.index, cells: cells}), nil
}

func (f filler) count(condition string) (filling, error) {
	match := conditionPattern().FindStringSubmatch(condition)
	if match == nil {
		at := slices.IndexFunc(f.sheets, func(sh *sheet) bool { return condition == "" || "#"+sh.Name == condition })
		if at < 0 || f.sheets[at].Total == 0 && f.sheets[at].Partial {
			return filling{}, errors.New("write {count: column > 0}, or let the query count")
		}
		return f.amount(float64(f.sheets[at].Total)).of(fact{source: FromArithmetic, table: at}), nil
	}
	sh, column, err := f.column(match[1])
	if err == nil && sh.Partial {
		err = errPartial
	}
	if err != nil {
		return filling{}, err
	}
	wanted, n := strings.Trim(match[3], `'"`), 0
	bound, notNumber := strconv.ParseFloat(wanted, 64)
	other := sh.columnNamed(wanted)
	for row, value := range sh.values[column] {
		order := strings.Compare(strings.ToLower(sh.Rows[row][column].Text), strings.ToLower(wanted))
		if other >= 0 {
			bound, notNumber = sh.values[other][row], nil
		}
		if notNumber == nil {
			if order = cmp.Compare(value, bound); math.IsNaN(value + bound) {
				continue
			}
		}
		if strings.Contains(strings.Replace(match[2], "!=", "<>", 1), []string{"<", "=", ">"}[order+1]) {
			n++
		}
	}
	return f.amount(float64(n)).of(fact{source: FromArithmetic, table: sh.index}), nil
}

// compare fills in how the second cell stands to the first, with the words for a rise or for a fall.
func (f filler) compare(relative bool, args []string) (filling, error) {
	if len(args) != 2 && len(args) != 4 {
		return filling{}, errors.New("give two cells, and then the words for a rise and for a fall")
	}
	baseSheet, base, baseErr := f.cell(args[0])
	sh, cell, err := f.cell(args[1])
	if err = cmp.Or(baseErr, err); err != nil {
		return filling{}, err
	}
	from, to := baseSheet.values[base.Column][base.Row], sh.values[cell.Column][cell.Row]
	change := to - from
	switch {
	case math.IsNaN(change) || relative && from == 0:
		return filling{}, errors.New("those cells have no such change")
	case len(args) == 4 && change == 0:
		return filling{}, errors.New("the two are equal, so say that")
	case len(args) == 4 && (directionOf(args[2]) < 0 || directionOf(args[3]) > 0):
		return filling{}, errors.New("the words for a rise must come first")
	case sh == baseSheet && sh.when[base.Row] > sh.when[cell.Row] && len(args) == 4 &&
		isMovement(firstMovement(args[2])):
		return filling{}, errors.New("the earlier period must come first")
	}
	found := f.amountOf(sh, cell.Column, math.Abs(change))
	if relative {
		found = f.percent(math.Abs(change / from))
	}
	phrase := map[bool]string{true: "−#", false: "+#"}[change < 0]
	if len(args) == 4 {
		phrase = map[bool]string{true: args[3], false: args[2]}[change < 0]
	}
	before, after, placed := strings.Cut(phrase, "#")
	if !placed {
		before += " "
	}
	found.before, found.after = before, found.after+after
	found.fact = fact{source: FromArithmetic, table: sh.index, cells: []Cell{cell}, value: change}
	if sh == baseSheet {
		found.cells = append(found.cells, base)
	}
	return found, nil
}

func firstMovement(phrase string) string {
	parts := words.Split(phrase)
	if at := slices.IndexFunc(parts, isMovement); at >= 0 {
		return parts[at]
	}
	return ""
}

func directionOf(phrase string) int {
	switch parts := words.Split(phrase); {
	case slices.ContainsFunc(parts, slices.Concat(rising, greater, above).has):
		return 1
	case slices.ContainsFunc(parts, slices.Concat(falling, lesser, below).has):
		return -1
	}
	return 0
}
