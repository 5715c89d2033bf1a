package workspace_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	salesScript = `CREATE TABLE sales(day TEXT, town TEXT, amount INTEGER, buyer TEXT);
		INSERT INTO sales VALUES ('2024-01-05', 'Zürich', 10, 'a'), ('2024-01-20', 'Oslo', 5, 'b'),
			('2024-02-01', 'Oslo', 20, 'c'), ('2024-03-01', 'Oslo', 1, 'd');`
	byTown = "SELECT town, sum(amount) AS amount FROM sales GROUP BY 1"
	many   = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000) " +
		"SELECT i AS number_sold FROM n"
)

func openSales(t *testing.T) *screen {
	t.Helper()
	server := llmtest.NewServer(t)
	testkit.Isolate(t, server.URL)
	return launch(t, server, testkit.Database(t, salesScript))
}

func (s *screen) restart(path string) *screen {
	s.Helper()
	_ = s.Close()
	return launch(s.T, s.server, path)
}

func (s *screen) titles(search string) (titles []string) {
	for _, conversation := range must(s.Conversations(s.database.ID, search)) {
		titles = append(titles, conversation.Title)
	}
	return titles
}

func change(t *testing.T, path, script string) {
	t.Helper()
	// The app may still be reading the file in the background, so the change waits for its turn.
	db := must(sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)"))
	defer db.Close()
	must(db.Exec(script))
}

func historyFile() string { return filepath.Join(os.Getenv("SQL_AGENT_HOME"), "history.db") }

func TestAConversationOutlastsARestartAndAMove(t *testing.T) {
	s := openSales(t)
	must(s.Draw(s.ref(s.answer("c", "Sales in Zürich and elsewhere?", byTown).Result), chart.Wish{Kind: chart.Pie}))
	s.answer("c", "All numbers", many)
	s.choose(privacy.Samples)
	moved := filepath.Join(t.TempDir(), "renamed #1.db")
	if err := os.Rename(s.database.Path, moved); err != nil {
		t.Fatal(err)
	}

	s = s.restart(moved)
	got := fmt.Sprint(s.titles(""), s.titles("ZURICH here"), s.titles("paris"), len(must(s.Recent()).Files))
	if got != "[Sales in Zürich and elsewhere?] [Sales in Zürich and elsewhere?] [] 1" {
		t.Errorf("got %s", got)
	}
	if policy := must(s.Privacy(s.database.ID)); policy.Share != privacy.Samples {
		t.Errorf("the privacy choices became %+v", policy)
	}
	turns := must(s.Turns("c"))
	if page := must(s.Page(s.ref(turns[0].Answer.Result), 1, 5)); turns[0].Answer.Chart.Kind != chart.Pie ||
		page.Rows[0][0].Text != "Zürich" || page.Notice != "" {
		t.Errorf("got %+v and %+v", turns[0].Answer.Chart, page)
	}
	if page := turns[1].Answer.Result.Preview; page.Total != 10_000 ||
		!strings.Contains(page.Notice, "first 10,000 of 12,000 rows") {
		t.Errorf("the copy of a large result has %d rows and the notice %q", page.Total, page.Notice)
	}
	s.server.Script(llmtest.Query(byTown))
	s.start("r", "c", "And those?")
	if s.finish("r"); !strings.Contains(s.server.Requests()[4].Body, "Earlier question: All numbers") {
		t.Error("the follow-up was sent without the earlier turns")
	}

	if err := s.DeleteConversation("c"); err != nil || len(s.titles("")) > 0 ||
		strings.Contains(string(must(os.ReadFile(historyFile()))), "Zürich") {
		t.Errorf("the conversation is still in the file (%v)", err)
	}
}

