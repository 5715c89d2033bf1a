package chart_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

// parse reads a table written as "a,b; x,1; y,2". An empty cell is NULL, and a leading '
// forces text. A column whose name starts with + may be added up.
func parse(table string) chart.Data {
	lines := strings.Split(table, "; ")
	page := result.Page{Total: len(lines) - 1, Complete: true}
	for _, line := range lines[1:] {
		var row []source.Value
		for cell := range strings.SplitSeq(line, ",") {
			if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
				row = append(row, source.IntegerValue(n))
			} else if f, err := strconv.ParseFloat(cell, 64); err == nil {
				row = append(row, source.RealValue(f))
			} else if cell == "" {
				row = append(row, source.Value{})
			} else {
				row = append(row, source.TextValue(strings.TrimPrefix(cell, "'")))
			}
		}
		page.Rows = append(page.Rows, row)
	}
	data := chart.Data{
		Columns: chart.Describe(strings.Split(strings.ReplaceAll(lines[0], "+", ""), ","), page.Rows), Page: page,
	}
	for i, name := range strings.Split(lines[0], ",") {
		data.Columns[i].Adds = strings.HasPrefix(name, "+")
	}
	data.Stacks = func(int, int) bool { return true }
	data.Numbers = func(column int) (all []float64) {
		for _, row := range page.Rows {
			f, _ := row[column].Float()
			all = append(all, f)
		}
		return all
	}
	return data
}

