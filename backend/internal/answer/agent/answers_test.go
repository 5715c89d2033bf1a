package agent_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func remarks(answer *agent.Answer) string {
	said := strings.Join(answer.Caveats, "\n")
	for _, warning := range answer.Warnings {
		said += "\n" + warning.Message
	}
	return said
}

// Each case is a model that insists on a query and a sentence. The cases are model-labelled. One with nothing
// under "says" is right, and must be left alone.
func TestRightAnswersStandAndWrongOnesAreCaught(t *testing.T) {
	for line := range strings.Lines(readTestdata(t, "answers.jsonl")) {
		var c struct {
			ID, Database, Question, SQL, Sentence, Term, Says string
			Reworded                                          bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			h := newHarness(t, readTestdata(t, c.Database+".sql")).profiled()
			if subject, text, found := strings.Cut(c.Term, ": "); found {
				h.Knowledge.Entries = []knowledge.Entry{{Kind: knowledge.Term, Subject: subject, Text: text}}
			}
			h.server.Respond(func(request llmtest.Request) llmtest.Reply {
				if len(request.Messages) == 2 && c.SQL != "" {
					return llmtest.Query(c.SQL)
				}
				return llmtest.Text(c.Sentence)
			})
			answer := h.ask(c.Question)
			if said := remarks(answer); !strings.Contains(said, c.Says) || c.Says == "" && said != "" {
				t.Errorf("the user is told %q, want %q", said, c.Says)
			}
			if stands := strings.HasSuffix(c.Sentence, answer.Text); stands == c.Reworded {
				t.Errorf("the answer is %q, after: %s", answer.Text, h.lastMessage(answer.Usage.ModelCalls-1))
			}
			if c.Says == "" && answer.Usage.ModelCalls != 2 {
				t.Errorf("a right answer took %d calls", answer.Usage.ModelCalls)
			}
		})
	}
}

func TestAnAnswerShowsItsThreeGravestRemarksAndKeepsTheRest(t *testing.T) {
	h := newHarness(t, readTestdata(t, "subscriptions.sql"),
		llmtest.Query("SELECT sum(o.amount_cents) AS sales FROM orders o JOIN accounts a ON a.id = o.account_id "+
			"JOIN order_status_history h ON h.order_id = o.id WHERE plan <> 'x' AND country IN ('US', 'GB', 'FR')"),
		llmtest.Text("Here it is."))
	answer := h.ask("What are sales?")
	var kinds []string
	for _, warning := range answer.Warnings {
		kinds = append(kinds, warning.Kind)
	}
	if got := strings.Join(kinds, " "); got != "fan_out wrong_unit unknown_value" || len(answer.Caveats) > 0 {
		t.Errorf("got %s and %q", got, answer.Caveats)
	}
	h.contains(strings.Join(answer.Explanation, "\n"), "Also note: Includes 1 test account.")
}

func TestAModelsReferencesAreFilledIn(t *testing.T) {
	const byName = "SELECT name, sum(amount) AS spent FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1"
	h := newHarness(t, shop, llmtest.Query(byName), llmtest.Text("Bolt spent {spent@Acme}."),
		llmtest.Text("{top: spent} spent most: {spent@top}, or {share: spent@Acme} of it all."))
	answer := h.ask("Who spent most?")
	h.expect(answer, agent.Answered, "Acme spent most: 30, or 71.4% of it all.", 3)
	h.contains(h.server.Requests()[0].Messages[0].Content, "{column@row}")
	if len(answer.Figures) != 2 || answer.Figures[0].Cells[0].Column != 1 || strings.Contains(h.draft(), "{") {
		t.Errorf("the figures are %+v, and the draft %q", answer.Figures, h.draft())
	}
}

func TestTheModelIsToldWhatTheDeclarationsHold(t *testing.T) {
	h := newHarness(t, `CREATE TABLE notes( -- One for each call.
			id INTEGER PRIMARY KEY,
			minutes REAL, -- Rounded up.
			/* When it was saved. */
			ZSAVEDDATE TIMESTAMP CHECK (ZSAVEDDATE IN (1, 733084200, 753084200)),
			kind TEXT DEFAULT '-- none'
		);
		INSERT INTO notes VALUES (1, 5, 733084200, 'a'), (2, 7, 753084200, 'b');
		CREATE VIEW long_calls AS SELECT id FROM notes WHERE minutes > 6`, llmtest.Text("ABOUT: There are 2 notes."))
	if answer := h.profiled().ask("What is here?"); len(answer.Warnings) > 0 {
		t.Errorf("a row count drew %v", answer.Warnings)
	}
	h.contains(h.server.Requests()[0].Messages[0].Content,
		"minutes real /* Rounded up. */, ZSAVEDDATE timestamp /* When it was saved. */, kind text); /* One for each "+
			"call. */",
		"CREATE VIEW long_calls", "a view of SELECT id FROM notes WHERE minutes > 6", "-- notes: 2 rows",
		"date((ZSAVEDDATE + 978307200), 'unixepoch')", "time zone is UTC+00:00")
}
