package workspace_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// Revenue is 130 without the test account and 1,130 with it. The order with no account stays.
const firmScript = `
CREATE TABLE accounts(id INTEGER PRIMARY KEY, country TEXT, is_test INTEGER NOT NULL);
CREATE TABLE orders(id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts, status TEXT, cents INTEGER);
INSERT INTO accounts VALUES (1, 'US', 0), (2, 'USA', 0), (3, 'US', 1);
INSERT INTO orders VALUES (1, 1, 'paid', 10000), (2, 2, 'paid', 2000), (3, 3, 'paid', 100000), (4, 1, 'open', 700),
	(5, NULL, 'paid', 1000);`

const (
	realAccounts = "tables: {accounts: {always: is_test = 0}}\n"
	revenue      = "metrics: {revenue: {table: orders, value: sum(cents) / 100.0, where: status = 'paid'}}\n"
	paidTotal    = "SELECT sum(cents) / 100.0 AS total FROM orders WHERE status = 'paid'"
)

func openFirm(t *testing.T, yaml string) *screen {
	t.Helper()
	server := llmtest.NewServer(t)
	testkit.Isolate(t, server.URL)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s := launch(t, server, testkit.Database(t, firmScript))
	if yaml != "" {
		must(s.ImportDefinitions(s.database.ID, yaml))
	}
	return s
}

func (s *screen) reply(question string, replies ...llmtest.Reply) *workspace.Answer {
	s.Helper()
	s.server.Script(replies...)
	s.start(question, "c", question)
	return s.finish(question)
}

func figureOf(answer *workspace.Answer) string {
	if answer.Result == nil {
		return "no result: " + string(must(json.Marshal(answer.Problem)))
	}
	return strings.TrimSuffix(answer.Result.Preview.Rows[0][0].Text, ".0")
}

func warns(answer *workspace.Answer, kind string) bool {
	return slices.ContainsFunc(answer.Warnings, func(w query.Warning) bool { return w.Kind == kind })
}

func askRevenue() []llmtest.Reply {
	return []llmtest.Reply{llmtest.Call("query_metrics", `{"metrics":["revenue"]}`), llmtest.Text("Here it is.")}
}

func TestAStandingFilterHoldsForFreeSQLUntilItIsSetAside(t *testing.T) {
	s := openFirm(t, realAccounts)
	answer := s.answer("c", "What was paid?", paidTotal)
	if figureOf(answer) != "130" || !answer.LeavesOut || answer.SQL != paidTotal || answer.Metrics != nil ||
		!strings.HasPrefix(answer.Caveats[0], "Leaves out 1 account and what belongs to") {
		t.Fatalf("got %s in %+v", figureOf(answer), answer)
	}
	if behind := must(s.Behind(s.job(), answer.Result.ID, 0, 0)); behind.Preview.Total != 3 {
		t.Errorf("%d rows are behind the total", behind.Preview.Total)
	}

	request := workspace.Request{
		Job: s.job(), Conversation: "c", Question: "All of it", SQL: paidTotal, IncludeAll: true,
	}
	if err := s.Ask(request); err != nil {
		t.Fatal(err)
	}
	if all := s.finish(request.Run); figureOf(all) != "1130" || !all.IncludesAll || all.LeavesOut {
		t.Errorf("got %s in %+v", figureOf(all), all)
	}
	if next := s.answer("c", "And again?", paidTotal); figureOf(next) != "130" {
		t.Errorf("the filter stayed aside: %s", figureOf(next))
	}
}

func TestSQLThatDepartsFromANamedMetricGoesBackAndIsThenWarnedAbout(t *testing.T) {
	for sql, isWrong := range map[string]bool{
		paidTotal: false,
		"SELECT 0.01 * sum(CASE WHEN status = 'paid' THEN cents END) AS total FROM orders": false,
		"SELECT sum(cents) / 100.0 AS total FROM orders":                                   true,
		"SELECT sum(cents) AS total FROM orders WHERE status = 'paid'":                     true,
		"SELECT count(*) AS total FROM orders WHERE status = 'paid'":                       true,
	} {
		t.Run(sql, func(t *testing.T) {
			s := openFirm(t, realAccounts+revenue)
			s.server.Respond(llmtest.Answering(sql, "Here it is."))
			answer := s.reply("What is our revenue?")
			wentBack := strings.Contains(s.server.Requests()[1].Body, "Use that definition")
			if warns(answer, "definition") != isWrong || wentBack != isWrong || answer.Metrics != nil {
				t.Errorf("went back: %v, with %+v", wentBack, answer)
			}
		})
	}
}

func TestATileOfMetricsFollowsTheirDefinitions(t *testing.T) {
	s := openFirm(t, revenue)
	answer := s.reply("Revenue?", askRevenue()...)
	if figureOf(answer) != "1130" || answer.Metrics == nil || len(answer.Warnings) > 0 &&
		!warns(answer, "flagged_rows") {
		t.Fatalf("got %s in %+v", figureOf(answer), answer)
	}
	tile := must(s.Pin(s.job(), "Revenue?", ""))
	isCurrent := func(answer *workspace.Answer) bool {
		now := must(s.Definitions(s.database.ID)).Uses
		return !slices.ContainsFunc(answer.Uses, func(use metrics.Use) bool {
			return use.Digest != "" && !slices.Contains(now, use)
		})
	}
	if !isCurrent(answer) {
		t.Error("an answer is out of date at once")
	}

	must(s.ImportDefinitions(s.database.ID, realAccounts+strings.Replace(revenue, "'paid'", "'open'", 1)))
	s = s.restart(s.database.Path)
	if isCurrent(must(s.Tiles(s.database.ID))[0].Answer) {
		t.Error("the tile does not show that revenue has changed")
	}
	if fresh := must(s.Refresh(s.job(), tile.Run)).Answer; figureOf(fresh) != "7" || !isCurrent(fresh) {
		t.Errorf("got %s in %+v", figureOf(fresh), fresh)
	}
}

