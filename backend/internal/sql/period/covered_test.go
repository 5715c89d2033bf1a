package period_test

import (
	"testing"

	"sqlqueryagent/backend/internal/sql/period"
)

func covered(condition string) string {
	return period.Covered(parse(where+condition), func(string) string { return "2024-02-05" })
}

func TestCovered(t *testing.T) {
	for condition, want := range map[string]string{
		"d >= '2024-02-01' AND '2024-03-01' > d":                  "February 2024",
		"strftime('%Y', d) = '2023' AND strftime('%m', d) = '11'": "November 2023",
		"d BETWEEN '2024-02-03' AND '2024-02-09'":                 "3 February 2024 to 9 February 2024",
		"d >= date('now', '-1 month')":                            "From 5 February 2024",
		"d LIKE '2023%'":                                          "2023",
		"amount > 2000":                                           "All dates",
		"total > 2000 AND strftime('%Y', d) = '2026'":             "2026",
		"n = 1 OR strftime('%Y', d) = '2026'":                     "",
		"d < '2023-01-01' OR d > '2024-01-01'":                    "",
		"strftime('%m', d) = '11'":                                "",
		"strftime('%w', d) = '0'":                                 "",
	} {
		if got := covered(condition); got != want {
			t.Errorf("%s: got %q, want %q", condition, got, want)
		}
	}
}
