package board_test

import (
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var written, today = time.Date(2023, 12, 14, 23, 0, 0, 0, time.Local), time.Date(2024, 3, 5, 1, 0, 0, 0, time.Local)

func TestMove(t *testing.T) {
	const stuck = "stuck"
	for _, c := range [][3]string{
		{
			"Sales last month?", "d BETWEEN '2023-11-01' AND '2023-11-30 23:59:59' AND n > 2000",
			"d BETWEEN '2024-02-01' AND '2024-02-29 23:59:59' AND n > 2000",
		},
		{"LAST MONTH", "d LIKE '2023-11-%'", "d LIKE '2024-02-%'"},
		{
			"last month", "strftime('%m', d) = '11' AND strftime('%Y', d) = '2023'",
			"strftime('%m', d) = '02' AND strftime('%Y', d) = '2024'",
		},
		{"this year so far", "d >= '2023-01-01' AND d <= '2023-12-14'", "d >= '2024-01-01' AND d <= '2024-03-05'"},
		{"last year", "year = 2022", "year = 2023"},
		{"last quarter", "d >= '2023-07-01' AND d < '2023-10-01'", "d >= '2023-10-01' AND d < '2024-01-01'"},
		{"the past 30 days", "d >= '2023-11-14'", "d >= '2024-02-04'"},
		{"the last three months", "d >= '2023-09-14'", "d >= '2023-12-05'"},
		{"last week", "d BETWEEN '2023-12-04' AND '2023-12-10'", "d BETWEEN '2024-02-26' AND '2024-03-03'"},
		{"last month", "d >= date('now', '-1 month')", "d >= date('now', '-1 month')"},
		{"Sales in November 2023", "d LIKE '2023-11%'", "d LIKE '2023-11%'"},
		{"From 2020 up to last month", "d BETWEEN '2020-01-01' AND '2023-11-30'", stuck},
		{"last month against this year", "d >= '2023-01-01'", stuck},
	} {
		got, isStuck := board.Move(c[1], c[0], written, today)
		if isStuck && got == c[1] {
			got = stuck
		}
		if got != c[2] {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func covered(condition string) string {
	tree, _ := sqltree.Parse("SELECT count(*) FROM t WHERE "+condition, &source.Catalog{}, source.Dialect{})
	return board.Covered(tree, func(string) string { return "2024-02-05" })
}

func TestCovered(t *testing.T) {
	for condition, want := range map[string]string{
		"d >= '2024-02-01' AND '2024-03-01' > d":                  "February 2024",
		"strftime('%Y', d) = '2023' AND strftime('%m', d) = '11'": "November 2023",
		"d BETWEEN '2024-02-03' AND '2024-02-09'":                 "3 February 2024 to 9 February 2024",
		"d >= date('now', '-1 month')":                            "From 5 February 2024",
		"d LIKE '2023%'":                                          "2023",
		"amount > 2000":                                           "All dates",
		"d < '2023-01-01' OR d > '2024-01-01'":                    "",
		"strftime('%m', d) = '11'":                                "",
		"strftime('%w', d) = '0'":                                 "",
	} {
		if got := covered(condition); got != want {
			t.Errorf("%s: got %q, want %q", condition, got, want)
		}
	}
}

func FuzzPeriods(f *testing.F) {
	f.Add("strftime('%m', d) = '11' AND d BETWEEN '2023-11-01' AND 2023", "last month")
	f.Fuzz(func(t *testing.T, condition, question string) {
		covered(condition)
		if moved, stuck := board.Move(condition, question, written, today); stuck && moved != condition {
			t.Errorf("a stuck query became %q", moved)
		}
	})
}
