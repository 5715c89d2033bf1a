package release_test

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

const (
	byRegion    = "SELECT region, sum(revenue) AS revenue FROM sales GROUP BY 1 ORDER BY 2 DESC"
	byMonth     = "SELECT strftime('%Y-%m', day) AS month, sum(revenue) AS revenue FROM sales GROUP BY 1 ORDER BY 1"
	countSales  = "SELECT count(*) AS sales FROM sales"
	roundedDown = "SELECT sum(units) / count(*) AS units FROM sales"
	whyItFell   = "Why did revenue fall in March 2024?"
)

// script is a model that chooses each reply by what it is asked, so that it suits more than one version of the app.
type script = func(llmtest.Request) llmtest.Reply

func always(reply llmtest.Reply) script { return func(llmtest.Request) llmtest.Reply { return reply } }

func clarifying() script {
	return always(llmtest.Call("ask_user", `{"question": "Best by what?", "choices": ["By revenue", "By units"]}`))
}

func declining() script { return always(llmtest.Text("CANNOT: the data holds no weather.")) }

func refusingTheKey() script { return always(llmtest.Fail(401, `{"error": {"message": "wrong key"}}`)) }

func hasCalledATool(request llmtest.Request) bool {
	return request.Messages[len(request.Messages)-1].Role == "tool"
}

// doubleChecked answers with a query. Double-check, which offers no tools, is given another query.
func doubleChecked(sql, words, otherSQL string) script {
	return func(request llmtest.Request) llmtest.Reply {
		if len(request.Tools) == 0 {
			return llmtest.Text(otherSQL)
		}
		return llmtest.Answering(sql, words)(request)
	}
}

// comparing answers a request to compare ledger with bank. The first release asks no model for that.
func comparing(request llmtest.Request) llmtest.Reply {
	if hasCalledATool(request) {
		return llmtest.Text("They differ.")
	}
	return llmtest.Call("reconcile",
		`{"left": "ledger", "right": "bank", "left_key": "invoice", "right_key": "invoice"}`)
}

// investigating plays both the planner and the agent for whyItFell.
func investigating(request llmtest.Request) llmtest.Reply {
	switch {
	case slices.Contains(request.Tools, "explain_change") && !hasCalledATool(request):
		return llmtest.Call("explain_change",
			`{"measure": "total revenue", "before": "2024-02", "after": "2024-03", "direction": "fell"}`)
	case !slices.Contains(request.Tools, "query_database"):
		return llmtest.Text("North sold less [4].")
	case hasCalledATool(request):
		return llmtest.Text("Here it is.")
	}
	// The question is the last line of the prompt.
	prompt := strings.TrimSpace(request.Messages[len(request.Messages)-1].Content)
	question := prompt[strings.LastIndex(prompt, "\n")+1:]
	rows := " FROM sales WHERE day >= '2024-02-01' AND day < '2024-03-01'"
	if strings.Contains(question, "March") {
		rows = " FROM sales WHERE day >= '2024-03-01' AND day < '2024-04-01'"
	}
	for _, grouping := range []string{"region", "status"} {
		if strings.Contains(question, grouping) {
			return llmtest.Query("SELECT " + grouping + ", sum(revenue) AS revenue" + rows + " GROUP BY 1")
		}
	}
	return llmtest.Query("SELECT sum(revenue) AS revenue" + rows)
}

const regionsInMarch = "What was the revenue of each region in March 2024?"

// askingByRegionToo begins with a question of the planner's own, so that some finding has text in its rows.
func askingByRegionToo(request llmtest.Request) llmtest.Reply {
	last := request.Messages[len(request.Messages)-1]
	switch {
	case !slices.Contains(request.Tools, "explain_change"):
	case !hasCalledATool(request):
		return llmtest.Call("ask_sql_agent", `{"question": "`+regionsInMarch+`"}`)
	case strings.Contains(last.Content, regionsInMarch):
		request.Messages = request.Messages[:1]
	}
	return investigating(request)
}
