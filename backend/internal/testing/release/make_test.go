package release_test

import (
	"os"
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// neutralRoot is where a release's files are made. Its name is stored in them, so it says nothing of any machine.
const neutralRoot = "/tmp/analyst"

const (
	// lateSale changes the data after the tiles have been pinned.
	lateSale = "INSERT INTO sales VALUES (NULL, 1, '2024-06-30', 'West', 'paid', 3, 500)"
	// marchTakings answers a question about "last month".
	marchTakings = "SELECT sum(revenue) AS takings FROM sales WHERE day >= '2024-03-01' AND day < '2024-04-01'"
	// hiddenDomain is part of every value of customers.email, which the user hides.
	hiddenDomain = "private.example"
)

// analyst uses a release's program as a user would, so that it stores one of everything.
type analyst struct {
	*page
	model    *llmtest.Server
	database string
}

// storeEverything copies into a folder the home that the release's program is left with.
func storeEverything(t *testing.T, folder string) {
	check(t, os.Mkdir(neutralRoot, 0o700))
	t.Cleanup(func() { _ = os.RemoveAll(neutralRoot) })
	model, home := isolate(t), filepath.Join(neutralRoot, "home")
	t.Setenv("SQL_AGENT_HOME", home)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "")
	layOutFiles(t, neutralRoot)

	a := &analyst{page: openPage(t), model: model}
	a.compareSpreadsheets()
	a.database = a.open(filepath.Join(neutralRoot, "shop.db"))
	a.ask("before hiding", "What are the customers' addresses?",
		llmtest.Answering("SELECT name, email FROM customers", "One is cafe@"+hiddenDomain+"."))
	email := object{"table": "customers", "column": "email"}
	a.call("SetPrivacy", a.database, object{"share": "results", "hidden": []object{email}})
	a.drawEveryChart()
	a.meetEveryEnding()
	a.judgeAnswers()
	a.fillTheBoard()
	a.takeNotes()
	a.hang("interrupted")
	a.saveSettings()
	a.quit()

	check(t, os.RemoveAll(filepath.Join(home, "cache")))
	check(t, os.RemoveAll(folder))
	check(t, os.CopyFS(folder, os.DirFS(home)))
}

// given is an answered question, in the form that the bridge takes back.
type given struct {
	Run          string `json:"run"`
	Question     string `json:"question"`
	SQL          string `json:"sql"`
	conversation string
	answer       any
}

func (a *analyst) ask(conversation, question string, model script) given {
	a.t.Helper()
	a.model.Respond(model)
	asked := request(a.database, conversation, question)
	answer := a.answer("Ask", asked)
	return given{text(asked, "run"), question, text(answer, "sql"), conversation, answer}
}

// about is a request for further work on an answer.
func (a *analyst) about(g given) object { return request(a.database, g.conversation, "") }

// hang returns the run of a question, once the model has begun an answer that it never finishes.
func (a *analyst) hang(conversation string) string {
	a.model.Script(llmtest.Query(countSales),
		llmtest.Hang("There are, as far as the sales in this database show, quite a number of "))
	asked := request(a.database, conversation, "How many sales have there ever been?")
	a.call("Ask", asked)
	a.await(text(asked, "run"), "text")
	return text(asked, "run")
}

func (a *analyst) compareSpreadsheets() {
	choices := object{
		"separator": ";", "encoding": "utf-8", "date_order": "dmy", "decimal": "comma",
		"sheets": object{"": object{"heading": 1, "keep_all": true, "readings": object{"invoice": "text"}}},
	}
	a.database = text(a.call("OpenImport", "import", object{"files": []object{
		{"path": filepath.Join(neutralRoot, "ledger.csv"), "choices": choices},
		{"path": filepath.Join(neutralRoot, "bank.csv"), "choices": choices},
	}}), "id")
	a.ask("comparison", "Compare ledger with bank", comparing)
	a.call("SetPrivacy", a.database, object{"share": "schema", "hidden": []object{}})
}

func (a *analyst) drawEveryChart() {
	const byMonthAndRegion = "SELECT strftime('%Y-%m', day) AS month, region, sum(revenue) AS revenue " +
		"FROM sales GROUP BY 1, 2 ORDER BY 1, 2"
	for _, chart := range [][3]string{
		{"figure", "How many sales are there?", countSales},
		{"bar", "What is the revenue of each region?", byRegion},
		{"horizontal", "How do the regions rank by revenue?", byRegion},
		{"pie", "What share of revenue has each region?", byRegion},
		{"none", "List the revenue of each region", byRegion},
		{"line", "What is the revenue in each month?", byMonth},
		{"area", "How has revenue gone over the months?", byMonth},
		{"stacked", "What is the revenue by month and region?", byMonthAndRegion},
		{"scatter", "How do units and revenue go together?", "SELECT units, revenue FROM sales WHERE id <= 24"},
		{"histogram", "How is the revenue of sales spread?", "SELECT revenue FROM sales"},
	} {
		drawn := a.ask(chart[0]+" chart", chart[1], llmtest.Answering(chart[2], "Here it is."))
		a.call("Redraw", object{"database": a.database, "result": text(drawn.answer, "result", "id")}, chart[0])
	}
}

