package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const northSQL = "SELECT sum(revenue) FROM sales WHERE region = 'North'"

func withMemory(t *testing.T, replies ...llmtest.Reply) (server *llmtest.Server, memory string) {
	t.Helper()
	server, db := setUp(t, replies...), testkit.Database(t, sales)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "")
	t.Setenv("DATABASE_FILE", db)
	return server, strings.TrimSuffix(db, filepath.Ext(db)) + ".memory.md"
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func last(server *llmtest.Server, back int) string {
	requests := server.Requests()
	return requests[len(requests)-1-back].Body
}

func TestANoteIsWrittenOnceAndReused(t *testing.T) {
	const note = "Takings are the sum of sales.revenue."
	server, memory := withMemory(t)
	for _, reply := range []string{
		"The revenue of North comes to 1102.", "North has the highest revenue.", "NONE", note,
		"Takings are the sum of the sales revenue",
	} {
		server.Script(append(answered(northSQL), llmtest.Text(reply))...)
		run(t, "ask", "Takings of North?")
	}
	const want = "## Notes\n\n- (unconfirmed) " + note + " <!-- from: sales.revenue, sales.region -->\n"
	if got := read(memory); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	server.Script(append(answered(northSQL), llmtest.Text("NONE"))...)
	contains(t, run(t, "ask", "Takings?").stdout, "Notes given: “"+note+"” (unconfirmed)")
	contains(t, last(server, 2), note+" (unconfirmed)")

	server.Script(answered(northSQL)...)
	if run(t, "ask", "Takings?", "--no-memory"); strings.Contains(last(server, 1), note) {
		t.Error("--no-memory loaded a note")
	}
}

func TestMarkingAnAnswer(t *testing.T) {
	none := llmtest.Text("NONE")
	server, memory := withMemory(t, append(answered("SELECT sum(revenue) FROM sales"), none)...)
	// No note is taken after the corrected answer, which proposes a rule instead.
	server.Script(answered(northSQL)...)
	server.Script(append(answered(northSQL), none)...)
	typed := []string{
		"/right", "What is our revenue?", "/wrong we own only North", "/right",
		"/new", "What is our own revenue?", "/quit", "Never asked",
	}
	got := runWith(t, strings.Join(typed, "\n"), "chat")
	contains(t, got.stderr, "There is no answer to mark")
	contains(t, last(server, 4), "What is our revenue? (we own only North)")
	contains(t, got.stdout, "Sales count only where region is “North”.")
	contains(t, read(memory), "- For questions like “What is our revenue?”: we own only North", "  "+northSQL)
	contains(t, last(server, 2), "The user confirmed this query for", northSQL)
	if strings.Contains(last(server, 2), "Earlier question") {
		t.Error("/new kept the conversation")
	}
}

func TestAFollowUpMarkedRightIsKeptUnderItsStandaloneWording(t *testing.T) {
	none := llmtest.Text("NONE")
	server, memory := withMemory(t, append(answered("SELECT sum(revenue) FROM sales"), none)...)
	arguments := fmt.Sprintf(`{"query": %q, "follows_on": "yes", "standalone": "What is North's revenue?"}`, northSQL)
	server.Script(llmtest.Call("query_database", arguments), llmtest.Text("Here it is."), none)
	runWith(t, "What is our revenue?\nAnd North?\n/right", "chat")
	contains(t, read(memory), "## Examples\n\n- What is North's revenue?\n", northSQL)
}

func TestAChatKeepsTenTurnsAndOutlivesAFailure(t *testing.T) {
	server := setUp(t, llmtest.Fail(401, `{"error":{"message":"no"}}`))
	input := "Refused?\n\n"
	for i := range 12 {
		server.Script(answered(fmt.Sprintf("SELECT %d AS n", 100+i))...)
		input += fmt.Sprintf("Number <%d>?\r\n", i)
	}
	got := runWith(t, input, "chat", "--json", "--db", testkit.Database(t, sales))
	if lines := strings.Split(strings.TrimSpace(got.stdout), "\n"); got.status != 0 || len(lines) != 13 ||
		!strings.Contains(lines[0], `"failed"`) {
		t.Fatalf("got %+v", got)
	}
	prompt := server.Requests()[23].Messages[1].Content
	contains(t, prompt, "Number <1>?", "Its query: SELECT 110 AS n\nIts result: \nn\n110", "Number <11>?")
	if strings.Contains(prompt, "Number <0>") {
		t.Errorf("an eleventh turn is in %s", prompt)
	}
}

func TestSkillCards(t *testing.T) {
	const owed = "SELECT SUM(outstanding) FROM loans WHERE status IN ('active', 'late')"
	server := setUp(t, llmtest.Call("load_skill", `{"name": "Loans"}`), llmtest.Query(owed), llmtest.Text("Much."),
		llmtest.Text(owed), llmtest.Text("The result is shown."))
	for _, kind := range []string{"company", "finance"} {
		contains(t, run(t, "init-sample", "--kind", kind, "--overwrite").stdout, "Wrote the sample")
	}
	contains(t, run(t, "ask", "How much is still owed on open loans?", "--json").stdout, `"skills":["loans"]`)
	contains(t, server.Requests()[0].Body, "- accounts", "- customers", "- loans", "- transactions")
	contains(t, last(server, 1), "An open loan has status")

	got := run(t, "ask", "How much is still owed on open loans?", "--mode", "direct", "--json")
	contains(t, got.stdout, `"skills":["loans"]`, `"warnings":[],"caveats"`)
	contains(t, last(server, 1), "An open loan has status", "GROUP BY type")
}
