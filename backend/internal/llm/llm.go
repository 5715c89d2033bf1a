// Package llm holds the provider-neutral types for talking to a language model.
package llm

import (
	"context"
	"encoding/json"
	"strings"
)

// Model is a chat model. It is safe for concurrent use.
type Model interface {
	// Reply makes one call, passing each piece of visible text (never reasoning) to
	// onText as it arrives. It fails with ctx's error or with a *problem.Problem;
	// temporary faults have been retried by then, but never after onText was called.
	Reply(ctx context.Context, request Request, onText func(string)) (Reply, error)
}

// Request is one call to a model.
type Request struct {
	Messages []Message
	Tools    []Tool
	// Shape, if set, lists the keys of the JSON object that the reply must be. A server that can is made to hold to it.
	Shape []Parameter
	// MaxTokens caps the visible reply. Providers add room for hidden reasoning.
	MaxTokens int
	// Varied, if above zero, asks a model that would give its likeliest reply for a sampled one instead.
	// It is the seed, so requests with the same value get like replies.
	Varied int
	// Scored asks for Reply.Surprise. llama.cpp refuses that together with Tools.
	Scored bool
	// OnSilence, if set, is told in plain words when the server has sent nothing for a while, and is
	// told "" when that is over. It is called on the goroutine that called Reply.
	OnSilence func(notice string)
}

// Role says whose turn a Message is.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role  Role
	Parts []Part
	// Gist, if any, is sent in place of Parts when the context is nearly full.
	Gist []Part
	// Calls and Replay are copied from the Reply that an Assistant message repeats.
	Calls  []ToolCall
	Replay json.RawMessage
	// CallID names the call that a ToolResult message answers.
	CallID string
}

// Text joins the message's parts, as they are sent.
func (m Message) Text() string {
	var text strings.Builder
	for _, part := range m.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Part is a piece of a message, tagged with what it reveals of the user's data.
type Part struct {
	Tag  Tag
	Text string
	// Instead is sent in place of Text when privacy holds Text back. It must reveal no more than the schema.
	Instead string
}

// Tag says what a Part reveals.
type Tag uint8

// The tags, from least to most revealing.
const (
	Words  Tag = iota // our instructions, and what the user typed
	Schema            // names and types
	Sample            // stored values that the user did not ask for
	Result            // rows, and anything that may quote them
)

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Parameters  []Parameter
}

// Parameter is a string or, with List, a list of strings: shapes that every provider accepts.
type Parameter struct {
	Name        string
	Description string
	List        bool
	Optional    bool
	// OneOf lists the values that are allowed. If it is empty, any value is.
	OneOf []string
	// Pattern, if set, is a regular expression for the whole value. It is used only in a Request's Shape.
	Pattern string
}

// ToolCall is the model's request to run a Tool. ID is never empty in a Reply.
type ToolCall struct {
	ID   string
	Name string
	// Arguments is what the model wrote, which should be a JSON object but may not be.
	Arguments string
}

// Reply is a model's complete answer to a Request.
type Reply struct {
	Text  string
	Calls []ToolCall
	// Replay is what the provider needs back to continue a round of tool calls,
	// such as signed reasoning. Only the Model that wrote it can read it.
	Replay json.RawMessage
	// Truncated says that the reply ran into the cap on tokens.
	Truncated bool
	// Surprise is the negated sum of the log-probabilities of the reply's tokens, or zero if that is not known.
	Surprise     float64
	InputTokens  int
	OutputTokens int
}
