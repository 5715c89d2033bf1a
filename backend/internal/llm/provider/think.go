package provider

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

// thinkFilter removes the <think> blocks, and the blank space, that open a streamed
// reply. Once the reply proper has begun, the tag is ordinary text: it may be quoted data.
type thinkFilter struct {
	// held is text that is kept back because it may yet turn out to be a tag.
	held   string
	inside bool
	passed bool
	found  bool
}

// write returns the part of the reply that piece makes visible.
func (f *thinkFilter) write(piece string) string {
	if f.passed {
		return piece
	}
	f.held += piece
	for {
		if f.inside {
			_, rest, closed := strings.Cut(f.held, thinkClose)
			if !closed {
				f.held = f.held[max(0, len(f.held)-len(thinkClose)):]
				return ""
			}
			f.held, f.inside = rest, false
		}
		f.held = strings.TrimLeft(f.held, " \t\r\n")
		rest, opened := strings.CutPrefix(f.held, thinkOpen)
		switch {
		case opened:
			f.held, f.inside, f.found = rest, true, true
		case strings.HasPrefix(thinkOpen, f.held):
			return ""
		default:
			f.passed = true
			return f.flush()
		}
	}
}

// flush returns the visible text that is still held back.
func (f *thinkFilter) flush() string {
	held := f.held
	f.held = ""
	if f.inside {
		return ""
	}
	return held
}

// dropUnopenedThought deals with chat templates that open the block in the prompt.
// Only the closing tag, on a line of its own, shows that what streamed was thought.
func dropUnopenedThought(text string) string {
	thought, answer, found := strings.Cut(text, "\n"+thinkClose+"\n")
	if !found || strings.Contains(thought, thinkOpen) {
		return text
	}
	return strings.TrimSpace(answer)
}
