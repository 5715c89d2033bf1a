package agent

import (
	"encoding/json"
	"testing"
)

func TestProseIsNoCall(t *testing.T) {
	for _, text := range []string{
		"Select a country to see more.",
		"With 42 orders as the total, France leads.",
		`The settings column holds {"name": "dark", "query": "shoes"}.`,
		"The top three:\n```\nAcme\nBolt\n```",
	} {
		if call, found := callInText(text); found || withoutCode(text) != text {
			t.Errorf("%q gave the call %v and the text %q", text, call, withoutCode(text))
		}
	}
}

func FuzzCallInText(f *testing.F) {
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
