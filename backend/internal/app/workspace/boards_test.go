package workspace_test

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/report"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func (s *screen) boards() []workspace.Board { return must(s.Boards(s.database.ID)) }

func (s *screen) arrange(at int, change func(*workspace.Board)) {
	b := s.boards()[at]
	change(&b)
	must(s.SaveBoard(s.database.ID, b))
}

func (s *screen) pinReply(question string, replies []llmtest.Reply) workspace.Turn {
	s.reply(question, replies...)
	return must(s.Pin(s.job(), question, ""))
}

func rowsOf(tile workspace.Turn) string {
	var rows []string
	for _, row := range tile.Answer.Result.Preview.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.Text)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, ", ")
}

func TestTilesFollowTheBoardOrSayThatTheyCannot(t *testing.T) {
	s := openScript(t, grocerScript, grocerMetrics)
	const monthly = "SELECT strftime('%Y-%m', day) AS month, sum(quantity * price)" + sold
	type tileCase struct {
		replies []llmtest.Reply
		// These are the rows for February, and then those for its French customers.
		dated, narrowed, unfollowed string
	}
	cases := map[string]tileCase{
		"bounds":       {asking(allTakings + inMarch), "100", "60", ""},
		"a usual date": {asking("SELECT sum(quantity * price) FROM lines"), "100", "60", ""},
		"a metric":     {metric(`{"metrics": ["takings"], "period": "2023"}`), "100", "60", ""},
		"a step": {asking("WITH m AS (" + monthly + " GROUP BY 1) SELECT * FROM m WHERE month = '2024-03'"),
			"2024-02 100", "2024-02 60", ""},
		"a trend": {asking(monthly + " WHERE day BETWEEN '2024-02-01' AND '2024-03-31' GROUP BY 1"),
			"2024-01 6, 2024-02 100", "2024-02 60", ""},
		"an open trend": {asking(monthly + " GROUP BY 1"), "2023-03 9, 2024-01 6, 2024-02 100", "2024-02 60", ""},
		"a metric's trend": {metric(`{"metrics": ["orders"], "by": ["month"], "period": "2024-Q1"}`),
			"2023-12 0, 2024-01 1, 2024-02 2", "2023-12 0, 2024-01 0, 2024-02 1", ""},
		"another date": {asking("SELECT count(*) FROM orders WHERE shipped LIKE '2024-04%'"), "2", "1", ""},
		"an outer join": {asking("SELECT c.country, count(o.id) FROM customers c LEFT JOIN orders o ON " +
			"o.customer_id = c.id AND o.day >= '2025-01-01' GROUP BY 1"), "DE 1, FR 1", "FR 1", ""},
		"no dates":          {asking("SELECT count(*) FROM customers"), "2", "1", "does not go by a date"},
		"a dateless metric": {metric(`{"metrics": ["customers"]}`), "2", "1", "does not go by a date"},
		"no link":           {asking("SELECT count(*) FROM products"), "2", "2", "filter on country"},
		"two periods": {asking("SELECT sum(day LIKE '2024-02%'), sum(day LIKE '2024-03%') FROM orders"), "2 2", "1 1",
			"cannot be moved safely"},
		"two dates": {asking("SELECT count(*) FROM orders WHERE day >= '2024-03-01' AND shipped < '2024-04-01'"), "1",
			"0",
			"cannot be moved safely"},
	}
	tiles := map[string]workspace.Turn{}
	for name, c := range cases {
		tiles[name] = s.pinReply(name, c.replies)
	}
	calls := len(s.server.Requests())
	s.arrange(0, func(b *workspace.Board) { b.Period = "February 2024" })
	for name, c := range cases {
		if got := must(s.Refresh(s.job(), tiles[name].Run)); rowsOf(got) != c.dated || got.Pin.Failure != "" {
			t.Errorf("%s: got %s %s", name, rowsOf(got), got.Pin.Failure)
		}
	}
	s.arrange(0, func(b *workspace.Board) {
		b.Filters = []board.Filter{{Column: "customers.country", Values: []string{"FR", "it's"}}}
	})
	for name, c := range cases {
		got := must(s.Refresh(s.job(), tiles[name].Run))
		said := strings.Join(got.Pin.Unfollowed, " ")
		if rowsOf(got) != c.narrowed || !strings.Contains(said, c.unfollowed) || c.unfollowed == "" && said != "" ||
			len(got.Pin.Changes) > 0 {
			t.Errorf("%s: got %s, %q, %q", name, rowsOf(got), said, got.Pin.Changes)
		}
	}
	if len(s.server.Requests()) != calls {
		t.Error("the model was called")
	}
}

