package provider

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
)

// readChatEvent takes in one chunk of a chat completion, or a whole one.
func readChatEvent(data string, out *draft) error {
	if data == "[DONE]" {
		out.finished = out.began
		return errEnd
	}
	event, err := parseEvent(data)
	if err != nil {
		return err
	}
	if usage := event.Get("usage"); usage.IsObject() {
		// Servers that report usage in every chunk report the running total.
		out.inputTokens = max(out.inputTokens, int(usage.Get("prompt_tokens").Int()))
		out.outputTokens = max(out.outputTokens, int(usage.Get("completion_tokens").Int()))
	}
	choice := event.Get("choices.0")
	if !choice.Exists() {
		return nil
	}
	out.began = true

	message := choice.Get("delta")
	if whole := choice.Get("message"); !message.IsObject() && whole.IsObject() {
		message, out.finished = whole, true
	}
	readChatMessage(message, out)
	for _, logprob := range choice.Get("logprobs.content.#.logprob").Array() {
		out.surprise -= logprob.Float()
	}

	switch reason := choice.Get("finish_reason").String(); {
	case reason == "error" || choice.Get("error").IsObject():
		return refusal(http.StatusOK, nil, choice.Raw)
	case reason == "content_filter":
		return &fault{kind: problem.Rejected, reason: filtered}
	case reason != "":
		out.finished, out.truncated = true, reason == "length"
	}
	return nil
}

func readChatMessage(message gjson.Result, out *draft) {
	if content := message.Get("content"); content.IsArray() {
		for _, text := range content.Get(`#(type=="text")#.text`).Array() {
			out.write(text.Str)
		}
	} else {
		out.write(content.Str)
	}
	out.write(message.Get("refusal").Str)
	if message.Get("reasoning").Str != "" || message.Get("reasoning_content").Str != "" {
		out.thought = true
	}
	for _, detail := range message.Get("reasoning_details").Array() {
		out.reasoning.add(detail)
	}
	for _, delta := range message.Get("tool_calls").Array() {
		readCallDelta(delta, out)
	}
}

func readCallDelta(delta gjson.Result, out *draft) {
	id, name := delta.Get("id").Str, delta.Get("function.name").Str
	// Some servers send the arguments as an object rather than as its text, and String reads both.
	arguments := delta.Get("function.arguments").String()

	call := continuedCall(delta, out.calls)
	if call != nil && name != "" && call.name != "" {
		// Some servers repeat the name in each delta, and some give every call the same index.
		another := name != call.name || id != "" && id != call.id ||
			arguments != "" && gjson.Valid(call.arguments.String())
		if another {
			call = nil
		}
	}
	if call == nil {
		call = &draftCall{index: delta.Get("index").Int()}
		out.calls = append(out.calls, call)
	}
	call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
	call.arguments.WriteString(arguments)

	if signature := delta.Get("extra_content.google.thought_signature").Str; signature != "" {
		if id+name+arguments == "" && !delta.Get("index").Exists() && out.calls[0].signature == "" {
			// Gemini's signature for parallel calls belongs to the first of them.
			call = out.calls[0]
		}
		call.signature = signature
	}
}

// continuedCall finds the latest call that a delta may belong to: by index or,
// as Gemini sends none, by ID or else by being the last.
func continuedCall(delta gjson.Result, calls []*draftCall) *draftCall {
	index, id := delta.Get("index"), delta.Get("id").Str
	indexed := index.Type == gjson.Number
	for _, call := range slices.Backward(calls) {
		if indexed && call.index == index.Int() || !indexed && id != "" && call.id == id {
			return call
		}
	}
	if indexed || len(calls) == 0 {
		return nil
	}
	return calls[len(calls)-1]
}