func (a *analyst) meetEveryEnding() {
	a.ask("follow-up", "What is the revenue of each region?", llmtest.Answering(byRegion, "There are 3 regions."))
	a.ask("follow-up", "And in March?", llmtest.Answering(
		"SELECT region, sum(revenue) AS revenue FROM sales WHERE day LIKE '2024-03%' GROUP BY 1", "North took 41."))
	a.call("RenameConversation", "follow-up", "Regions, renamed")

	a.ask("warnings", "What is the average number of units?", llmtest.Answering(roundedDown, "It is 987."))
	a.ask("clarification", "Which region is best?", clarifying())
	a.ask("cannot answer", "Will it rain tomorrow?", declining())
	a.ask("failed", "How many customers are there?", refusingTheKey())
	a.ask("large", "List every ticket", llmtest.Answering("SELECT number FROM tickets", "Here they are."))
	const oddCells = "SELECT 9007199254740993 AS big, 9e999 AS endless, NULL AS absent, x'00ff' AS bytes, " +
		"'=Ünï' AS words FROM customers"
	a.ask("odd cells", "Show some odd values", llmtest.Answering(oddCells, "Here they are."))

	stopped := a.hang("stopped")
	a.call("Stop", stopped)
	a.await(stopped, "end")

	a.model.Respond(investigating)
	a.answer("Investigate", request(a.database, "investigation", whyItFell))
}

func (a *analyst) judgeAnswers() {
	right := a.ask("right", "How many sales were paid?", doubleChecked(countSales+" WHERE status = 'paid'",
		"Here it is.", "SELECT sum(status = 'paid') FROM sales"))
	a.call("DoubleCheck", a.about(right), right)
	a.call("MarkRight", a.about(right), right)

	wrong := a.ask("wrong", "How many units were sold?", doubleChecked("SELECT sum(units) AS units FROM sales",
		"Here it is.", "SELECT sum(DISTINCT units) FROM sales"))
	a.call("DoubleCheck", a.about(wrong), wrong)
	a.call("MarkWrong", a.about(wrong), wrong, "leave out cancelled sales")
}

func (a *analyst) fillTheBoard() {
	var tiles []string
	for _, tile := range [][2]string{
		{"What revenue has each region brought in?", byRegion},
		{"How many sales have been made in all?", countSales},
		{"What were the takings of the shop last month?", marchTakings},
	} {
		pinned := a.ask("board", tile[0], llmtest.Answering(tile[1], "Here it is."))
		tiles = append(tiles, text(a.call("PinAnswer", a.about(pinned), pinned.Run), "run"))
	}
	a.call("RenameTile", tiles[1], "All sales")
	alter(a.t, filepath.Join(neutralRoot, "shop.db"), lateSale)
	a.call("Refresh", job(a.database), tiles[0])
}

func (a *analyst) takeNotes() {
	for _, entry := range []object{
		{"kind": "note", "text": "Revenue is in euros."},
		{"kind": "term", "subject": "big sale", "text": "A sale of more than ten units."},
		{"kind": "description", "subject": "sales.day", "text": "The day on which the sale was agreed."},
	} {
		a.call("SaveNote", a.database, entry)
	}
	a.model.Script(llmtest.Call("load_skill", `{"name": "takings"}`))
	a.model.Script(llmtest.Query(countSales + " WHERE status <> 'paid'"))
	taught := a.ask("notes", "How many sales were not paid?", always(llmtest.Text("Here it is.")))
	a.model.Respond(always(llmtest.Text("The status column of sales tells paid sales from cancelled sales.")))
	a.call("Learn", a.about(taught), taught.Run)
}

// savedProviders have no variable for their address, so the tests' own variables cannot outrank what is saved.
var savedProviders = []string{"gemini", "anthropic"}

// saveSettings saves no key, so the keyring is not touched and the address is never called.
func (a *analyst) saveSettings() {
	for _, provider := range savedProviders {
		connection := object{"provider": provider, "base_url": "https://models.example/v1", "model": "own-" + provider}
		a.call("SaveSettings", object{
			"connection": connection, "mode": "agent", "timeout_seconds": 45.5, "max_retries": 3, "max_rows": 80,
			"planner": object{"provider": "gemini", "model": "own-planner", "max_steps": 12},
		})
	}
}
