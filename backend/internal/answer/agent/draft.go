package agent

import (
	"slices"
	"strings"
)

// draft passes a reply's text on to the user as it arrives. It stops at anything that may be code, a
// header or a marker.
type draft struct {
	emit func(Event)
	// hidden holds back a reply that has no rows to rest on.
	hidden bool
	text   strings.Builder
	sent   int
}

func (d *draft) add(piece string) {
	if d.hidden {
		return
	}
	d.text.WriteString(piece)
	text := strings.TrimLeft(d.text.String(), " \n")
	if d.sent == 0 {
		first, _, whole := strings.Cut(text, " ")
		if !whole {
			return
		}
		if _, _, marked := cutMarker(first); marked || slices.Contains([]string{"SELECT", "WITH", "--"}, first) ||
			strings.HasPrefix(first, "[") {
			d.hidden = true
			return
		}
	}
	fresh := text[d.sent:]
	if code := strings.IndexAny(fresh, "`<{"); code >= 0 {
		fresh, d.hidden = fresh[:code], true
	}
	if fresh != "" {
		d.sent += len(fresh)
		d.emit(Drafted{fresh})
	}
}

func (d *draft) discard() {
	if d.sent > 0 {
		d.emit(DraftDiscarded{})
	}
}
