package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const refundsScript = `CREATE TABLE refunds(day TEXT, town TEXT, amount INTEGER, discount REAL);
INSERT INTO refunds VALUES ('2024-04-01', 'Oslo', 100, 0), ('2024-04-09', 'Rome', 300, 0.1),
	('2024-07-03', 'Oslo', 50, 0), ('2024-08-04', 'Oslo', 70, 0.2), ('2024-08-05', 'Rome', 10, 0),
	('2024-08-06', 'Oslo', 10, 0), (NULL, 'Rome', 7, 0)`

func drawn(c *workspace.Chart) string {
	if c == nil {
		return "none"
	}
	text := fmt.Sprint(c.Kind, " ", c.Labels)
	for _, series := range c.Series {
		var values []string
		for _, cell := range series.Values {
			values = append(values, cell.Text)
		}
		text += " " + series.Name + "=" + strings.Join(values, ",")
	}
	return strings.TrimSpace(text + " " + c.Note)
}

func TestChartsOfPeriods(t *testing.T) {
	s := openScript(t, refundsScript, "")
	const month, dated = "SELECT strftime('%Y-%m', day) AS month, ", " FROM refunds WHERE day IS NOT NULL "
	const months = "line [2024-04 2024-05 2024-06 2024-07 2024-08] "
	for sql, want := range map[string]string{
		month + "count(*) AS n" + dated + "GROUP BY 1":    months + "N=2,0,0,1,3",
		month + "avg(amount) AS n" + dated + "GROUP BY 1": months + "N=200,,,50,30",
		month + "sum(amount) AS sum, count(*) AS n" + dated + "GROUP BY 1": months +
			"Sum=400,0,0,50,90 Shows sum. The other figures are in the table.",
		month + "sum(amount) AS n FROM refunds GROUP BY 1 ORDER BY 1": months +
			"N=400,0,0,50,90 Leaves out 1 row with no month (N: 7).",
		month + "town, count(*)" + dated + "GROUP BY 1, 2": months + "Oslo=1,0,0,1,2 Rome=1,0,0,0,1",
		// A month that the query passes over is not an empty one.
		month + "count(*) AS n" + dated + "AND strftime('%m', day) <> '05' GROUP BY 1": "bar [2024-04 2024-07 " +
			"2024-08] N=2,1,3",
		month + "count(*) AS n" + dated + "GROUP BY 1 HAVING n > 0": "bar [2024-04 2024-07 " +
			"2024-08] N=2,1,3",
		"SELECT strftime('%Y', day) - (town = 'Rome') AS year, (strftime('%m', day) + 2) / 3 AS quarter, count(*) " +
			"AS n" +
			dated + "GROUP BY 1, 2": "line [2023-Q2 2023-Q3 2023-Q4 2024-Q1 2024-Q2 2024-Q3] N=1,1,0,0,1,3",
		"SELECT substr('SunMonTueWedThuFriSat', 1 + 3 * strftime('%w', day), 3) AS name, count(*) AS n" + dated +
			"GROUP BY 1": "bar [Mon Tue Wed Sun] N=2,2,1,1",
		"SELECT town, count(*) AS orders_current_month FROM refunds GROUP BY 1": "bar [Oslo Rome] Orders current " +
			"month=4,3",
		"SELECT discount, count(*) AS n FROM refunds GROUP BY 1": "bar [0 0.1 0.2] N=5,1,1",
	} {
		if got := drawn(s.answer("c", sql, sql).Chart); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestPickedColumnsAreDrawnAndKept(t *testing.T) {
	s := openScript(t, refundsScript, "")
	const sql = "SELECT substr(day, 1, 7) AS month, town, sum(amount) AS amount, count(*) AS n, avg(amount) AS mean " +
		"FROM refunds WHERE day > '2024' GROUP BY 1, 2"
	answer := s.reply("Counts by town", llmtest.Call("query_database",
		fmt.Sprintf(`{"query": %q, "chart_columns": ["town", "N"]}`, sql)), llmtest.Text("Here it is."))
	const want = "bar [Oslo Rome] N=4,2"
	tile := must(s.Pin(s.job(), "Counts by town", ""))
	if drawn(answer.Chart) != want || drawn(must(s.Refresh(s.job(), tile.Run)).Answer.Chart) != want {
		t.Errorf("got %s", drawn(answer.Chart))
	}
	summed := result.Arrangement{Rows: answer.Chart.Series[0].Summed[1]}
	if rows := must(s.Arrange(s.job(), answer.Result.ID, summed)).Preview.Rows; len(rows) != 2 ||
		rows[1][1].Text != "Rome" {
		t.Errorf("behind Rome stand %v", rows)
	}
	if got, err := s.Draw(s.ref(answer.Result), chart.Wish{Picks: []string{"town", "mean"}}); err == nil {
		t.Errorf("averages were added up: %s", drawn(got.Chart))
	}
	if towns := must(s.Distinct(s.job(), answer.Result.ID, 1)); fmt.Sprint(towns) != "{[{{text Oslo} 3} {{text "+
		"Rome} 2}] true}" {
		t.Errorf("got %v", towns)
	}
}
