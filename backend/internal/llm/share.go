package llm

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Tagged is the text as parts: one, or none if it is empty.
func Tagged(tag Tag, text string) []Part {
	if text == "" {
		return nil
	}
	return []Part{{Tag: tag, Text: text}}
}

// Shared is the text of the parts that reveal no more than limit, and the stand-ins of the others.
func Shared(parts []Part, limit Tag) string {
	var text strings.Builder
	for _, part := range parts {
		if part.Tag <= limit {
			text.WriteString(part.Text)
		} else {
			text.WriteString(part.Instead)
		}
	}
	return text.String()
}

// Prepared is the request as it may leave: without what reveals more than limit and, where it
// would fill 90% of the context, with its oldest messages cut to their gists. The last stays whole if it can.
func (r Request) Prepared(limit Tag, context int) Request {
	whole := r.Messages
	r.Messages = slices.Clone(whole)
	excess := words.ModelTokens(r.toolList()) + r.MaxTokens - context*9/10
	for i, message := range whole {
		r.Messages[i].Parts = Tagged(limit, Shared(message.Parts, limit))
		excess += words.ModelTokens(r.Messages[i].transcript())
	}
	for i, message := range whole {
		gist := Shared(message.Gist, limit)
		if saved := words.ModelTokens(r.Messages[i].Text()) - words.ModelTokens(gist); excess > 0 &&
			gist != "" && saved > 0 {
			r.Messages[i].Parts, excess = Tagged(limit, gist), excess-saved
		}
	}
	r.Messages = slices.DeleteFunc(r.Messages, func(m Message) bool {
		return len(m.Parts) == 0 && len(m.Calls) == 0 && m.Role != ToolResult
	})
	return r
}

// Transcript is every word of the request, for people to read.
func (r Request) Transcript() string {
	var blocks []string
	if len(r.Tools) > 0 {
		blocks = append(blocks, "[tools]\n"+r.toolList())
	}
	for _, message := range r.Messages {
		blocks = append(blocks, fmt.Sprintf("[%s]\n%s", message.Role, message.transcript()))
	}
	return strings.Join(blocks, "\n\n")
}

func (r Request) toolList() string {
	var lines []string
	for _, tool := range r.Tools {
		lines = append(lines, tool.Name+": "+tool.Description)
		for _, parameter := range tool.Parameters {
			lines = append(lines, "  "+parameter.Name+": "+parameter.Description)
		}
	}
	return strings.Join(lines, "\n")
}

func (m Message) transcript() string { return Reply{Text: m.Text(), Calls: m.Calls}.Transcript() }

// Transcript is the reply's text and calls, for people to read.
func (r Reply) Transcript() string {
	text := r.Text
	for _, call := range r.Calls {
		if text != "" {
			text += "\n"
		}
		text += call.Name + " " + call.Arguments
	}
	return text
}
