package period_test

import (
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/period"
)

const where = "SELECT count(*) FROM t WHERE "

// The queries are written on a Thursday, and moved to a Tuesday in the next year.
var (
	written = time.Date(2023, 12, 14, 23, 0, 0, 0, time.Local)
	today   = time.Date(2024, 3, 5, 1, 0, 0, 0, time.Local)
)

func parse(sql string) *sqltree.Tree {
	tree, _ := sqltree.Parse(sql, &source.Catalog{}, source.Dialect{Typed: true})
	return tree
}

// pinned takes a period as "first last", or empty.
func pinned(sql string, moves period.Unit, days string) period.Query {
	first, last, _ := strings.Cut(days, " ")
	return period.Query{SQL: sql, Tree: parse(sql), Written: written, Moves: moves, FirstDay: first, LastDay: last}
}

const november = "2023-11-01 2023-11-30"

func TestDatesMoveByTheUnit(t *testing.T) {
	for name, c := range map[string]struct {
		moves                period.Unit
		period, before, want string
	}{
		"last month": {period.Month, november,
			"d BETWEEN '2023-11-01' AND '2023-11-30 23:59:59' AND n > 2000",
			"d BETWEEN '2024-02-01' AND '2024-02-29 23:59:59' AND n > 2000"},
		"exclusive ends": {period.Month, november,
			"d > DATE '2023-10-31' AND d < ('2023-12-01');", "d > DATE '2024-01-31' AND d < ('2024-03-01');"},
		"a pattern": {period.Month, november, "d LIKE '2023-11-%'", "d LIKE '2024-02-%'"},
		"a month and its year": {period.Month, november,
			"strftime('%m', d) = '11' AND strftime('%Y', d) = '2023'",
			"strftime('%m', d) = '02' AND strftime('%Y', d) = '2024'"},
		"the same as numbers": {period.Month, "",
			"month(d) = 11 AND 2023 = EXTRACT(YEAR FROM d)", "month(d) = 2 AND 2024 = EXTRACT(YEAR FROM d)"},
		"part of last month": {period.Month, "2023-11-14 2023-11-20",
			"d BETWEEN '2023-11-14' AND '2023-11-20'", "d BETWEEN '2024-02-14' AND '2024-02-20'"},
		"late deliveries last month": {period.Month, november,
			"d LIKE '2023-11%' AND date_diff('day', d, sent) > 30",
			"d LIKE '2024-02%' AND date_diff('day', d, sent) > 30"},
		"over 2,000 this year": {period.Year, "2023-01-01 2023-12-31",
			"total > 2000 AND strftime('%Y', day) = '2023'", "total > 2000 AND strftime('%Y', day) = '2024'"},
		"an amount that equals the year": {period.Year, "",
			"total > 2023 AND CAST(strftime('%Y', d) AS INT) IN (2022, 2023)",
			"total > 2023 AND CAST(strftime('%Y', d) AS INT) IN (2023, 2024)"},
		"a year from a subquery": {period.Year, "",
			"id IN (SELECT id FROM (SELECT id, year(d) AS y FROM u) v WHERE v.y = 2023)",
			"id IN (SELECT id FROM (SELECT id, year(d) AS y FROM u) v WHERE v.y = 2024)"},
		"this year's March": {period.Year, "", "month(d) = 3 AND year(d) = 2023", "month(d) = 3 AND year(d) = 2024"},
		"this year so far": {period.Year, "2023-01-01 2023-12-14",
			"d >= '2023-01-01' AND d <= '2023-12-14'", "d >= '2024-01-01' AND d <= '2024-03-05'"},
		"a year that starts in April": {period.Year, "2023-04-01 2024-03-31",
			"d >= '2023-04-01' AND d < '2024-04-01'", "d >= '2023-04-01' AND d < '2024-04-01'"},
		"last quarter": {period.Quarter, "2023-07-01 2023-09-30",
			"d >= '2023-07-01' AND d < '2023-10-01'", "d >= '2023-10-01' AND d < '2024-01-01'"},
		"the past 30 days":      {period.Day, "2023-11-14 2023-12-14", "d >= '2023-11-14'", "d >= '2024-02-04'"},
		"the last three months": {period.Month, "", "d >= '2023-09-14'", "d >= '2023-12-05'"},
		"last week": {period.Week, "2023-12-04 2023-12-10",
			"d BETWEEN '2023-12-04' AND '2023-12-10'", "d BETWEEN '2024-02-26' AND '2024-03-03'"},
		"a week that starts on Sunday": {period.Week, "2023-12-03 2023-12-09",
			"d BETWEEN '2023-12-03' AND '2023-12-09'", "d BETWEEN '2024-02-25' AND '2024-03-02'"},
	} {
		if got, stuck := pinned(where+c.before, c.moves, c.period).On(today); stuck || got != where+c.want {
			t.Errorf("%s: got %s (stuck: %v)", name, got, stuck)
		}
	}
}

