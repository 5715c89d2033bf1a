package dates_test

import (
	"fmt"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func texts(stored ...string) (values []source.Value) {
	for _, text := range stored {
		values = append(values, source.Value{Kind: source.Text, Text: text})
	}
	return values
}

func TestEachFormGivesTheSameDayInGoAndInSQL(t *testing.T) {
	const day = "2024-03-25"
	src, err := sqlite.Open(t.Context(), testkit.Database(t, "CREATE TABLE t(a)"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	for stored, kind := range map[string]dates.Kind{
		"2024-03-25": dates.ISO, "2024-03-25T18:30:00": dates.ISO, "2024/3/25": dates.YearFirst,
		"25.03.2024": dates.DayFirst, "25/3/2024 9:15": dates.DayFirst, "03/25/2024": dates.MonthFirst,
		"3/25/2024": dates.MonthFirst, "20240325": dates.Compact, "1711391400": dates.EpochSeconds,
		"1711391400000": dates.EpochMillis, "2460395.25": dates.Julian, "1711391400000000": dates.EpochMicros,
		"733084200.5": dates.CoreData, "13355865000000000": dates.WebKit, "638469882000000000": dates.Ticks,
	} {
		form := dates.Detect(&source.Column{Name: "d"}, texts(stored), true)
		if got, _ := form.Day(stored); form.Kind != kind || got.Format(time.DateOnly) != day {
			t.Errorf("%s was read as %s, %s", stored, form.Kind, got)
		}
		sql := fmt.Sprintf("SELECT %s FROM (SELECT '%s' AS d)", form.SQL(sqlite.Dialect(), "d"), stored)
		rows, err := source.Collect(t.Context(), src, sql, 1)
		if err != nil || rows[0][0].Text != day {
			t.Errorf("%s in SQL gave %v, %v", stored, rows, err)
		}
	}
}

func TestDayAndMonthAreNeverGuessed(t *testing.T) {
	for kind, stored := range map[dates.Kind][]string{
		dates.EitherFirst: {"01/02/2024", "03/04/2024"},
		dates.DayFirst:    {"01/02/2024", "13/04/2024"},
		dates.Mixed:       {"13/02/2024", "02/13/2024"},
	} {
		form := dates.Detect(&source.Column{Name: "d"}, texts(stored...), false)
		if form.Kind != kind || (form.SQL(sqlite.Dialect(), "d") != "") != (kind == dates.DayFirst) {
			t.Errorf("%q gave %+v", stored, form)
		}
	}
}

func TestNumbersAreDatesOnlyWhereExpected(t *testing.T) {
	if form := dates.Detect(&source.Column{Name: "d"}, texts("1711391400"), false); form.Kind != "" {
		t.Errorf("got %+v", form)
	}
}

func TestCoreDataIsToldFromSecondsSince1970(t *testing.T) {
	for _, c := range []struct{ name, stored, want string }{
		{"ZCREATIONDATE", "733084200", "seconds since 2001 (Apple Core Data)"},
		{"created_at", "733084200", "what seem to be seconds since 2001 (Apple Core Data)"},
		{"born_on", "733084200", "seconds since 1970"},
		{"ZCREATIONDATE", "1711391400", "seconds since 1970"},
	} {
		if got := dates.Detect(&source.Column{Name: c.name}, texts(c.stored), true).String(); got != c.want {
			t.Errorf("%s of %s was read as %s", c.name, c.stored, got)
		}
	}
}
