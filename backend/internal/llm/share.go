package llm

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Tagged returns the text as a single tagged part, or no parts if the text is empty.
func Tagged(tag Tag, text string) []Part {
	if text == "" {
		return nil
	}
	return []Part{{Tag: tag, Text: text}}
}

// Shared joins the text of the parts. A part that reveals more than limit gives its Instead text.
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

// Prepared returns the request as it may be sent, without the parts that reveal more than limit. If it
// would fill over 90% of the context, messages are cut to their gists, oldest first, until it fits.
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
		saved := words.ModelTokens(r.Messages[i].Text()) - words.ModelTokens(gist)
		if excess > 0 && gist != "" && saved > 0 {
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
	var keys []string
	for _, key := range r.Shape {
		keys = append(keys, strings.TrimSuffix(key.Name+": "+strings.Join(key.OneOf, " | "), ": "))
	}
	if keys != nil {
		blocks = append(blocks, "[form of the reply]\n"+strings.Join(keys, "\n"))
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
