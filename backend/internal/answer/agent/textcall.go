package agent

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

const fence = "```"

var (
	fencedBlock = regexp.MustCompile("(?s)```(?:([A-Za-z0-9]*)[ \t]*\r?\n|(?i:sql)[ \t]+)?(.*?)(?:```|$)")
	taggedCall  = regexp.MustCompile(`(?s)<tool_call>.*?(?:</tool_call>|$)`)
	// A line counts as a statement only if its keyword is in capitals, since a sentence may begin with
	// "Select" too. Lower case counts only when the whole reply is a statement.
	statementLine = regexp.MustCompile(`(?m)^\s*(?:SELECT\s|WITH\s+(?:RECURSIVE\s+)?\S+?\s*(?:\([^)]*\)\s*)?AS\b` +
		`|(?:INSERT INTO|DELETE FROM|DROP TABLE|ALTER TABLE|CREATE TABLE)\s|UPDATE\s+\S+\s+SET\s)`)
	statementOnly = regexp.MustCompile(`(?s)^\s*(?:select\s.*\bfrom\s|with\s+\S+\s+as\s*\()`)
	statementWord = regexp.MustCompile(
		`(?i)^\s*(?:select|with|values|explain|insert|update|delete|drop|alter|create|pragma|--)`)
)

// callInText finds the tool call that a model wrote as text: as XML or JSON, or as a fenced block
// or bare SQL under an optional header.
func callInText(text string) (llm.ToolCall, bool) {
	if call, found := xmlCall(text); found {
		return call, true
	}
	if call, found := jsonCall(text); found {
		return call, true
	}
	arguments, text := cutHeader(text)
	sql, found := fencedSQL(text)
	if !found {
		sql, found = bareSQL(text)
	}
	if !found {
		return headerCall(arguments)
	}
	footer, sql := cutFooter(text, sql)
	maps.Copy(footer, arguments)
	footer["query"] = sql
	return newCall(queryTool, footer), true
}

// maxJSONStarts keeps a reply full of braces from taking quadratic time.
const maxJSONStarts = 16

func jsonCall(text string) (llm.ToolCall, bool) {
	for range maxJSONStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var written struct {
			Name, Tool, Query     string
			Arguments, Parameters json.RawMessage
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil &&
			json.Unmarshal(object, &written) == nil {
			name := cmp.Or(written.Name, written.Tool)
			arguments := cmp.Or(string(written.Arguments), string(written.Parameters), string(object))
			// The API's own form, which models copy, has the arguments as a string of JSON.
			_ = json.Unmarshal([]byte(arguments), &arguments)
			switch {
			case isTool(name):
				return llm.ToolCall{Name: name, Arguments: arguments}, true
			case name == "" && statementWord.MatchString(written.Query):
				return llm.ToolCall{Name: queryTool, Arguments: arguments}, true
			}
		}
		text = text[start+1:]
	}
	return llm.ToolCall{}, false
}

func fencedSQL(text string) (string, bool) {
	for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
		language, code := strings.ToLower(block[1]), strings.TrimSpace(block[2])
		if language == "select" || language == "with" {
			code = block[1] + "\n" + code
		}
		if code != "" && (strings.Contains(language, "sql") || statementWord.MatchString(code)) {
			return code, true
		}
	}
	return "", false
}

func bareSQL(text string) (string, bool) {
	start := 0
	if at := statementLine.FindStringIndex(text); at != nil {
		start = at[0]
	} else if !statementOnly.MatchString(text) {
		return "", false
	}
	sql, _, _ := strings.Cut(text[start:], ";\n")
	return strings.TrimSpace(withoutRemark(sql)), true
}

// withoutRemark drops what a model says after the semicolon, which the guard would refuse as a second
// statement. A real second statement stays, so that it is refused.
func withoutRemark(sql string) string {
	end := -1
	for token := range sqltoken.All(sql) {
		if end >= 0 && !statementWord.MatchString(token.Text) {
			return sql[:end]
		}
		if end = -1; token.Is(";") {
			end = token.Offset
		}
	}
	return sql
}

// withoutCode removes SQL and tool calls from a reply, which leaves the part that is meant for the user.
func withoutCode(text string) string {
	text = withoutXMLCalls(taggedCall.ReplaceAllString(text, ""))
	text = fencedBlock.ReplaceAllStringFunc(text, func(block string) string {
		if _, isCall := callInText(block); isCall {
			return ""
		}
		return block
	})
	if _, isCall := jsonCall(text); isCall {
		return ""
	}
	if sql, found := bareSQL(text); found {
		text = strings.Trim(strings.Replace(text, sql, "", 1), "; \n")
	}
	return strings.TrimSpace(text)
}