func TestTwoCopiesShareTheStore(t *testing.T) {
	first := openSales(t)
	var both sync.WaitGroup
	for i, s := range []*screen{first, launch(t, first.server, first.database.Path)} {
		both.Go(func() {
			for j := range 5 {
				request := workspace.Request{
					Job: s.job(), Conversation: fmt.Sprint(i, j), Question: "Towns", SQL: byTown,
				}
				if err := s.Ask(request); err != nil || len(s.finish(request.Run).Warnings) > 0 {
					t.Errorf("copy %d could not save (%v)", i, err)
				}
			}
		})
	}
	if both.Wait(); len(first.titles("towns")) != 10 {
		t.Errorf("got %v", first.titles(""))
	}
}

func TestAStoreThatCannotBeUsedIsKeptAndAnswersGoOn(t *testing.T) {
	for want, spoil := range map[string]func(){
		"damaged":       func() { _ = os.WriteFile(historyFile(), []byte(strings.Repeat("rubbish ", 200)), 0o600) },
		"newer version": func() { change(t, historyFile(), "PRAGMA user_version = 99") },
	} {
		s := openSales(t)
		_ = s.Close()
		spoil()
		before := must(os.ReadFile(historyFile()))
		s = s.restart(s.database.Path)
		s.answer("c", "Towns", byTown)
		files := must(filepath.Glob(historyFile() + "*"))
		if notice := must(s.Recent()).Notice; !strings.Contains(notice, want) || len(s.titles("")) != 1 ||
			string(must(os.ReadFile(files[len(files)-1]))) != string(before) {
			t.Errorf("got %q, with %v", notice, files)
		}
	}
}

func TestNextMonthsFileIsOfferedNotesPrivacyAndBoard(t *testing.T) {
	s := openSales(t)
	s.answer("c", "Towns", byTown)
	must(s.Pin(s.job(), "Towns", ""))
	s.choose(privacy.Results, "sales.buyer")
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s = s.restart(s.database.Path)
	must(s.SaveNote(s.database.ID, knowledge.Entry{Kind: knowledge.Note, Text: "In francs"}))

	other := must(s.OpenDatabase(t.Context(), "open", testkit.Database(t, "CREATE TABLE sales(day)")))
	if other.Offer != nil {
		t.Errorf("other tables were offered %+v", other.Offer)
	}
	s = s.restart(testkit.Database(t, salesScript+"UPDATE sales SET amount = 100"))
	s = s.restart(s.database.Path)
	if *s.database.Offer != (workspace.Offer{Name: "test.db", Notes: 1, Hidden: 1, Tiles: 1}) {
		t.Fatalf("got %+v", s.database.Offer)
	}
	if err := s.AnswerOffer(s.database.ID, true); err != nil {
		t.Fatal(err)
	}
	s = s.restart(s.database.Path)
	tile := must(s.Tiles(s.database.ID))[0]
	if s.database.Offer != nil || tile.Answer != nil || len(s.titles("")) > 0 ||
		len(must(s.Privacy(s.database.ID)).Hidden) != 1 || len(must(s.Notes(s.database.ID)).Entries) != 1 {
		t.Errorf("got %+v and %+v", s.database.Offer, tile)
	}
	if text := must(s.Refresh(s.job(), tile.Run)).Answer.Text; !strings.Contains(text, "Oslo (300)") {
		t.Errorf("got %s", text)
	}
}

func TestAFileThatHasOnlySkillCardsOffersThem(t *testing.T) {
	s := openSales(t)
	folder := knowledge.SkillFolder(s.database.Path)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "revenue.md"), []byte("Amounts are in francs."), 0o600); err != nil {
		t.Fatal(err)
	}

	s = s.restart(testkit.Database(t, salesScript))
	if offer := s.database.Offer; offer == nil || *offer != (workspace.Offer{Name: "test.db", Cards: 1}) {
		t.Fatalf("got %+v", offer)
	}
	if err := s.AnswerOffer(s.database.ID, true); err != nil {
		t.Fatal(err)
	}
	if cards := must(s.Notes(s.database.ID)).Cards; len(cards) != 1 || !strings.Contains(cards[0].Text, "francs") {
		t.Errorf("got %+v", cards)
	}
}
