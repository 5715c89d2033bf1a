package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// mistakeIn says why a call cannot be carried out, or is empty.
func mistakeIn(call llm.ToolCall) string {
	const form = "The arguments must be a JSON object: "
	switch {
	case !isTool(call.Name):
		return fmt.Sprintf("There is no such tool. Use %s.", queryTool)
	case call.Name == queryTool && sqlArgument(call) == "":
		return form + `{"query": "SELECT …"}`
	case call.Name == metricsTool && len(listArgument(call, "metrics")) == 0:
		return form + `{"metrics": ["name"]}`
	case call.Name == schemaTool && len(listArgument(call, "tables")) == 0:
		return form + `{"tables": ["name"]}`
	case call.Name == valuesTool && textArgument(call, "text") == "":
		return form + `{"text": "…"}`
	case call.Name == skillTool && textArgument(call, "name") == "":
		return form + `{"name": "…"}`
	case call.Name == askTool && textArgument(call, "question") == "":
		return form + `{"question": "…", "choices": ["…", "…"]}`
	}
	return ""
}

// aliases are the other names that models give to an argument.
var aliases = map[string][]string{
	"query": {"sql"}, "text": {"value", "query", "term"}, "choices": {"options"}, "name": {"skill", "skill_name"},
	"metrics": {"metric"}, "by": {"group_by", "groups"}, "filters": {"filter", "where"}, "order": {"order_by"},
}

func argument(call llm.ToolCall, name string) gjson.Result {
	if !gjson.Valid(call.Arguments) {
		return gjson.Result{}
	}
	found := gjson.Get(call.Arguments, name)
	for _, alias := range aliases[name] {
		if !found.Exists() {
			found = gjson.Get(call.Arguments, alias)
		}
	}
	return found
}

func textArgument(call llm.ToolCall, name string) string {
	return strings.TrimSpace(argument(call, name).Str)
}

// choiceArgument returns the allowed value that an argument begins with, in any letter case, or "".
func choiceArgument(call llm.ToolCall, name string, allowed []string) string {
	if given := words.Split(argument(call, name).String()); len(given) > 0 && slices.Contains(allowed, given[0]) {
		return given[0]
	}
	return ""
}

// listArgument also takes the string that models send in place of a list, whether it holds JSON or plain entries.
func listArgument(call llm.ToolCall, name string) []string {
	given := argument(call, name)
	if inner := gjson.Parse(given.Str); inner.IsArray() && gjson.Valid(given.Str) {
		given = inner
	}
	entries := splitList(given.Str)
	if given.IsArray() {
		for _, entry := range given.Array() {
			entries = append(entries, entry.String())
		}
	}
	var list []string
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}

// listPiece matches a comma that separates entries, or else a stretch whose commas do not: a number, or words in
// brackets or quotes.
var listPiece = regexp.MustCompile(`\d+(?:,\d{1,3}\b)+|\([^()]*\)|"[^"]*"|“[^”]*”|,`)

// splitList splits at the clearest separator that a text has.
func splitList(text string) (entries []string) {
	text = strings.TrimSpace(text)
	for _, separator := range []string{"\n", "|", ";"} {
		if strings.Contains(text, separator) {
			return strings.Split(text, separator)
		}
	}
	start := 0
	for _, at := range listPiece.FindAllStringIndex(text, -1) {
		if text[at[0]] == ',' {
			entries, start = append(entries, text[start:at[0]]), at[1]
		}
	}
	return append(entries, text[start:])
}

func sqlArgument(call llm.ToolCall) string {
	sql := textArgument(call, "query")
	if fenced, _ := fencedSQL(sql); strings.HasPrefix(sql, fence) {
		return cmp.Or(fenced, sql)
	}
	return sql
}

// callKey is the same for calls that differ only in how they are written down.
func callKey(call llm.ToolCall) string {
	switch call.Name {
	case queryTool:
		return sqlKey(sqlArgument(call))
	case schemaTool:
		return call.Name + " " + strings.Join(listArgument(call, "tables"), ",")
	case valuesTool:
		return call.Name + " " + textArgument(call, "text")
	case metricsTool:
		return call.Name + " " + metricsCall(requestIn(call)).Arguments
	case reconcileTool, rememberTool:
		return call.Name + " " + call.Arguments
	case skillTool:
		return call.Name + " " + textArgument(call, "name")
	}
	return call.Name
}

func sqlKey(sql string) string {
	key := []string{queryTool}
	for token := range sqltoken.All(strings.TrimRight(sql, "; \n")) {
		if token.Kind == sqltoken.Word {
			token.Text = strings.ToLower(token.Text)
		}
		key = append(key, token.Text)
	}
	return strings.Join(key, " ")
}
