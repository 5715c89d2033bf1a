package provider

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
)

// responsesRequest turns storing off, because OpenAI would otherwise keep the user's data for a month.
func responsesRequest(endpoint Endpoint, dialect dialect, request llm.Request) responses.ResponseNewParams {
	params := responses.ResponseNewParams{Model: endpoint.Model, Store: openai.Bool(false)}
	if dialect.sealedReasoning {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	if request.MaxTokens > 0 {
		params.MaxOutputTokens = openai.Int(dialect.tokenCap(request.MaxTokens))
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name:        tool.Name,
			Description: openai.String(tool.Description),
			Parameters:  toolSchema(tool),
			Strict:      openai.Bool(false),
		}})
	}
	for _, message := range request.Messages {
		var output []json.RawMessage
		if dialect.sealedReasoning {
			output = replayOf(message, endpoint).Output
		}
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, inputItems(message, output)...)
	}
	return params
}

// inputItems repeats the model's own output where there is one, because OpenAI takes
// reasoning back only together with the items that followed it.
func inputItems(message llm.Message, output []json.RawMessage) []responses.ResponseInputItemUnionParam {
	var items []responses.ResponseInputItemUnionParam
	switch {
	case message.Role == llm.ToolResult:
		result := responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(message.CallID)}
		result.Output.OfString = openai.String(message.Text())
		items = append(items, responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &result})
	case len(output) > 0 && sameCalls(output, message.Calls):
		for _, item := range output {
			items = append(items, param.Override[responses.ResponseInputItemUnionParam](item))
		}
	default:
		if text := message.Text(); text != "" {
			items = append(items,
				responses.ResponseInputItemParamOfMessage(text, responses.EasyInputMessageRole(message.Role)))
		}
		for _, call := range message.Calls {
			items = append(items,
				responses.ResponseInputItemParamOfFunctionCall(objectArguments(call), call.ID, call.Name))
		}
	}
	return items
}

func sameCalls(output []json.RawMessage, calls []llm.ToolCall) bool {
	var ids []string
	for _, item := range output {
		if id := gjson.GetBytes(item, "call_id"); id.Exists() {
			ids = append(ids, id.Str)
		}
	}
	return slices.EqualFunc(ids, calls, func(id string, call llm.ToolCall) bool { return id == call.ID })
}

// readResponsesEvent takes in one event of a response, or a whole response.
func readResponsesEvent(data string, out *draft) error {
	if data == "[DONE]" {
		return errEnd
	}
	event, err := parseEvent(data)
	if err != nil {
		return err
	}
	out.began = true
	switch event.Get("type").Str {
	case "response.output_text.delta", "response.refusal.delta":
		out.write(event.Get("delta").Str)
	case "response.output_item.done":
		if item := event.Get("item"); item.IsObject() {
			out.replay.Output = append(out.replay.Output, json.RawMessage(item.Raw))
		}
	case "response.completed", "response.incomplete":
		return finishResponse(event.Get("response"), out)
	case "response.failed":
		return refusal(http.StatusOK, nil, event.Get("response").Raw)
	case "error":
		return refusal(http.StatusOK, nil, data)
	case "":
		if event.Get("output").IsArray() {
			return finishResponse(event, out)
		}
		return &fault{kind: problem.Rejected, reason: wrongAddress}
	}
	return nil
}

func finishResponse(response gjson.Result, out *draft) error {
	cause := response.Get("incomplete_details.reason").Str
	if cause == "content_filter" {
		return &fault{kind: problem.Rejected, reason: filtered}
	}
	out.finished, out.truncated = true, cause != ""
	out.inputTokens = int(response.Get("usage.input_tokens").Int())
	out.outputTokens = int(response.Get("usage.output_tokens").Int())

	if len(out.replay.Output) == 0 {
		for _, item := range response.Get("output").Array() {
			out.replay.Output = append(out.replay.Output, json.RawMessage(item.Raw))
		}
	}
	streamed, sealed := out.spoke() || out.filter.found, false
	for _, raw := range out.replay.Output {
		switch item := gjson.ParseBytes(raw); item.Get("type").Str {
		case "reasoning":
			sealed = item.Get("encrypted_content").Str != ""
		case "function_call":
			call := &draftCall{id: item.Get("call_id").Str, name: item.Get("name").Str}
			call.arguments.WriteString(item.Get("arguments").String())
			out.calls = append(out.calls, call)
		case "message":
			for _, part := range item.Get("content").Array() {
				if !streamed {
					out.write(cmp.Or(part.Get("text").Str, part.Get("refusal").Str))
				}
			}
		}
	}
	if !sealed || len(out.calls) == 0 {
		// Items without encrypted reasoning cannot be sent back, because OpenAI has stored nothing for them.
		out.replay.Output = nil
	}
	return errEnd
}
