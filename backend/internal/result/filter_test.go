package result_test

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
)

const anyColumn, id, day, status, quantity, amount = -1, 0, 1, 2, 3, 4

// filtered gives the last letters of the IDs that pass.
func filtered(ctx context.Context, a result.Arrangement) (kept string, err error) {
	text, number := source.TextValue, source.ExactValue
	rows := [][]source.Value{
		{number("5001"), text("2023-12-31"), text("Paid"), number("5"), source.RealValue(0.1 + 0.2)},
		{number("5002"), text("2024-02-01T10:30:00"), text("unpaid"), number("15"), number("150.25")},
		{number("5003"), text("2024-12-31 23:59"), text("Zoë"), number("-2"), number("1200.5")},
		{number("5004"), text("2025-01-02"), text("90"), number("9007199254740993"), number("200")},
		{number("5005"), {}, {}, {}, {}},
	}
	contents := []result.Content{result.Codes, result.Dates, result.Texts, result.Amounts, result.Amounts}
	feed := a.Apply(source.RowsFeed(make([]string, len(contents)), rows), contents, 1<<20)
	err = feed.Each(ctx, func([]string) error { return nil }, func(row []source.Value) error {
		kept += row[0].Text[3:]
		return nil
	})
	return kept, err
}

func TestAFilterIsReadAsSuitsItsColumn(t *testing.T) {
	for column, cases := range map[int]map[string]string{
		day: {
			">= 2024": "234", "> 2024": "4", "2024": "23", "> 31/12/2024": "4", "<= 12/31/2024": "123",
			"01.02.2024": "2", "February 2024": "2", "2/2024": "2", "2024-Q4": "3", "2023-2024": "123",
			"2023-12-31 to 1 Feb 2024": "12", "<> 2024": "145", "10:30": "2", "> 2024-02-01 10:00": "234", "=": "5",
			"last year": "", "soon": "date", "> March": "date",
		},
		amount: {
			"> $1,000": "3", "100-200": "24", "100 to 199.99": "2", "1,200.50 €": "3", "0.3": "1", "≥ 200": "34",
			"<> 200": "1235", "200-100": "number", "> lots": "number",
		},
		quantity:  {"5": "1", "-2": "3", "-3 - 5": "13", "> 9007199254740992": "4", "<>": "1234"},
		id:        {"5002": "2", "> 5003": "45"},
		status:    {"paid": "12", "= paid": "1", "ZOE": "3", "!= paid": "2345", "< 100": "4", "> u": "23"},
		anyColumn: {"<> paid": "2345", "> 1000": "34", "5": "1", "5002": "2", "> 31/12/2024": "4", "> lots": "column"},
	} {
		for typed, want := range cases {
			if typed == "last year" {
				// What that keeps depends on today, but it must be understood.
				want, _ = filtered(t.Context(), result.Arrangement{Filters: []result.Filter{{
					Column: column, Text: strconv.Itoa(time.Now().Year() - 1),
				}}})
			}
			got, err := filtered(t.Context(), result.Arrangement{Filters: []result.Filter{{Column: column,
				Text: typed}}})
			if isRefusal := want > "9"; isRefusal != (err != nil) || !isRefusal && got != want ||
				isRefusal && !strings.Contains(err.Error(), want) {
				t.Errorf("%q in column %d: got %q, %v; want %s", typed, column, got, err, want)
			}
		}
	}
}

func TestFiltersFollowTheUsersWayOfWriting(t *testing.T) {
	for want, a := range map[string]result.Arrangement{
		"3":  {Decimal: ",", Filters: []result.Filter{{Column: amount, Text: "= 1.200,5"}}},
		"4":  {MonthFirst: true, Filters: []result.Filter{{Column: day, Text: "01/02/2025"}}},
		"15": {Filters: []result.Filter{{Column: status, Values: []string{"Paid", ""}}}},
		"24": {Rows: []int{3, 1}},
	} {
		if got, err := filtered(t.Context(), a); got != want || err != nil {
			t.Errorf("%+v: got %q, %v", a, got, err)
		}
	}
}

func FuzzFilter(f *testing.F) {
	f.Add(">= 1.200,5", ",", amount)
	f.Add("1/2/2024 to March 2025", ".", day)
	f.Fuzz(func(t *testing.T, typed, decimal string, column int) {
		arrangement := result.Arrangement{Filters: []result.Filter{{Column: column, Text: typed}}, Decimal: decimal}
		if _, err := filtered(t.Context(), arrangement); err != nil && !problem.Is(err, problem.BadInput) {
			t.Error(err)
		}
	})
}