func TestWhatIsToBeRememberedBindsOnlyOnceItIsSaved(t *testing.T) {
	s := openFirm(t, revenue)
	answer := s.reply("Remember that tests never count",
		llmtest.Call("remember", `{"definition":"tables: {accounts: {always: is_test = 0}}"}`), llmtest.Text("Saved!"))
	if len(answer.Proposals) != 1 || strings.Contains(answer.Text, "Saved") {
		t.Fatalf("got %+v", answer)
	}
	if effect := answer.Proposals[0].Effects[0]; effect.Name != "revenue" || effect.Before != "1,130" ||
		effect.After != "130" {
		t.Errorf("got %+v", effect)
	}
	today := func() string { return must(s.MetricToday(s.job(), "revenue")) }
	if today() != "1,130" {
		t.Error("a proposal binds before it is saved")
	}

	s = s.restart(s.database.Path)
	must(s.Accept(s.database.ID, must(s.Turns("c"))[0].Answer.Proposals[0]))
	if today() != "130" {
		t.Errorf("after saving, revenue is %s", today())
	}
	if undone := must(s.UndoDefinition(s.database.ID)); today() != "1,130" || undone.CanUndo {
		t.Errorf("after Undo, revenue is %s", today())
	}
}

func TestACorrectionIsOfferedAsARule(t *testing.T) {
	s := openFirm(t, "")
	const all = "SELECT count(*) AS accounts FROM accounts"
	s.answer("c", "How many accounts?", all)
	request := workspace.Request{Job: s.job(), Conversation: "c"}
	given := service.Given{Run: "How many accounts?", Question: "How many accounts?", SQL: all}
	corrected := s.answer("c", must(s.MarkWrong(request, given, "leave out tests")), all+" WHERE is_test = 0")
	if len(corrected.Proposals) != 1 || corrected.Proposals[0].Change.Set.Tables[0].Always != "is_test = 0" {
		t.Errorf("got %+v", corrected.Proposals)
	}
	if plain := s.answer("c", "How many real ones?", all+" WHERE is_test = 0"); len(plain.Proposals) > 0 {
		t.Errorf("a plain question gave %+v", plain.Proposals)
	}
}

func TestABrokenDefinitionIsNeverSkipped(t *testing.T) {
	s := openFirm(t, realAccounts+revenue)
	file := must(s.Definitions(s.database.ID)).File
	rewrite := func(old, changed string) {
		writeFile(t, file, strings.Replace(string(must(os.ReadFile(file))), old, changed, 1))
	}
	rewrite("sum(cents)", "sum(cent)")
	if line := must(s.Definitions(s.database.ID)).Lines[0]; !strings.Contains(line.Broken, "cents") {
		t.Errorf("got %+v", line)
	}
	if answer := s.answer("c", "What was paid?", paidTotal); figureOf(answer) != "130" ||
		!warns(answer, "broken_definition") {
		t.Errorf("got %+v", answer)
	}
	rewrite("is_test", "is_tst")
	answer := s.answer("c", "And now?", paidTotal)
	if answer.Result != nil || answer.Problem == nil || answer.Problem.Kind != problem.BrokenDefinition {
		t.Errorf("got %+v", answer)
	}
}

func TestAChangeThatWouldBreakADefinitionIsRefused(t *testing.T) {
	s := openFirm(t, strings.Replace(revenue, "}}", "}, twice: {formula: '2 * {revenue}'}}", 1))
	_, err := s.Define(s.database.ID, definitions.Change{Remove: [][]string{{"metrics", "revenue"}}})
	if !problem.Is(err, problem.BadInput) || must(s.MetricToday(s.job(), "twice")) != "2,260" {
		t.Errorf("got %v", err)
	}
}

func TestUndoLeavesAnEditFromElsewhereAlone(t *testing.T) {
	s := openFirm(t, revenue)
	file := writeFile(t, must(s.Definitions(s.database.ID)).File, realAccounts)
	if _, err := s.UndoDefinition(s.database.ID); err == nil || string(must(os.ReadFile(file))) != realAccounts {
		t.Errorf("got %v", err)
	}
}

func TestDefinitionsAreOfferedToAFileWithTheSameTables(t *testing.T) {
	s := openFirm(t, realAccounts+revenue)
	next := filepath.Join(t.TempDir(), "next.db")
	writeFile(t, next, string(must(os.ReadFile(s.database.Path))))
	s = s.restart(next)
	if s.database.Offer == nil || !s.database.Offer.Defined {
		t.Fatalf("the offer is %+v", s.database.Offer)
	}
	if err := s.AnswerOffer(s.database.ID, true); err != nil || must(s.MetricToday(s.job(), "revenue")) != "130" {
		t.Errorf("got %v", err)
	}
}

func TestATotalCanBeSavedAsAMetric(t *testing.T) {
	s := openFirm(t, "")
	drafted := must(s.DraftMetric(s.database.ID, "SELECT a.country, round(sum(o.cents) / 100.0, 2) FROM orders o "+
		"JOIN accounts a ON a.id = o.account_id WHERE o.status = 'paid' AND a.is_test = 0 GROUP BY 1", 1, "Takings"))
	must(s.Define(s.database.ID, definitions.Change{Set: definitions.File{Metrics: []definitions.Metric{drafted}}}))
	if got := must(s.MetricToday(s.job(), "takings")); got != "120" {
		t.Errorf("%+v comes to %s", drafted, got)
	}
}
