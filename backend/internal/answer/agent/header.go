package agent

import (
	"encoding/json"
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// headerPrompt describes the header with which a model that has no tools states an Intent.
const headerPrompt = `Only where they apply, put these lines before the query:
-- standalone: the new question in full, if there was an earlier one
-- period: YYYY-MM-DD to YYYY-MM-DD, if it is about a period
-- moves: day, week, month, quarter or year if that period moves with today, else never
-- chart: bar, line, pie, area or scatter, if one is asked for
`

const reconcilePrompt = "To pair the rows of two tables and list their differences, reply with just this line:\n" +
	"-- reconcile: table.key_column = other_table.key_column\n" +
	"If you do not know the keys, name only the tables.\n"

// headerLine needs the dashes only before the names that a reply in words might begin a line with.
var headerLine = regexp.MustCompile(`(?im)^[ \t]*(?:(?:--[ \t]*)?` +
	`(follows[_ ]on|standalone|period|moves|chart|chart_columns|reconcile|remember)|--[ \t]*(part|about|draft))` +
	`[ \t]*:(.*)\n?`)

// cutHeader takes the header's lines out of a reply, and returns them as a call's arguments. Only lines
// that come before the statement count, so that the text of a query is never changed.
func cutHeader(reply string) (arguments map[string]string, rest string) {
	end := len(reply)
	if at := statementStart.FindStringIndex(reply); at != nil {
		end = at[0]
	}
	arguments = map[string]string{}
	head := headerLine.ReplaceAllStringFunc(reply[:end], func(line string) string {
		parts := headerLine.FindStringSubmatch(line)
		arguments[strings.ReplaceAll(strings.ToLower(parts[1]+parts[2]), " ", "_")] = strings.TrimSpace(parts[3])
		return ""
	})
	return arguments, head + reply[end:]
}

// cutFooter reads header lines that a reply has after its query, and returns the query without them.
func cutFooter(reply, sql string) (arguments map[string]string, rest string) {
	end := 0
	for token := range sqltoken.All(sql) {
		end = token.Offset + len(token.Text)
	}
	_, after, _ := strings.Cut(reply, sql[:end])
	if arguments, _ = cutHeader(strings.TrimLeft(after, "; ")); len(arguments) == 0 {
		return arguments, sql
	}
	return arguments, sql[:end]
}

func withoutHeader(reply string) string {
	_, rest := cutHeader(reply)
	return rest
}

var statementStart = regexp.MustCompile("(?im)^[ \t]*(?:```(?:sql)?[ \t]*)?(?:select|with)\\b")

const draftPrompt = "If asked to make a monthly review, a report or a dashboard, reply with just this line:\n" +
	"-- draft: review\n"

// headerCall reads a header that stands in place of a query.
func headerCall(arguments map[string]string) (llm.ToolCall, bool) {
	switch {
	case arguments["about"] != "":
		return newCall(aboutTool, map[string]string{"topic": strings.TrimRight(arguments["about"], ";. ")}), true
	case arguments["draft"] != "":
		return newCall(draftTool, map[string]string{}), true
	}
	return reconcileCall(arguments[reconcileTool])
}

// reconcileCall reads the header's "table.key = table.key".
func reconcileCall(pairing string) (llm.ToolCall, bool) {
	left, right, found := strings.Cut(pairing, "=")
	arguments := map[string]string{}
	arguments["left"], arguments["left_key"], _ = strings.Cut(left, ".")
	arguments["right"], arguments["right_key"], _ = strings.Cut(strings.TrimRight(right, "; "), ".")
	return newCall(reconcileTool, arguments), found
}

func newCall(tool string, arguments map[string]string) llm.ToolCall {
	encoded, _ := json.Marshal(arguments) // A map of strings always encodes.
	return llm.ToolCall{Name: tool, Arguments: string(encoded)}
}
