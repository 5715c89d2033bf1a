package planner

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
)

var (
	today = time.Date(2026, time.May, 12, 0, 0, 0, 0, time.UTC)
	// endedLastYear is the span of data that stops in October 2025.
	endedLastYear = span{first: today.AddDate(-3, 0, 0), last: today.AddDate(0, -7, 0), distinct: 800}
)

// understood describes what code makes of a reply, or is empty if it finds no usable claim.
func understood(reply string, data span) string {
	c, found := claimIn(strings.Split(reply, "\n"))
	p, err := c.resolve(calendar.Default, today, data)
	if !found || err != nil {
		return ""
	}
	return fmt.Sprintf("%s %d %s > %s", p.measure, p.direction, p.before, p.after)
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct{ reply, want string }{
		{"CHANGE: total revenue | 2026-03 | fell", "total revenue -1 February 2026 > March 2026"},
		{"CHANGE: revenue | March | fell", "revenue -1 February 2025 > March 2025"},
		{"Sure:\n1. **Change:** orders | dec | up.\r", "orders 1 November 2024 > December 2024"},
		{"`change: Umsatz | fell | --01`", "Umsatz -1 December 2024 > January 2025"},
		{"CHANGE: x | February | fell | November", "x -1 November 2024 > February 2025"},
		{"CHANGE: x | March | fell | March", "x -1 March 2024 > March 2025"},
		{"CHANGE: x | March 2024 | collapsed", "x 0 February 2024 > March 2024"},
		{"CHANGE: x | Q4", "x 0 July to September 2025 > October to December 2025"},
		{"CHANGE: x | 2026-Q1 | rose | Q1 2025", "x 1 January to March 2025 > January to March 2026"},
		{"CHANGE: x | 2025 | changed", "x 0 2024 > 2025"},
		{"CHANGE: x | last month | fell", "x -1 March 2026 > April 2026"},
		{"CHANGE: x | 2024-03-01 to 2024-03-31 | fell", "x -1 February 2024 > March 2024"},
		{"CHANGE: x | 2024-03-01 | fell", "x -1 the day of 29 February 2024 > the day of 1 March 2024"},
		{
			"CHANGE: x | 2024-03-04/2024-03-10 | fell",
			"x -1 the 7 days from 26 February 2024 to 3 March 2024 > the 7 days from 4 March 2024 to 10 March 2024",
		},
		{"CHANGE: x | France | fell", ""},
		{"CHANGE: x | 2026-13 | fell", ""},
		{"CHANGE: x | 2026-02-30 | fell", ""},
		{"CHANGE: x | 2026-03 | fell | 2025", ""},
		{"CHANGE: x | 2026-03 | fell | 2026-04", ""},
		{"CHANGE: x | 2026-03 | fell | Easter", ""},
		{"CHANGE: none", ""},
		{"Why did revenue fall in March?", ""},
	} {
		if got := understood(c.reply, endedLastYear); got != c.want {
			t.Errorf("%q: got %q, want %q", c.reply, got, c.want)
		}
	}
}

func TestAMissingYearIsNotTakenFromTheFuture(t *testing.T) {
	dueDates := span{first: today.AddDate(-1, 0, 0), last: today.AddDate(5, 0, 0), distinct: 100}
	for _, data := range []span{{}, dueDates} {
		if got := understood("CHANGE: x | June | fell", data); got != "x -1 May 2025 > June 2025" {
			t.Errorf("with %+v: got %q", data, got)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add("CHANGE: total revenue | 2026-03 | fell")
	f.Add("- **change**: x | rose | q1 2026 | 2025-01-01 to 2025-03-31\nHow many?")
	f.Fuzz(func(t *testing.T, reply string) {
		lines := strings.Split(reply, "\n")
		questionsIn(lines)
		c, _ := claimIn(lines)
		p, err := c.resolve(calendar.Default, today, endedLastYear)
		if err != nil {
			return
		}
		if p.measure == "" || p.before.days() < 1 || p.after.days() < 1 || p.before.end.After(p.after.start) {
			t.Errorf("got %+v", p)
		}
	})
}
