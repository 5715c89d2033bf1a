package result

import (
	"slices"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Filter keeps some rows. Text is read as suits the column: as words that a cell contains, a number, a day or a
// period. It may be a range, or begin with =, <>, <, <=, > or >=. "=" alone finds empty cells.
type Filter struct {
	// Column is the index of the column to look in, or -1 to look in every column.
	Column int    `json:"column"`
	Text   string `json:"text"`
	// Values, if there are any, are the only texts that the cell may have. An empty one stands for an empty cell.
	Values []string `json:"values,omitempty"`
}

// Content is what a column holds, as far as a filter is concerned.
type Content uint8

// The contents. Codes are numbers that name something, such as IDs.
const (
	Texts Content = iota
	Amounts
	Codes
	Dates
)

type cellTest func(source.Value) bool

// test returns the test of a row, or says which filter is not understood.
func (a Arrangement) test(contents []Content) (func(row []source.Value) bool, error) {
	var tests []func([]source.Value) bool
	for _, filter := range a.Filters {
		if len(filter.Values) > 0 && filter.Column >= 0 {
			ticked := map[string]bool{}
			for _, value := range filter.Values {
				ticked[value] = true
			}
			tests = append(tests, func(row []source.Value) bool { return ticked[row[filter.Column].Text] })
		}
		if strings.TrimSpace(filter.Text) == "" {
			continue
		}
		test, err := a.read(filter.Text).rowTest(filter.Column, contents)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return func(row []source.Value) bool {
		return !slices.ContainsFunc(tests, func(test func([]source.Value) bool) bool { return !test(row) })
	}, nil
}

// rowTest looks in one column or, if that is -1, in each that the text suits.
func (t typed) rowTest(column int, contents []Content) (func([]source.Value) bool, error) {
	tests := map[int]cellTest{}
	for i, content := range contents {
		// Nearly every ID is above 1,000, and nearly every word comes after it, so an order is asked only of amounts.
		isMeant := !t.isOrder() || content == Amounts || content == Dates && t.numbers == nil
		if test := t.cellTest(content); test != nil && (i == column || column < 0 && isMeant) {
			tests[i] = test
		}
	}
	if len(tests) == 0 {
		return nil, t.notUnderstood(column, contents)
	}
	return func(row []source.Value) bool {
		for i, test := range tests {
			if test(row[i]) {
				return t.sign != "<>"
			}
		}
		return t.sign == "<>"
	}, nil
}

func (t typed) notUnderstood(column int, contents []Content) error {
	advice := "cannot be compared with any column. Choose the column that you mean."
	if column >= 0 && contents[column] == Dates {
		advice = "is not understood as a date. Type a day, a period or a range, such as 2024-12-31, March 2024, " +
			">= 2024 or last month."
	} else if column >= 0 {
		advice = "is not understood as a number. Type a number or a range, such as 5, > 1000 or 100 to 200."
	}
	return problem.New(problem.BadInput, "%s %s", words.Quoted(strings.TrimSpace(t.sign+" "+t.text)), advice)
}

// cellTest returns nil if the text means nothing for such a column. For <> it gives the test of being equal.
func (t typed) cellTest(content Content) cellTest {
	switch {
	case t.text == "" && t.isOrder():
		return func(source.Value) bool { return true }
	case t.text == "":
		return func(cell source.Value) bool { return cell.Text == "" }
	case content == Texts:
		return t.textTest()
	case content != Dates && t.numbers != nil:
		return t.hasNumber
	case content != Dates:
		return nil
	case t.days != nil:
		return func(cell source.Value) bool { return cell.Text != "" && t.admits(t.days.place(cell.Text)) }
	case t.sign == "" && strings.Trim(t.text, "0123456789-: ") == "" && t.numbers == nil:
		// This is a part of a date as it is shown, such as a time of day.
		return t.textTest()
	}
	return nil
}

func (t typed) textTest() cellTest {
	wanted := fold(t.text)
	return func(cell source.Value) bool {
		switch {
		case cell.Kind == source.Null || cell.Kind == source.Blob:
			return false
		case t.numbers != nil && (t.isOrder() || cell.Kind.IsNumber()):
			return t.hasNumber(cell)
		case t.sign == "":
			return strings.Contains(fold(cell.Text), wanted) || t.isRange && t.numbers != nil && t.hasNumber(cell)
		}
		return t.admits(strings.Compare(fold(cell.Text), wanted))
	}
}

func (t typed) hasNumber(cell source.Value) bool {
	if cell.Kind.IsNumber() {
		// The cell is compared as it is shown, without the noise in a float's last digits.
		cell.Text = cell.String()
	}
	k := keyOf(cell)
	return k.class == number && cell.Kind != source.Blob && t.admits(t.numbers.place(k))
}

// fold removes letter case and accents. It takes a shortcut for plain ASCII, which most cells are.
func fold(cell string) string {
	if strings.ContainsFunc(cell, func(r rune) bool { return r > unicode.MaxASCII }) {
		return words.Fold(cell)
	}
	return strings.ToLower(cell)
}
