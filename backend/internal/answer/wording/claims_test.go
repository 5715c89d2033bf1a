package wording_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/wording"
)

// sentences holds, a line each, what may be said of a query's result. A line that begins with ! is false.
var sentences = []struct{ question, sql, lines string }{
	{"Revenue by region?", byRegion, `
		North led with €60,250, ahead of South at €33,500 and North East at €6,130.
		North brought in the most (€60,250.40), followed by South (€33,500.25).
		North and South made 60,250 and 33,500 respectively.
		With 60,250, North was the largest region; North East was the smallest.
		Revenue was highest in North at about €60k, or 60% of the €99,881 total.
		North made 26,750 more than South, and South made 44.4% less than North.
		North made 80% more than South and nearly 10 times as much as North East.
		North and South together made 93,751, or 94% of revenue.
		The top two regions brought 93.9% of revenue.
		Across 3 regions, revenue was 99,880.75 from 6 orders, an average of 33,294 for each region.
		North had 3 orders, South 2 orders, and North East just one.
		North made 60,250, while the Southern region made 33,500.
		South was second highest with 33,500, behind North.
		North is ahead of South, which is ahead of North East.
		North averaged 20,083 per order.
		**North**: 60,250.40
		Der Norden führt mit rund 60 Tsd. €, der Süden folgt mit 33.500,25 €.
		Northの売上は6万250ユーロ、Southは3万3,500ユーロです。
		! South led with €60,250, ahead of North at €33,500.
		! North and South made 33,500 and 60,250 respectively.
		! South made 60,250.
		! North made 6,130.
		! North made 99,881.
		! Revenue was 33,500 in North and 60,250 in South.
		! South made 60,250 and North came second.
		! South made the most, with 33,500.
		! North was the lowest.
		! South is ahead of North.
		! North made 26,750 less than South.
		! North made 44.4% more than South.
		! North made $60,250.
		! North had 2 orders.
		! There are seven regions.
		! North made 60,250, excluding void sales.`},
	{"Top two?", byRegion + " LIMIT 2", `
		North has 64% of the top 2.
		! North has 64% of revenue.`},
	{"By month?", byMonth, `
		Revenue peaked at 39,400 in February 2024, then fell 38.8% in March to 24,100.
		Revenue rose from 6,130 in December 2023 to 24,100 in March 2024, up 293%.
		February was the best month (39,400), and December the weakest (6,130).
		Revenue grew by 9,150 in February. It rose in 2 of the 4 months.
		March was 20.3% lower than January.
		Revenue in 2024 came to 93,750.65.
		Revenue rose until February and fell after February.
		February brought 39% of revenue.
		! Revenue rose in March.
		! Revenue fell by 9,150 in February.
		! January was the best month.
		! February brought 30% of revenue.
		! Revenue was 30,250 in February.`},
	{"March against February?", twoLast, `
		Revenue fell 38.8% in March, to 24,100 from 39,400.
		Revenue was down 15,300 (−38.8%).
		February was 63.5% higher than March.
		Der Umsatz sank im März um 38,8 %.
		Revenue did not rise in March.
		! Revenue rose 38.8% in March.
		! Revenue fell 63.5% in March.
		! Revenue rose from 39,400 to 24,100.
		! Revenue increased.
		! Der Umsatz stieg im März um 38,8 %.`},
	{"Who is over budget?", variance, `
		3 teams are over budget; Sales by 49,428 (25%).
		Three of the 5 teams are over budget, and two are under.
		G&A is 24,563 under budget (13.1%), and Legal spent nothing of its 22,000.
		Sales used 125% of its budget, and is the most over budget.
		G&A has a variance of -24,562.79.
		! 2 teams are over budget.
		! G&A is 24,563 over budget.
		! Sales is 49,428 under budget.
		! Legal is over budget.
		! Sales has a variance of -49,428.
		! G&A made a profit of 24,563.`},
	{"Who is over budget?", "SELECT team, budget - actual AS variance FROM teams", `
		Sales is 49,428 over budget.
		! G&A is 24,563 over budget.`},
	{"This month against last?", "SELECT 120.0 AS this_month, 100.0 AS last_month", `
		Sales are up 20% on last month, from 100 to 120.
		! Sales are down 20%.
		! Sales are up 16.7%.`},
	{"Do we have 5,000 customers in 2024?", howMany, `
		No, you have 6 customers, not 5,000.
		No: with 6 customers you are well short of 5,000.
		There are fewer than 5,000 customers.
		! Yes, you have 5,000 customers.
		! You have 2,025 customers.
		! You have 2025 customers.
		! You had 6 customers in 2024.
		! You have 1 customer.
		! You have $6.
		! South has 6 customers.`},
	{"Big sales in Christmas week?", howMany + " WHERE amount > 500 AND day >= '2023-12-21' AND day < '2023-12-28'", `
		There was 1 sale over €500 (December 21–27, 2023).
		From 21 to 27 December there was 1 sale of 500 or more.
		Vom 21.12.2023 bis 27.12.2023 gab es 1 Verkauf über 500 €.
		! There were 500 sales.
		! There was 1 sale (December 14–17).`},
	{"Fees?", "SELECT sum(fee_cents) AS fees FROM sales WHERE status = 'paid'", `
		Fees came to €42.25, excluding void sales.
		Fees came to 4,225 cents.
		! Fees came to €4,225.`},
	{"How many are void?", "SELECT avg(status = 'void') AS voided, avg(amount) AS mean FROM sales", `
		16.7% are void, and the mean is 16.6 thousand.
		! 0.17% are void.`},
}

func TestTrueSentencesStandAndFalseOnesDoNot(t *testing.T) {
	run := evidenceOf(t)
	for _, group := range sentences {
		evidence := run(group.question, group.sql)
		for line := range strings.Lines(strings.TrimSpace(group.lines)) {
			text, isFalse := strings.CutPrefix(strings.TrimSpace(line), "! ")
			if faults := check(t, text, evidence).Faults; isFalse != (len(faults) > 0) {
				t.Errorf("%q is %v, but drew %q", text, !isFalse, faults)
			}
		}
	}
}

func TestOnlyTheTrueShareOfARowPasses(t *testing.T) {
	run := evidenceOf(t)
	for _, sql := range []string{byRegion, "SELECT * FROM (" + byRegion + ") UNION ALL SELECT 'West', 45, 7"} {
		evidence, passed := run("", sql), []int{}
		for n := 1; n < 100; n++ {
			if len(check(t, fmt.Sprintf("North brought %d%% of revenue.", n), evidence).Faults) == 0 {
				passed = append(passed, n)
			}
		}
		if !slices.Equal(passed, []int{60}) {
			t.Errorf("%s: %v pass", sql, passed)
		}
	}
}

func TestAnEarlierFigureStaysWithWhatItWasOf(t *testing.T) {
	evidence := evidenceOf(t)("And North?", howMany+" WHERE region = 'North'")
	evidence.Earlier = []wording.Earlier{{SQL: howMany + " WHERE region = 'West'", Rows: "\ncustomers\n619\n"}}
	for text, isTrue := range map[string]bool{
		"North has 619 customers.": false, "North has 3 customers, against 619 in West.": true,
	} {
		if faults := check(t, text, evidence).Faults; isTrue != (len(faults) == 0) {
			t.Errorf("%q drew %q", text, faults)
		}
	}
}
