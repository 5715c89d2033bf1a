package board_test

import (
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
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
func pinned(sql string, moves board.Unit, period string) board.Query {
	first, last, _ := strings.Cut(period, " ")
	return board.Query{SQL: sql, Tree: parse(sql), Written: written, Moves: moves, FirstDay: first, LastDay: last}
}

const november = "2023-11-01 2023-11-30"

func TestDatesMoveByTheUnit(t *testing.T) {
	for name, c := range map[string]struct {
		moves                board.Unit
		period, before, want string
	}{
		"last month": {board.Month, november,
			"d BETWEEN '2023-11-01' AND '2023-11-30 23:59:59' AND n > 2000",
			"d BETWEEN '2024-02-01' AND '2024-02-29 23:59:59' AND n > 2000"},
		"exclusive ends": {board.Month, november,
			"d > DATE '2023-10-31' AND d < ('2023-12-01');", "d > DATE '2024-01-31' AND d < ('2024-03-01');"},
		"a pattern": {board.Month, november, "d LIKE '2023-11-%'", "d LIKE '2024-02-%'"},
		"a month and its year": {board.Month, november,
			"strftime('%m', d) = '11' AND strftime('%Y', d) = '2023'",
			"strftime('%m', d) = '02' AND strftime('%Y', d) = '2024'"},
		"the same as numbers": {board.Month, "",
			"month(d) = 11 AND 2023 = EXTRACT(YEAR FROM d)", "month(d) = 2 AND 2024 = EXTRACT(YEAR FROM d)"},
		"part of last month": {board.Month, "2023-11-14 2023-11-20",
			"d BETWEEN '2023-11-14' AND '2023-11-20'", "d BETWEEN '2024-02-14' AND '2024-02-20'"},
		"late deliveries last month": {board.Month, november,
			"d LIKE '2023-11%' AND date_diff('day', d, sent) > 30",
			"d LIKE '2024-02%' AND date_diff('day', d, sent) > 30"},
		"over 2,000 this year": {board.Year, "2023-01-01 2023-12-31",
			"total > 2000 AND strftime('%Y', day) = '2023'", "total > 2000 AND strftime('%Y', day) = '2024'"},
		"an amount that equals the year": {board.Year, "",
			"total > 2023 AND CAST(strftime('%Y', d) AS INT) IN (2022, 2023)",
			"total > 2023 AND CAST(strftime('%Y', d) AS INT) IN (2023, 2024)"},
		"a year from a subquery": {board.Year, "",
			"id IN (SELECT id FROM (SELECT id, year(d) AS y FROM u) v WHERE v.y = 2023)",
			"id IN (SELECT id FROM (SELECT id, year(d) AS y FROM u) v WHERE v.y = 2024)"},
		"this year's March": {board.Year, "", "month(d) = 3 AND year(d) = 2023", "month(d) = 3 AND year(d) = 2024"},
		"this year so far": {board.Year, "2023-01-01 2023-12-14",
			"d >= '2023-01-01' AND d <= '2023-12-14'", "d >= '2024-01-01' AND d <= '2024-03-05'"},
		"a year that starts in April": {board.Year, "2023-04-01 2024-03-31",
			"d >= '2023-04-01' AND d < '2024-04-01'", "d >= '2023-04-01' AND d < '2024-04-01'"},
		"last quarter": {board.Quarter, "2023-07-01 2023-09-30",
			"d >= '2023-07-01' AND d < '2023-10-01'", "d >= '2023-10-01' AND d < '2024-01-01'"},
		"the past 30 days":      {board.Day, "2023-11-14 2023-12-14", "d >= '2023-11-14'", "d >= '2024-02-04'"},
		"the last three months": {board.Month, "", "d >= '2023-09-14'", "d >= '2023-12-05'"},
		"last week": {board.Week, "2023-12-04 2023-12-10",
			"d BETWEEN '2023-12-04' AND '2023-12-10'", "d BETWEEN '2024-02-26' AND '2024-03-03'"},
		"a week that starts on Sunday": {board.Week, "2023-12-03 2023-12-09",
			"d BETWEEN '2023-12-03' AND '2023-12-09'", "d BETWEEN '2024-02-25' AND '2024-03-02'"},
	} {
		if got, stuck := pinned(where+c.before, c.moves, c.period).On(today); stuck || got != where+c.want {
			t.Errorf("%s: got %s (stuck: %v)", name, got, stuck)
		}
	}
}

func TestDatesThatCannotAllMoveSafelyAreStuck(t *testing.T) {
	for name, c := range map[string]struct {
		moves             board.Unit
		period, condition string
	}{
		"a date outside the period":      {board.Month, november, "d BETWEEN '2020-01-01' AND '2023-11-30'"},
		"the next month is not an end":   {board.Month, november, "strftime('%Y-%m', d) IN ('2023-11', '2023-12')"},
		"a year by months":               {board.Month, "", "strftime('%Y', d) = '2023'"},
		"a month by weeks":               {board.Week, "", "d LIKE '2023-11%'"},
		"a month with no year":           {board.Month, "", "month(d) = 11"},
		"a range of months":              {board.Month, "", "month(d) >= 9 AND year(d) = 2023"},
		"a quarter as a number":          {board.Quarter, "", "quarter(d) = 3 AND year(d) = 2023"},
		"a week that looks like a month": {board.Month, "", "strftime('%Y-%W', d) = '2023-11'"},
		"a day of the month":             {board.Month, "", "d LIKE '2023-12%' AND strftime('%d', d) <= '14'"},
		"a year in a column of its own":  {board.Year, "", "fiscal_year = 2022"},
		"the same in another language":   {board.Year, "2022-01-01 2022-12-31", "jahr = 2022"},
		"another way to write a day":     {board.Day, "", "d = '13/12/2023'"},
		"a year that is worked out":      {board.Year, "", "year(d) = 2023 - 1"},
		"a start that is not from today": {board.Year, "2023-04-06 2023-12-14", "d >= '2023-04-06'"},
		"a later row of VALUES":          {board.Day, "", "d IN (VALUES ('2023-12-01'), ('2023-12-02'))"},
		"a query that cannot be parsed":  {board.Month, "", "d LIKE '2023-11%' ) ("},
	} {
		query := pinned(where+c.condition, c.moves, c.period)
		if got, stuck := query.On(today); !stuck || got != query.SQL || !query.HasDates() {
			t.Errorf("%s: got %s (stuck: %v, has dates: %v)", name, got, stuck, query.HasDates())
		}
	}
}

func TestThirtyDaysOnLastMonthHasMovedAndEasterWeekHasNot(t *testing.T) {
	later := written.AddDate(0, 0, 30)
	lastMonth := pinned(where+"d BETWEEN '2023-11-01' AND '2023-11-30'", board.Month, november)
	if got, _ := lastMonth.On(later); got != where+"d BETWEEN '2023-12-01' AND '2023-12-31'" {
		t.Errorf("last month became %s", got)
	}
	for _, moves := range []board.Unit{board.Never, "", "sometimes"} {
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
		query := pinned(where+condition, board.Month, november)
		if got, stuck := query.On(today); stuck || got != query.SQL || query.HasDates() {
			t.Errorf("%s: got %s (stuck: %v, has dates: %v)", condition, got, stuck, query.HasDates())
		}
	}
}

func FuzzDates(f *testing.F) {
	f.Add("strftime('%m', d) = '11' AND d BETWEEN '2023-11-01' AND 2023", "month", november)
	f.Add("CASE year(d) WHEN 2023 THEN d > '2023-02-28' END", "year", "")
	f.Fuzz(func(t *testing.T, condition, moves, period string) {
		covered(condition)
		query := pinned(where+condition, board.Unit(moves), period)
		moved, stuck := query.On(today)
		withoutDigits := strings.NewReplacer(
			"0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "").Replace
		if stuck && moved != query.SQL || withoutDigits(moved) != withoutDigits(query.SQL) {
			t.Errorf("the query became %q (stuck: %v)", moved, stuck)
		}
	})
}