func TestAHeadlineHasItsChangeAndItsAlert(t *testing.T) {
	s := openScript(t, grocerScript, grocerMetrics)
	for _, replies := range [][]llmtest.Reply{asking(allTakings), metric(`{"metrics": ["takings"]}`)} {
		tile := s.pinReply(fmt.Sprint("Takings ", len(s.server.Requests())), replies)
		s.arrange(0, func(b *workspace.Board) { b.Period = "2024-03" })
		for limit, want := range map[float64]string{70: "Takings is below 70: 66.", 66: ""} {
			_ = s.SetTile(tile.Run, workspace.TileChoices{Alert: &board.Alert{Column: "takings", Limit: limit}})
			pin := must(s.Refresh(s.job(), tile.Run)).Pin
			if pin.Raised != want || pin.Period != "March 2024" ||
				fmt.Sprint(pin.Movements) != "[−34.0% on February 2024 (100)]" {
				t.Errorf("got %+v", pin)
			}
		}
		_ = s.SetTile(tile.Run, workspace.TileChoices{OwnDates: true})
		if own := must(s.Refresh(s.job(), tile.Run)); rowsOf(own) != "181" || own.Pin.Movements != nil {
			t.Errorf("got %s and %+v", rowsOf(own), own.Pin)
		}
	}
}

func TestBoardsAreKeptApartAndInOrder(t *testing.T) {
	s := openScript(t, grocerScript, "")
	first := s.pin("All", allTakings)
	id := must(s.SaveBoard(s.database.ID, workspace.Board{Name: "Second", Period: "2024-03"}))
	second := must(s.Pin(s.job(), "All", id))
	s.arrange(1, func(b *workspace.Board) {
		b.Items = append([]workspace.Item{{ID: "h", Kind: "heading", Text: "Sales"}}, b.Items...)
	})
	for _, bad := range []workspace.Board{{Name: "second"}, {Name: " "}, {Name: "Third", Period: "Easter"}} {
		if _, err := s.SaveBoard(s.database.ID, bad); err == nil {
			t.Errorf("%+v was saved", bad)
		}
	}
	s = s.restart(s.database.Path)
	all := s.boards()
	if len(all) != 2 || all[0].Items[0].ID != first.Run || len(all[1].Items) != 2 || all[1].Items[1].ID != second.Run ||
		all[1].Queries[0] != allTakings {
		t.Fatalf("got %+v", all)
	}
	if err := s.DeleteBoard(s.job(), all[0].ID); err != nil || len(must(s.Tiles(s.database.ID))) != 1 ||
		s.boards()[0].Name != "Second" {
		t.Errorf("got %v and %+v", err, s.boards())
	}
}

func TestAReviewIsDraftedFromTheDefinitions(t *testing.T) {
	s := openScript(t, grocerScript, "")
	if _, err := s.DraftReview(s.job()); err == nil || !strings.Contains(err.Error(), "Definitions") {
		t.Errorf("with no metrics: %v", err)
	}
	must(s.ImportDefinitions(s.database.ID, grocerMetrics))
	if offer := s.reply("Make me a monthly review", llmtest.Call("draft_review", "{}")); !offer.OffersReview ||
		len(s.boards()) != 1 {
		t.Errorf("got %+v", offer)
	}
	must(s.DraftReview(s.job()))
	var got []string
	for _, tile := range must(s.Tiles(s.database.ID)) {
		tile = must(s.Refresh(s.job(), tile.Run))
		got = append(got, fmt.Sprintf("%s (%s, %s): %s", tile.Pin.Title, tile.Pin.Period, tile.Answer.Chart.Kind,
			rowsOf(tile)))
	}
	has(t, strings.Join(got, "\n"), "The month in figures (March 2024, figure): 66 18 2 3.66",
		"Takings by month (April 2023 to March 2024, line)", "Takings by customer country (March 2024, bar): DE 44, "+
			"FR 22",
		"Top products by takings (March 2024, bar): Wine 36, Tea 30")
	if must(s.DraftReview(s.job())); s.boards()[2].Name != "Monthly review 2" {
		t.Errorf("got %+v", s.boards())
	}
}

// partsOf reads the files in an Office document, and fails on one that is not well-formed XML.
func partsOf(t *testing.T, path string) map[string]string {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	parts := map[string]string{}
	for _, file := range archive.File {
		parts[file.Name] = string(must(io.ReadAll(must(file.Open()))))
		for decoder := xml.NewDecoder(strings.NewReader(parts[file.Name])); !strings.HasSuffix(file.Name, ".xlsx"); {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file.Name, err)
			}
		}
	}
	return parts
}

