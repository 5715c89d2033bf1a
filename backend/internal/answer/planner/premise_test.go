package planner

import (
	"fmt"
	"testing"
	"time"
)

var today = time.Date(2026, time.May, 12, 0, 0, 0, 0, time.UTC)

func TestPremises(t *testing.T) {
	for goal, want := range map[string]string{
		"why did revenue fall in March?":                     "revenue -1 February 2026 > March 2026",
		"Why were our paid orders so high in dec":            "paid orders 1 November 2025 > December 2025",
		"Why did sales in France drop in January 2024?":      "sales in France -1 December 2023 > January 2024",
		"Why did the number of orders change last year?":     "number of orders 0 2024 > 2025",
		"Why did revenue go down from November to February?": "revenue -1 November 2025 > February 2026",
		"Why did revenue rise in Q1 2026 compared with Q1 2025?": "revenue 1 January to March 2025 > January " +
			"to March 2026",
		"Why did revenue fall last month?":                       "revenue -1 March 2026 > April 2026",
		"Why did revenue fall in France?":                        "",
		"Why did revenue fall in March 2026 compared with 2025?": "",
		"Give me an overview of sales":                           "",
	} {
		got := ""
		if p, ok := readPremise(goal, today); ok {
			got = fmt.Sprintf("%s %d %s > %s", p.measure, p.direction, p.before, p.after)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", goal, got, want)
		}
	}
}

func FuzzPremise(f *testing.F) {
	f.Add("why did revenue fall from Q4 to q1 of 2026?")
	f.Fuzz(func(t *testing.T, goal string) {
		if p, ok := readPremise(goal, today); ok && (p.measure == "" || !p.before.start.Before(p.after.start)) {
			t.Errorf("got %+v", p)
		}
	})
}
