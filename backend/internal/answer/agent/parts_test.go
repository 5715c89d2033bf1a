package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const byNameSQL = "SELECT name, sum(amount) AS total FROM orders JOIN customers c ON c.id = customer_id GROUP BY 1"

func part(title, sql string) llmtest.Reply {
	return llmtest.Call("query_database", fmt.Sprintf(`{"query": %q, "part": %q}`, sql, title))
}

func partsOf(answer *agent.Answer) (text string) {
	for _, p := range answer.Parts {
		page, err := p.Answer.FinalQuery().Result.Page(0, 0)
		text += fmt.Sprintf("%s: query %d, %d rows, %v. ", p.Title, p.Query, page.Total, err)
	}
	return strings.ReplaceAll(text, ", <nil>", "")
}

func TestAnswersWithSeveralParts(t *testing.T) {
	const sentence, said = "In all {#1 total}, and Acme has {#2 total@Acme}.", "In all 42, and Acme has 30."
	const both = "All: query 0, 1 rows. Each: query 1, 2 rows. "
	for name, c := range map[string]struct {
		mode        agent.Mode
		replies     []llmtest.Reply
		text, parts string
	}{
		"titles": {agent.Tools, []llmtest.Reply{part("All", totalSQL), part("Each", byNameSQL),
			llmtest.Text(sentence)}, said, both},
		"an unclear reference": {agent.Tools, []llmtest.Reply{
			part("All", totalSQL), part("Each", byNameSQL), llmtest.Text("It is {total}."), llmtest.Text(sentence),
		}, said, both},
		"a correction": {agent.Tools, []llmtest.Reply{
			part("All", "SELECT 1"), part("Each", byNameSQL), part("all", totalSQL), llmtest.Text("Here it is."),
		}, "Here", "Each: query 1, 2 rows. all: query 2, 1 rows. "},
		"an empty part": {agent.Tools, []llmtest.Reply{
			part("All", totalSQL), part("None", byNameSQL+" HAVING total > 99"), llmtest.Text("In all {#1 total}."),
		}, "In all 42.", "All: query 0, 1 rows. None: query 1, 0 rows. "},
		"a result that is cited": {agent.Tools, []llmtest.Reply{
			llmtest.Query("SELECT count(*) AS orders FROM orders"), llmtest.Query(totalSQL),
			llmtest.Text("There are {orders} orders, worth {total}."),
		}, "3 orders, worth 42", "Orders: query 0, 1 rows. Total: query 1, 1 rows. "},
		"a result that was only looked at": {agent.Tools, []llmtest.Reply{
			llmtest.Query(byNameSQL), llmtest.Query(totalSQL), llmtest.Text("It is {total}."),
		}, "It is 42.", ""},
		"direct": {agent.Direct, []llmtest.Reply{
			llmtest.Text("```sql\n-- part: All\n" + totalSQL + ";\n\n-- part: Each\n-- chart: pie\n" + byNameSQL +
				";\n```"),
			llmtest.Text(sentence),
		}, said, both},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, c.replies...)
			h.Mode = c.mode
			answer := h.ask("The total, and each customer's")
			h.expect(answer, agent.Answered, c.text, len(c.replies))
			if partsOf(answer) != c.parts || *answer.Final != len(answer.Queries)-1 {
				t.Errorf("got %s", partsOf(answer))
			}
			if c.parts != "" && answer.Parts[0].Answer.Intent.Chart != "" {
				t.Error("one part's chart went to another")
			}
		})
	}
}

func TestCodeWordsThePartsForAModelThatSeesNoResults(t *testing.T) {
	h := newHarness(t, shop, part("All", totalSQL), part("Each", byNameSQL), llmtest.Text("Done."))
	h.Share = llm.Schema
	h.contains(h.ask("Both").Text, "- All: ", "42", "- Each: ", "Acme (30)")
	if body := h.server.Requests()[2].Body; strings.Contains(body, "Acme") {
		t.Errorf("the model was sent %s", body)
	}
}

