package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/llm"
)

// Models write calls in three forms that look like XML. None escapes its values, so no XML parser reads them.
//
//	<function=NAME><parameter=KEY>VALUE</parameter></function>                    Qwen
//	<invoke name="NAME"><parameter name="KEY">VALUE</parameter></invoke>          MiniMax, Claude
//	<tool_call>NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value></tool_call> GLM
var (
	xmlFunction = regexp.MustCompile(`(?s)(?:<(?:function|invoke)(?:=|\s+name=)["']?(\w+)["']?>|<tool_call>\s*(\w+))` +
		`(.*?)(?:</(?:function|invoke|tool_call)>|$)`)
	xmlParameter = regexp.MustCompile(
		`<parameter(?:=|\s+name=)["']?(\w+)["']?[^<>]*>|<arg_key>(\w+)</arg_key>\s*<arg_value>`)
	xmlValueEnd = regexp.MustCompile(`</(?:parameter|arg_value)>`)
	xmlWrapper  = regexp.MustCompile(`</?(?:(?:\w+:)?tool_call|function_calls)>`)
)

// xmlCall finds the first call that a model wrote as XML.
func xmlCall(text string) (llm.ToolCall, bool) {
	for _, written := range xmlFunction.FindAllStringSubmatch(text, -1) {
		name, body := cmp.Or(written[1], written[2]), strings.TrimSpace(written[3])
		switch {
		case !isTool(name):
			continue
		case gjson.Valid(body) && gjson.Parse(body).IsObject():
			// Llama puts JSON between Qwen's tags.
			return llm.ToolCall{Name: name, Arguments: body}, true
		}
		arguments := map[string]any{}
		// A value ends where the next begins, even if the model left out its closing tag.
		values := xmlParameter.Split(body, -1)
		for i, tag := range xmlParameter.FindAllStringSubmatch(body, -1) {
			key, value := cmp.Or(tag[1], tag[2]), strings.TrimSpace(xmlValueEnd.Split(values[i+1], 2)[0])
			if arguments[key] = value; gjson.Valid(value) && gjson.Parse(value).IsArray() {
				arguments[key] = json.RawMessage(value)
			}
		}
		// Strings and valid JSON always encode.
		encoded, _ := json.Marshal(arguments)
		return llm.ToolCall{Name: name, Arguments: string(encoded)}, true
	}
	return llm.ToolCall{}, false
}

func withoutXMLCalls(text string) string {
	if _, found := xmlCall(text); !found {
		return text
	}
	return xmlWrapper.ReplaceAllString(xmlFunction.ReplaceAllString(text, ""), "")
}