func TestEveryKindOfTileIsExportedInEveryFormat(t *testing.T) {
	const hostile = `=1+1 <script>alert("x")</script> & 'more'`
	s := openScript(t, grocerScript+"UPDATE products SET name = '"+strings.ReplaceAll(hostile, "'", "''")+
		"' || char(1) WHERE id = 1", "")
	const byProduct = "SELECT name, sum(quantity) AS units" + sold + " JOIN products p ON p.id = product_id GROUP BY 1"
	const grid = "SELECT strftime('%Y-%m', day) AS month, product_id, sum(price) AS price" + sold + " GROUP BY 1, 2"
	for kind, sql := range map[chart.Kind]string{
		chart.Figure: allTakings, chart.Bar: byProduct, chart.Horizontal: byProduct, chart.Pie: byProduct,
		chart.None: byProduct,
		chart.Line: grid, chart.Area: grid, chart.Stacked: grid, chart.Scatter: "SELECT quantity, price FROM lines",
		chart.Histogram: "SELECT price FROM lines",
	} {
		must(s.Draw(s.ref(s.answer("c", string(kind), sql).Result), chart.Wish{Kind: kind}))
		must(s.Pin(s.job(), string(kind), ""))
	}
	s.pin("Nothing", allTakings+" WHERE price > 99 GROUP BY day")
	s.arrange(0, func(b *workspace.Board) {
		b.Name, b.Items = "Review", append(b.Items, workspace.Item{ID: "t", Kind: "text", Text: hostile + " 売上"})
	})
	for _, format := range []report.Format{report.PDF, report.HTML, report.PPTX, report.XLSX} {
		if saved := must(s.ExportBoard(s.job(), s.boards()[0].ID,
			format)); (saved.Notice != "") != (format == report.PDF) {
			t.Errorf("%s: %+v", format, saved)
		}
	}

	if pdf := string(must(os.ReadFile("Review.pdf"))); !strings.HasPrefix(pdf, "%PDF-") ||
		strings.Count(pdf, "/Type /Page\n") < 3 {
		t.Errorf("the PDF has %d bytes", len(pdf))
	}
	page := string(must(os.ReadFile("Review.html")))
	if has(t, page, "&lt;script&gt;", "売上", "181"); strings.Count(page, "<svg") != 8 ||
		strings.Contains(page, "<script") ||
		strings.Contains(page, "NaN") || strings.Contains(page, "ZgotmplZ") {
		t.Errorf("got %s", page)
	}
	for _, file := range []string{"Review.pptx", "Review.xlsx"} {
		charts := 0
		for name, content := range partsOf(t, file) {
			if charts += strings.Count(name, "charts/chart"); strings.Contains(name, "sheets/") &&
				strings.Contains(content, "<f>") {
				t.Errorf("%s has a formula", name)
			}
		}
		if charts != 8 {
			t.Errorf("%s has %d charts", file, charts)
		}
	}
	book := must(excelize.OpenFile("Review.xlsx"))
	defer book.Close()
	has(t, fmt.Sprint(must(book.GetRows("Report"))), hostile, "181")
}

func TestAReportLeavesTheWindowsBoardAlone(t *testing.T) {
	s := openScript(t, grocerScript, "")
	tile := s.pin("March", allTakings+inMarch)
	s.pin("Shipped", "SELECT count(shipped) FROM orders")
	_ = s.CloseDatabase(s.database.ID)
	change(t, s.database.Path, "ALTER TABLE orders DROP COLUMN shipped")
	made := must(s.Report(t.Context(), workspace.Wanted{Location: s.database.Path, Period: "2024-02",
		Path: "out.HTML"}))
	has(t, string(must(os.ReadFile("out.HTML"))), "<dd>100</dd>", "on January 2024 (6)",
		"This could not be worked out.")
	if len(made.Failures) != 1 || must(s.Recent()).Files[0].WasOpen {
		t.Errorf("got %+v and %+v", made, must(s.Recent()))
	}
	for want, wanted := range map[string]workspace.Wanted{
		"“Board”": {Board: "Other", Path: "a.pdf"}, ".pptx": {Path: "a.doc"},
		"Easter": {Period: "Easter", Path: "a.pdf"},
	} {
		wanted.Location = s.database.Path
		_, err := s.Report(t.Context(), wanted)
		has(t, fmt.Sprint(err), want)
	}
	s = s.restart(s.database.Path)
	if kept := must(s.Tiles(s.database.ID))[0]; kept.Run != tile.Run || rowsOf(kept) != "66" {
		t.Errorf("the board now has %s", rowsOf(kept))
	}
}

func TestATileGetsItsChartBackWhenAFilterIsTakenAway(t *testing.T) {
	s := openScript(t, grocerScript, "")
	tile := s.pin("Countries", "SELECT country, count(*) AS n FROM customers GROUP BY 1")
	must(s.Draw(s.ref(tile.Answer.Result), chart.Wish{Kind: chart.Pie}))
	for _, want := range []chart.Kind{chart.Figure, chart.Pie} {
		s.arrange(0, func(b *workspace.Board) {
			if b.Filters = nil; want == chart.Figure {
				b.Filters = []board.Filter{{Column: "customers.country", Values: []string{"DE"}}}
			}
		})
		if got := must(s.Refresh(s.job(), tile.Run)).Answer.Chart.Kind; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
