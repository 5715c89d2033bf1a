package agent

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"
)

func TestProseIsNoCall(t *testing.T) {
	for _, text := range []string{
		"Select a country to see more.",
		"With 42 orders as the total, France leads.",
		`The settings column holds {"name": "dark", "query": "shoes"}.`,
		"The template holds <function=greet> and <parameter=name>.",
		"The top three:\n```\nAcme\nBolt\n```",
	} {
		if call, found := callInText(text); found || withoutCode(text) != text {
			t.Errorf("%q gave the call %v and the text %q", text, call, withoutCode(text))
		}
	}
}

func TestCallsWrittenAsXML(t *testing.T) {
	const sql = "SELECT a FROM t WHERE b < 2 AND c <> '&amp; {\"query\": \"select\"}'"
	for name, text := range map[string]string{
		"Qwen": "<tool_call>\n<function=query_database>\n<parameter=query>\n" + sql +
			"\n</parameter>\n<parameter=chart>\npie\n</parameter>\n</function>\n</tool_call>",
		"Qwen with tags left out": "<function=query_database><parameter=query>" + sql +
			"<parameter=chart>pie</function></tool_call>",
		"MiniMax": `<minimax:tool_call><invoke name="query_database"><parameter name="query">` + sql +
			`</parameter><parameter name="chart">pie</parameter></invoke></minimax:tool_call>`,
		"GLM": "<tool_call>query_database\n<arg_key>query</arg_key>\n<arg_value>" + sql +
			"</arg_value>\n<arg_key>chart</arg_key><arg_value>pie</arg_value></tool_call>",
		"Llama": `<function=query_database>{"chart": "pie", "query": ` + strconv.Quote(sql) + "}</function>",
	} {
		text = "Let me look.\n" + text
		call, _ := callInText(text)
		if call.Name != queryTool || sqlArgument(call) != sql || textArgument(call, "chart") != "pie" ||
			withoutCode(text) != "Let me look." {
			t.Errorf("%s gave the call %v and the text %q", name, call, withoutCode(text))
		}
	}
	call, _ := callInText(`<function=get_schema><parameter=tables>["a, b", "c"]</parameter></function>`)
	if tables := listArgument(call, "tables"); !slices.Equal(tables, []string{"a, b", "c"}) {
		t.Errorf("got the tables %q", tables)
	}
}

func FuzzCallInText(f *testing.F) {
	f.Add("<function=query_database><parameter=query>")
	f.Add("```sql\nSELECT 1\n```")
	f.Add(`<tool_call>{"name": "get_schema", "arguments": "{\"tables\": [\"t\"]}"}`)
	f.Add("So:\nWITH x AS (SELECT 1) SELECT * FROM x;\nDone.")
	f.Add("-- chart: pie\nPERIOD: 2025-01-01 to 2025-01-31\n```sql\nSELECT 1\n```")
	f.Add("-- reconcile: a.id = b.id")
	f.Fuzz(func(t *testing.T, text string) {
		call, found := callInText(text)
		if found && !isTool(call.Name) {
			t.Errorf("called %q", call.Name)
		}
		if _, isJSON := jsonCall(text); found && !isJSON && !json.Valid([]byte(call.Arguments)) {
			t.Errorf("made up the arguments %q", call.Arguments)
		}
		if prose := withoutCode(text); len(prose) > len(text) {
			t.Errorf("the text grew to %q", prose)
		}
	})
}
