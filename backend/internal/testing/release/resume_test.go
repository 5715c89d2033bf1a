package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// sent is the text of all that the model has been sent.
func (r restored) sent() (all string) {
	for _, request := range r.model.Requests() {
		for _, message := range request.Messages {
			all += message.Content + "\n"
			for _, call := range message.ToolCalls {
				all += call.Arguments + "\n"
			}
		}
	}
	return all
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.5000s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// firstRow joins the cells of an answer's first row with spaces.
func firstRow(answer any) string {
	var cells []string
	if rows := list(answer, "result", "preview", "rows"); len(rows) > 0 {
		for _, cell := range list(rows[0]) {
			cells = append(cells, text(cell, "text"))
		}
	}
	return strings.Join(cells, " ")
}

func TestAStoredConversationGoesOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, r restored) {
		r.model.Respond(llmtest.Answering(countSales, "Here it is."))
		p := openPage(t)
		shop := p.open(r.path("shop.db"))
		before := list(p.call("Turns", "follow-up"))

		answer := p.answer("Ask", request(shop, "follow-up", "And how many sales is that revenue from?"))

		if text(answer, "status") != "answered" || firstRow(answer) != "73" {
			t.Errorf("got %s", encode(answer))
		}
		wantAll(t, r.sent(), "What is the revenue of each region?", "And in March?", "day LIKE '2024-03%'",
			"Revenue is in euros.", "takings")
		after := list(p.call("Turns", "follow-up"))
		if len(after) != len(before)+1 {
			t.Fatalf("got %d turns after %d", len(after), len(before))
		}
		for _, loss := range losses("turns", before, after[:len(before)]) {
			t.Error(loss)
		}
	})
}

func TestAnAnswerMarkedWrongStaysOutOfItsConversation(t *testing.T) {
	eachRelease(t, func(t *testing.T, r restored) {
		r.model.Respond(llmtest.Answering(countSales, "Here it is."))
		p := openPage(t)

		p.answer("Ask", request(p.open(r.path("shop.db")), "wrong", "How many units were sold in all?"))

		wantAll(t, r.sent(), "leave out cancelled sales")
		wantNone(t, r.sent(), "sum(units)")
	})
}

func TestHiddenColumnsStayHidden(t *testing.T) {
	eachRelease(t, func(t *testing.T, r restored) {
		r.model.Script(llmtest.Query("SELECT email FROM customers"), llmtest.Query("SELECT * FROM customers"),
			llmtest.Query("SELECT name FROM customers"))
		r.model.Respond(always(llmtest.Text("Here they are.")))
		p := openPage(t)

		// This conversation showed the addresses before they were hidden.
		p.answer("Ask", request(p.open(r.path("shop.db")), "before hiding", "Tell me all about the customers"))

		wantAll(t, r.sent(), "Harbour Books")
		wantNone(t, r.sent(), hiddenDomain)
	})
}

func TestAFileThatSharesOnlyItsSchemaStillDoes(t *testing.T) {
	eachRelease(t, func(t *testing.T, r restored) {
		r.model.Respond(llmtest.Answering("SELECT invoice, due, amount FROM bank ORDER BY 1", "Here they are."))

		t.Chdir(r.root)
		got := run(t, "", "ask", "List the payments", "--json", "--db", "ledger.csv", "--db", "bank.csv")

		wantAll(t, got.stdout, `["A1","2024-02-01",1200.5]`)
		wantAll(t, r.sent(), "invoice")
		wantNone(t, r.sent(), "A1", "1200.5")
	})
}

func TestStoredTilesRefreshWithTheDatesThatTheyWerePinnedWith(t *testing.T) {
	eachRelease(t, func(t *testing.T, r restored) {
		// Dating the tiles back to April 2024 stands in for the time that has passed since they were pinned.
		alter(t, r.path("home/history.db"),
			"UPDATE entries SET body = json_set(body, '$.asked_at', ?) WHERE board IS NOT NULL",
			time.Date(2024, time.April, 10, 12, 0, 0, 0, time.UTC).UnixMilli())
		alter(t, r.path("shop.db"), "INSERT INTO sales VALUES (NULL, 1, '2024-03-15', 'West', 'paid', 1, 1000)")
		p := openPage(t)
		shop := p.open(r.path("shop.db"))

		var got []string
		for _, stored := range list(p.call("Board", shop)) {
			tile := p.call("Refresh", job(shop), text(stored, "run"))
			got = append(got, fmt.Sprint(text(tile, "pin", "title"), " ", firstRow(field(tile, "answer"))))
			if text(tile, "answer", "sql") != text(stored, "sql") || text(tile, "pin", "failure") != "" ||
				text(tile, "answer", "chart", "kind") != text(stored, "answer", "chart", "kind") ||
				len(list(tile, "pin", "changes")) == 0 {
				t.Errorf("got %s", encode(tile))
			}
		}
		want := []string{
			"What revenue has each region brought in? West 5116",
			"All sales 74",
			"What were the takings of the shop last month? 2176",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