func sketch(c *chart.Chart) string {
	if c == nil {
		return "none"
	}
	text := fmt.Sprintf("%s %v", c.Kind, c.Labels)
	for _, series := range c.Series {
		text += fmt.Sprintf(" %s%v", series.Name, series.Values)
	}
	return text
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ name, table, want string }{
		{"one number", "COUNT(*); 42", "figure [] Count[42]"},
		{"a name and its number", "name,total_spent; Ann,49.5", "figure [] Total spent[49.5]"},
		{"an id is no figure", "customer_id; 7", "none"},
		{"nor is one in small letters", "orderkey,customerid,paid; 7,8,9", "figure [] Paid[9]"},
		{"no rows", "country,n", "none"},
		{"only text", "name; a; b", "none"},
		{"categories", "country,n; US,3; DE,2", "bar [US DE] N[3 2]"},
		{"a missing category", "country,n; US,3; ,2", "bar [US (empty)] N[3 2]"},
		{"names before ids", "id,name,n; 1,a,3; 2,b,2", "bar [a b] N[3 2]"},
		{"full names", "FirstName,LastName,n; A,X,3; B,Y,2", "bar [A X B Y] N[3 2]"},
		{
			"measures on other scales", "country,orders,revenue; US,2,900.5; DE,3,700.5; FR,1,100.5",
			"bar [US DE FR] Revenue[900.5 700.5 100.5]",
		},
		{"rows that no label tells apart", "country,amount; US,1.5; US,2.5; DE,3.5", "none"},
		{"months keep the query's order", "month,n; Jan,1; Feb,2; Mar,3; Apr,4", "line [Jan Feb Mar Apr] N[1 2 3 4]"},
		{"months across New Year", "month,n; Nov,1; Dec,2; Jan,3", "line [Nov Dec Jan] N[1 2 3]"},
		{
			"newest first is drawn oldest first", "month,n; 2024-03,3; 2024-02,2; 2024-01,1",
			"line [2024-01 2024-02 2024-03] N[1 2 3]",
		},
		{
			"best months are a ranking", "month,n; 2024-03,9; 2023-12,8; 2024-07,1",
			"bar [2024-03 2023-12 2024-07] N[9 8 1]",
		},
		{"two periods", "year,n; 2023,1; 2024,2", "bar [2023 2024] N[1 2]"},
		{"years as numbers", "year,n; 2022,1; 2023,2; 2024,3", "line [2022 2023 2024] N[1 2 3]"},
		{"postcodes are not years", "zip,n; '2010,1; '2011,2; '2012,3", "bar [2010 2011 2012] N[1 2 3]"},
		{
			"year and month columns", "year,month,n; 2023,12,1; 2024,1,2; 2024,2,3",
			"line [2023-12 2024-01 2024-02] N[1 2 3]",
		},
		{"a line for each group, with gaps",
			"status,year,n; paid,2023,2; paid,2024,3; late,2022,4; late,2023,5; late,2024,6",
			"line [2022 2023 2024] late[4 5 6] paid[NULL 2 3]"},
	} {
		if got := sketch(parse(c.table).Choose()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestANumberThatWasGroupedByIsTheAxis(t *testing.T) {
	data := parse("rating,n; 1,30; 2,20; 3,50")
	data.Columns[0].Role = chart.Label
	if got := sketch(data.Choose()); got != "bar [1 2 3] N[30 20 50]" {
		t.Errorf("got %s", got)
	}
}

func TestSeriesThatOverlapAreNotStacked(t *testing.T) {
	data := parse("town,+orders,+late; Oslo,5,2; Rome,4,3")
	for _, separate := range []bool{true, false} {
		data.Stacks = func(int, int) bool { return separate }
		if offered := slices.Contains(data.Kinds(), chart.Stacked); offered != separate {
			t.Errorf("separate is %v, but offered is %v", separate, offered)
		}
	}
}

func TestPeriodsInNoOrderAreSorted(t *testing.T) {
	for table, want := range map[string]string{
		"month,n; 2024-02,2; 2024-03,3; 2024-01,1": "line [2024-01 2024-02 2024-03] N[1 2 3]",
		"month,n; 9,2; 10,3; 2,1":                  "line [2 9 10] N[1 2 3]",
		"month,n; Feb,2; Apr,3; Jan,1":             "line [Jan Feb Apr] N[1 2 3]",
	} {
		data := parse(table)
		if data.Unsorted = true; sketch(data.Choose()) != want {
			t.Errorf("got %s, want %s", sketch(data.Choose()), want)
		}
	}
}

func TestDaysDoNotDependOnTheTimeZone(t *testing.T) {
	c := parse("day,n; 2022-08-05,1; 2022-08-06,2; 2022-08-09,3").Choose()
	if want := time.Date(2022, 8, 5, 0, 0, 0, 0, time.UTC).UnixMilli(); c.Grain != chart.Day || c.Times[0] != want {
		t.Errorf("got %s at %d, want a day at %d", c.Grain, c.Times[0], want)
	}
}

func TestPartOfAResultIsLabelledOrNotDrawn(t *testing.T) {
	ranked, unranked := "name,n", "name,n"
	for i := range 50 {
		ranked += fmt.Sprintf("; p%d,%d", i, 100-i)
		unranked += fmt.Sprintf("; p%d,%d", i, i%7)
	}
	if c := parse(ranked).Choose(); len(c.Labels) != 15 || c.Note != "The first 15 of 50 rows." {
		t.Errorf("a long ranking: %d bars, note %q", len(c.Labels), c.Note)
	}
	if c := parse(unranked).Choose(); sketch(c) != "histogram [] Rows[8 7 7 7 7 7 7]" {
		t.Errorf("a long list: got %s", sketch(c))
	}
	c := parse(strings.Replace(ranked, ",n", ",+n", 1)).Choose()
	if len(c.Labels) != 15 || c.Labels[14] != "Other (36)" ||
		c.Series[0].Values[14].Text != "2466" || c.Series[0].Rows[14] != -1 {
		t.Errorf("a long tail that adds up: got %s", sketch(c))
	}
	data := parse("year,n; 2022,1; 2023,2; 2024,3")
	if data.Today = time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC); data.Choose().Note != "2024 is not over yet." {
		t.Errorf("this year: got %q", data.Choose().Note)
	}
	if data.Page.Notice = "Only the first 3 rows could be read."; data.Choose() != nil {
		t.Errorf("a cut-off line: got %s", sketch(data.Choose()))
	}
}

func TestOnlyHonestKindsAreOffered(t *testing.T) {
	for table, want := range map[string]string{
		"country,+n; US,3; DE,2":                            "[bar horizontal pie]",
		"country,average; US,3; DE,2":                       "[bar horizontal]",
		"country,+profit; US,3; DE,-2":                      "[bar horizontal]",
		"year,k,+n; 2023,a,1; 2023,b,2; 2024,a,3; 2024,b,4": "[bar horizontal stacked line area]",
		"year,k,n; 2023,a,1; 2023,b,2; 2024,a,3; 2024,b,4":  "[bar horizontal line]",
		"order_id,price,weight; 1,1.5,2; 2,2.5,3; 3,1.5,4":  "[bar horizontal scatter]",
		"order_id,customer_id; 1,1; 2,2; 3,3":               "[]",
	} {
		if got := fmt.Sprint(parse(table).Kinds()); got != want {
			t.Errorf("%s: got %s, want %s", table, got, want)
		}
	}
}

func TestManyGroupsAreFoldedAndEachValueKnowsItsRow(t *testing.T) {
	table := "shop,town,+n"
	for i := range 16 {
		table += fmt.Sprintf("; s%d,t%d,%d", i/8, i%8, i)
	}
	c := parse(table).Choose()
	got := sketch(c)
	if got != "stacked [s0 s1] t7[7 15] t6[6 14] t5[5 13] t4[4 12] t3[3 11] Other (3)[3 27]" ||
		fmt.Sprint(c.Series[1].Rows) != "[6 14]" {
		t.Errorf("got %s, with the rows %v", got, c.Series[1].Rows)
	}
}

func TestAnyResultGivesWholeChartsThatKeepItsSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	makers := map[string]func() string{
		"town":  func() string { return fmt.Sprint("t", random.IntN(60)) },
		"kind":  func() string { return []string{"a", "b", "c", "d", "e", "f", "g", ""}[random.IntN(8)] },
		"month": func() string { return fmt.Sprintf("2024-%02d", 1+random.IntN(12)) },
		"size":  func() string { return []string{"", "0", "-1e308", "1e308", "5e-324", "2.5"}[random.IntN(6)] },
	}
	for range 2000 {
		names := slices.Sorted(maps.Keys(makers))
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		names = names[:1+random.IntN(2)]
		table, seen, sum := strings.Join(names, ",")+",+n", map[string]bool{}, 0.0
		for range random.IntN(90) {
			row := "; "
			for _, name := range names {
				row += makers[name]() + ","
			}
			if n := random.IntN(100); !seen[row] {
				table, seen[row], sum = table+row+strconv.Itoa(n), true, sum+float64(n)
			}
		}
		data := parse(table)
		for _, kind := range data.Kinds() {
			c, drawn := data.Draw(kind), 0.0
			if kind == chart.Histogram || kind == chart.Figure {
				continue
			}
			for _, series := range c.Series {
				if len(series.Values) != len(c.Labels) || len(series.Rows) != len(c.Labels) {
					t.Fatalf("%s of %s is ragged", kind, table)
				}
				for _, value := range series.Values {
					f, _ := value.Float()
					drawn += f
				}
			}
			if drawn != sum && c.Note == "" && !slices.Contains(names, "size") {
				t.Fatalf("%s of %s adds up to %v, and says nothing", kind, table, drawn)
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	for name, want := range map[string]string{
		"CustomerId":                "Customer ID label",
		"order_year":                "Order year label",
		"COUNT(DISTINCT o.id)":      "Count measure",
		"orders_per_year":           "Orders per year measure",
		"number_of_orders":          "Number of orders measure",
		"revenue_last_year":         "Revenue last year measure",
		"ROUND(AVG(t.UnitPrice),2)": "Average unit price measure",
		"SUM(a * b)":                "Sum of value measure",
	} {
		column := chart.Describe([]string{name}, [][]source.Value{{source.IntegerValue(2024)}})[0]
		if got := column.Title + " " + string(column.Role); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