func TestTalkAboutAnAnswer(t *testing.T) {
	const email, lie = "Dear all,\n\nAcme bought for {total@Acme}, and Bolt for 12.", "Bolt bought for 30."
	for name, c := range map[string]struct {
		mode    agent.Mode
		replies []llmtest.Reply
		want    string
	}{
		"thanks":        {agent.Auto, []llmtest.Reply{llmtest.Text("Gern geschehen!")}, "Gern geschehen!"},
		"an email":      {agent.Auto, []llmtest.Reply{llmtest.Text(email)}, "Acme bought for 30, and Bolt for 12."},
		"without tools": {agent.Direct, []llmtest.Reply{llmtest.Text(email)}, "Acme bought for 30"},
		"a wrong row":   {agent.Auto, []llmtest.Reply{llmtest.Text(lie), llmtest.Text(email)}, "Acme bought for 30"},
		"the method":    {agent.Direct, []llmtest.Reply{llmtest.Text("-- about: method")}, "for each"},
		"a summary":     {agent.Direct, []llmtest.Reply{llmtest.Text("-- about: summary")}, "Acme (30)"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHarness(t, shop, llmtest.Query(byNameSQL), llmtest.Text("Here it is."))
			h.Earlier = []agent.Turn{h.ask("Each customer's total").Turn(h.Text)}
			h.server.Script(c.replies...)
			h.Mode = c.mode
			answer := h.ask("Something about that")
			h.expect(answer, agent.Answered, c.want, len(c.replies))
			h.contains(h.server.Requests()[2].Body, "The user was told: ", "Acme | 30")
			if h.contains(strings.Join(answer.Caveats, " "), "Nothing new was looked up"); answer.Final != nil {
				t.Error("a query was run")
			}
			// A later question may be asked with less shared.
			if recalled := answer.Turn(h.Text); strings.Contains(recalled.Answer, "Acme") {
				t.Errorf("got %+v", recalled)
			}
		})
	}
}

func TestASmallModelSortsAMessageBeforeItWritesAQuery(t *testing.T) {
	kind := func(name string) llmtest.Reply { return llmtest.Text(`{"kind":"` + name + `"}`) }
	query, words := llmtest.Text(totalSQL), llmtest.Text("It is 42.")
	for message, c := range map[string]struct {
		replies []llmtest.Reply
		want    string
	}{
		"What did you include?":         {[]llmtest.Reply{kind("method")}, "for each"},
		"Write this up as an email":     {[]llmtest.Reply{kind("summary")}, "Acme (30)"},
		"Thanks a lot!":                 {[]llmtest.Reply{kind("thanks")}, "welcome"},
		"Did you get the total?":        {[]llmtest.Reply{kind("question"), query, words}, "42"},
		"Did you use the total?":        {[]llmtest.Reply{kind("thanks"), query, words}, "42"},
		"Thanks, and what is the total": {[]llmtest.Reply{query, words}, "42"},
	} {
		t.Run(message, func(t *testing.T) {
			h := newHarness(t, shop, llmtest.Query(byNameSQL), llmtest.Text("Here it is."))
			h.Earlier = []agent.Turn{h.ask("Each customer's total").Turn(h.Text)}
			h.server.Script(c.replies...)
			h.Mode, h.Limits.Context = agent.Direct, 8192
			h.expect(h.ask(message), agent.Answered, c.want, len(c.replies))
		})
	}
}

func TestAFigureThatIsSaidAgainKeepsItsWarning(t *testing.T) {
	h := newHarness(t, shop, llmtest.Query("SELECT sum(customer_id) / count(*) AS ratio FROM orders"),
		llmtest.Text("Here it is."), llmtest.Text("The ratio is {ratio}."))
	h.Earlier = []agent.Turn{h.ask("The ratio?").Turn(h.Text)}
	h.contains(fmt.Sprint(h.ask("Say that again").Warnings), "integer_division")
}

func TestANewFigureIsNotTakenOnTrust(t *testing.T) {
	made := llmtest.Text("There are 7 customers.")
	h := newHarness(t, shop, llmtest.Query(totalSQL), llmtest.Text("Here it is."), made, made, made)
	h.Earlier, h.Mode = []agent.Turn{h.ask("The total?").Turn(h.Text)}, agent.Tools
	h.expect(h.ask("How many customers?"), agent.Failed, "did not look anything up", 3)
}
