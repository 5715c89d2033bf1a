package provider

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
)

// These limits stop a server that ignores the cap on tokens. They are far above what any cap allows.
const (
	maxReplyBytes = 512 << 10
	maxCalls      = 128
)

// draft gathers one reply. The SDK's accumulator would not do: it drops the fields
// that providers need back, merges calls that have no index, and sums usage.
type draft struct {
	onText func(string)
	filter thinkFilter
	text   strings.Builder
	calls  []*draftCall
	replay replay

	reasoning reasoningBlocks

	// began is set once the server has sent something in the expected form.
	began     bool
	thought   bool
	finished  bool
	truncated bool

	inputTokens, outputTokens int
	surprise                  float64
}

type draftCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
	signature string
}

// replay is the content of llm.Reply.Replay.
type replay struct {
	// Author keeps one model's signed reasoning from going to another, which would refuse it.
	Author           string            `json:"author"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter
	Signatures       map[string]string `json:"signatures,omitempty"`        // Gemini, by call ID
	Output           []json.RawMessage `json:"output,omitempty"`            // OpenAI's /responses
}

func replayOf(message llm.Message, endpoint Endpoint) replay {
	var r replay
	if json.Unmarshal(message.Replay, &r) != nil || r.Author != endpoint.String() {
		return replay{}
	}
	return r
}

func (d *draft) write(piece string) {
	d.show(d.filter.write(piece))
	d.thought = d.thought || d.filter.found
}

func (d *draft) show(visible string) {
	if visible == "" {
		return
	}
	d.text.WriteString(visible)
	if d.onText != nil && d.text.Len() <= maxReplyBytes {
		d.onText(visible)
	}
}

func (d *draft) spoke() bool { return d.text.Len() > 0 }

func (d *draft) spentOnThought() bool {
	return d.truncated && !d.spoke() && len(d.calls) == 0
}

func (d *draft) checkSize() error {
	size := d.text.Len()
	for _, call := range d.calls {
		size += len(call.name) + call.arguments.Len()
	}
	if size > maxReplyBytes || len(d.calls) > maxCalls {
		return &fault{kind: problem.CutOff, reason: oversized}
	}
	return nil
}

func (d *draft) reply(endpoint Endpoint) llm.Reply {
	d.show(d.filter.flush())
	reply := llm.Reply{
		Text:         dropUnopenedThought(d.text.String()),
		Truncated:    d.truncated,
		InputTokens:  d.inputTokens,
		OutputTokens: d.outputTokens,
	}
	// After reasoning, the sum would measure the reasoning rather than the reply.
	if !d.thought {
		reply.Surprise = d.surprise
	}
	d.replay.Author, d.replay.Signatures = endpoint.String(), map[string]string{}
	d.replay.ReasoningDetails = d.reasoning.whole()
	taken := map[string]bool{"": true}
	for _, call := range d.calls {
		if call.name == "" {
			continue
		}
		if taken[call.id] {
			// Mistral's templates accept only IDs of nine letters or digits.
			call.id = rand.Text()[:9]
		}
		taken[call.id] = true
		if call.signature != "" {
			d.replay.Signatures[call.id] = call.signature
		}
		reply.Calls = append(reply.Calls,
			llm.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	if len(d.replay.ReasoningDetails)+len(d.replay.Signatures)+len(d.replay.Output) > 0 {
		// This cannot fail, because the raw parts come from valid events.
		reply.Replay, _ = json.Marshal(d.replay)
	}
	return reply
}
