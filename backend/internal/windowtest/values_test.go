//go:build window && linux

package windowtest_test

import (
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/llm/llmtest"
)

func TestValuesStayExactAndInert(t *testing.T) {
	const markup = "<img src=x><b>hi</b>"
	model := llmtest.NewServer(t,
		llmtest.Query("SELECT '"+markup+"' AS name, 9007199254740993 AS total UNION ALL SELECT 'other', 1"),
		llmtest.Text("It is 9007199254740993 for "+markup+", see [this](other.html) ![picture](x.png)"),
		llmtest.Query("SELECT 9e999 AS a, zeroblob(5000000) AS a, NULL AS b"),
		llmtest.Text("Odd values."))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("Show the totals")
	w.WaitForAll(prose, "It is 9007199254740993 for "+markup+", see this picture")
	w.WaitForAll(cells, markup, "9,007,199,254,740,993", "other", "1")
	w.WaitFor(chartTexts, markup)
	w.WaitForAll(".answer :is(img, b, a)")

	w.Ask("Show odd values")
	w.WaitForAll(cells, "Infinity", "File data, 5 MB", "empty")
}

func TestDatesKeepTheirDayWestOfGreenwich(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Query("SELECT day, amount FROM orders ORDER BY day"), llmtest.Text("By day."))
	w := desktopWith(t, model, "TZ=America/Denver").Launch(ordersFile(t))

	w.Ask("Show sales by day")

	w.WaitFor(cells, "2022-08-05")
	w.WaitFor(chartTexts, "Aug 5, 2022")
	if labels := w.Texts(chartTexts); slices.Contains(labels, "Aug 4, 2022") || !slices.Contains(labels, "Aug 8, 2022") {
		t.Errorf("the chart's labels are %q, want 5 to 8 August", labels)
	}
}

func TestGridReachesTheLastOfVeryManyRows(t *testing.T) {
	model := llmtest.NewServer(t,
		llmtest.Query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000) SELECT 'item ' || i AS name FROM n"),
		llmtest.Text("Here they are."))
	w := desktopWith(t, model).Launch(ordersFile(t))

	w.Ask("List everything")
	w.WaitForAll(".answer footer .count", "1,000,000 rows")
	w.Click("Result")
	w.Press("ctrl+End")

	w.WaitForAll("[role=gridcell].active", "item 1000000")

	w.Click("Name")
	w.Click("Name")
	w.WaitFor("[aria-rowindex='2'] [role=gridcell]", "item 999999")
}
