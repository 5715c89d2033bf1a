package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result"
)

func TestAStoredCopyIsSortedAndExportedWhole(t *testing.T) {
	s := openSales(t)
	s.answer("c", "All numbers", many)
	s = s.restart(s.database.Path)
	go func() {
		for range s.events { //nolint:revive // progress is not what this tests
		}
	}()
	defer close(s.events)
	stored := must(s.Turns("c"))[0].Answer.Result
	top := result.Arrangement{Sort: &result.Sort{Descending: true}, Filters: []result.Filter{{Text: "> 11,997"}}}
	sorted := must(s.Arrange(s.job(), stored.ID, top))
	got := must(s.RangeText(s.ref(sorted), workspace.Range{EndRow: 9, EndColumn: 1, Headings: true}))
	if got != "number_sold\n12000\n11999\n11998" {
		t.Errorf("got %q", got)
	}
	saved := must(s.Export(s.job(), workspace.Export{Result: stored.ID, Format: export.CSV, Title: "../All: numbers?"}))
	if content := string(must(os.ReadFile("All numbers.csv"))); saved.Rows != 12_000 ||
		!strings.HasSuffix(content, "\n12000\n") {
		t.Errorf("got %+v", saved)
	}
}

func TestBrowsingViewingAndTheRowsBehindATotal(t *testing.T) {
	s := openSales(t)
	behind := must(s.Behind(s.job(), s.answer("c", "Towns", byTown).Result.ID, 0, workspace.FirstTotal))
	if behind.Preview.Total != 3 || len(behind.Columns) != 4 {
		t.Errorf("got %+v", behind)
	}
	change(t, s.database.Path, `CREATE TABLE "a b"(id, data); INSERT INTO "a b" VALUES
		(1, x'89504E470D0A1A0A00'), (2, CAST('<svg/> ok' AS BLOB)), (3, printf('%.5000c', 'x'))`)
	table := must(s.Browse(s.job(), "a b"))
	for row, want := range []workspace.Content{
		{Image: "data:image/png;base64,iVBORw0KGgoA"}, {Text: "<svg/> ok"}, {Text: strings.Repeat("x", 5000)},
	} {
		if got := must(s.Content(s.job(), table.ID, row, 1)); got != want {
			t.Errorf("row %d: got %.80v", row, got)
		}
	}
}

func TestAnEditedQueryMeetsTheSameGuard(t *testing.T) {
	s := openSales(t)
	s.choose(privacy.Results, "sales.buyer")
	for sql, want := range map[string]string{
		"DELETE FROM sales": "Only", "SELECT buyer FROM sales": "hidden",
		"SELECT sum(amount) / 7 FROM sales": "rounded down",
	} {
		if answer := s.restate(sql); !strings.Contains(fmt.Sprint(answer.Problem, answer.Warnings), want) {
			t.Errorf("%s: got %v %v", sql, answer.Problem, answer.Warnings)
		}
	}
}