func TestDatesThatCannotAllMoveSafelyAreStuck(t *testing.T) {
	for name, c := range map[string]struct {
		moves             period.Unit
		period, condition string
	}{
		"a date outside the period":      {period.Month, november, "d BETWEEN '2020-01-01' AND '2023-11-30'"},
		"the next month is not an end":   {period.Month, november, "strftime('%Y-%m', d) IN ('2023-11', '2023-12')"},
		"a year by months":               {period.Month, "", "strftime('%Y', d) = '2023'"},
		"a month by weeks":               {period.Week, "", "d LIKE '2023-11%'"},
		"a month with no year":           {period.Month, "", "month(d) = 11"},
		"a range of months":              {period.Month, "", "month(d) >= 9 AND year(d) = 2023"},
		"a quarter as a number":          {period.Quarter, "", "quarter(d) = 3 AND year(d) = 2023"},
		"a week that looks like a month": {period.Month, "", "strftime('%Y-%W', d) = '2023-11'"},
		"a day of the month":             {period.Month, "", "d LIKE '2023-12%' AND strftime('%d', d) <= '14'"},
		"a year in a column of its own":  {period.Year, "", "fiscal_year = 2022"},
		"the same in another language":   {period.Year, "2022-01-01 2022-12-31", "jahr = 2022"},
		"another way to write a day":     {period.Day, "", "d = '13/12/2023'"},
		"a year that is worked out":      {period.Year, "", "year(d) = 2023 - 1"},
		"a start that is not from today": {period.Year, "2023-04-06 2023-12-14", "d >= '2023-04-06'"},
		"a later row of VALUES":          {period.Day, "", "d IN (VALUES ('2023-12-01'), ('2023-12-02'))"},
		"a query that cannot be parsed":  {period.Month, "", "d LIKE '2023-11%' ) ("},
	} {
		query := pinned(where+c.condition, c.moves, c.period)
		if got, stuck := query.On(today); !stuck || got != query.SQL || !query.HasDates() {
			t.Errorf("%s: got %s (stuck: %v, has dates: %v)", name, got, stuck, query.HasDates())
		}
	}
}

func TestThirtyDaysOnLastMonthHasMovedAndEasterWeekHasNot(t *testing.T) {
	later := written.AddDate(0, 0, 30)
	lastMonth := pinned(where+"d BETWEEN '2023-11-01' AND '2023-11-30'", period.Month, november)
	if got, _ := lastMonth.On(later); got != where+"d BETWEEN '2023-12-01' AND '2023-12-31'" {
		t.Errorf("last month became %s", got)
	}
	for _, moves := range []period.Unit{period.Never, "", "sometimes"} {
		easter := pinned(where+"d BETWEEN '2023-04-03' AND '2023-04-09'", moves, "2023-04-03 2023-04-09")
		if got, stuck := easter.On(later); stuck || got != easter.SQL || !easter.HasDates() {
			t.Errorf("moving by %q, Easter week became %s (stuck: %v)", moves, got, stuck)
		}
	}
}

func TestAQueryWithNoWrittenDatesIsLeftAlone(t *testing.T) {
	for _, condition := range []string{
		"d >= date('now', '-1 month')", "strftime('%Y', d) = strftime('%Y', 'now')", "total > 2000 AND id = 1999",
		"name = '2000 Series'", "strftime('%w', d) = '0'", "years_employed > 5",
	} {
		query := pinned(where+condition, period.Month, november)
		if got, stuck := query.On(today); stuck || got != query.SQL || query.HasDates() {
			t.Errorf("%s: got %s (stuck: %v, has dates: %v)", condition, got, stuck, query.HasDates())
		}
	}
}

func FuzzDates(f *testing.F) {
	f.Add("strftime('%m', d) = '11' AND d BETWEEN '2023-11-01' AND 2023", "month", november)
	f.Add("CASE year(d) WHEN 2023 THEN d > '2023-02-28' END", "year", "")
	f.Fuzz(func(t *testing.T, condition, moves, days string) {
		covered(condition)
		query := pinned(where+condition, period.Unit(moves), days)
		moved, stuck := query.On(today)
		withoutDigits := strings.NewReplacer(
			"0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "").Replace
		if stuck && moved != query.SQL || withoutDigits(moved) != withoutDigits(query.SQL) {
			t.Errorf("the query became %q (stuck: %v)", moved, stuck)
		}
	})
}
