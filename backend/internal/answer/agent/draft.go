package agent

import "strings"

// draft passes a reply's text on as it arrives, short of anything that may be
// code or a marker and so is not meant for the user.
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
		if _, _, marked := cutMarker(first); marked || first == "SELECT" || first == "WITH" ||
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
