package calendar_test

import (
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
)

var (
	today  = time.Date(2026, 2, 18, 0, 0, 0, 0, time.UTC)
	fiscal = calendar.Calendar{YearStarts: time.April, WeekStarts: time.Sunday}
)

func TestPeriodsFollowTheCalendar(t *testing.T) {
	for text, want := range map[string][2]string{
		"last month":         {"2026-01-01 2026-01-31", "2026-01-01 2026-01-31"},
		"Last  3 Months":     {"2025-11-01 2026-01-31", "2025-11-01 2026-01-31"},
		"this week":          {"2026-02-16 2026-02-22", "2026-02-15 2026-02-21"},
		"yesterday":          {"2026-02-17 2026-02-17", "2026-02-17 2026-02-17"},
		"last fiscal year":   {"2025-01-01 2025-12-31", "2024-04-01 2025-03-31"},
		"YTD":                {"2026-01-01 2026-12-31", "2025-04-01 2026-03-31"},
		"2025":               {"2025-01-01 2025-12-31", "2025-01-01 2025-12-31"},
		"FY2026":             {"2026-01-01 2026-12-31", "2025-04-01 2026-03-31"},
		"Q4 2025":            {"2025-10-01 2025-12-31", "2026-01-01 2026-03-31"},
		"March":              {"2025-03-01 2025-03-31", "2025-03-01 2025-03-31"},
		"2024-02 to 2024-03": {"2024-02-01 2024-03-31", "2024-02-01 2024-03-31"},
	} {
		for i, c := range []calendar.Calendar{calendar.Default, fiscal} {
			p, ok := c.Parse(text, today, today)
			if got := p.Start.Format(time.DateOnly) + " " + p.Last().Format(time.DateOnly); !ok || got != want[i] {
				t.Errorf("%q in calendar %d is %s", text, i, got)
			}
		}
	}
	for _, text := range []string{"", "soon", "2026-13", "2026-03-08 to 2026-03-02", "last 0 days"} {
		if p, ok := calendar.Default.Parse(text, today, today); ok {
			t.Errorf("%q was read as %v", text, p)
		}
	}
}

func FuzzALabelReadsBackAsItsPeriod(f *testing.F) {
	f.Add(uint16(20_000), uint8(4), "last 12 weeks")
	f.Fuzz(func(t *testing.T, days uint16, month uint8, text string) {
		c := calendar.Calendar{YearStarts: time.Month(month%12 + 1)}
		day := time.Unix(int64(days)*86400, 0).UTC()
		for _, grain := range []calendar.Grain{calendar.Day, calendar.Month, calendar.Quarter, calendar.Year} {
			if p, ok := c.Parse(c.Label(grain, day), day, day); !ok || !p.Start.Equal(c.Start(grain, day)) {
				t.Errorf("%s reads back as %v", c.Label(grain, day), p)
			}
		}
		if p, ok := c.Parse(text, day, day); ok && p.Days() < 1 {
			t.Errorf("%q has no days", text)
		}
	})
}
