package knowledge

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var headings = map[Kind]string{Note: "Notes", Description: "Descriptions", Term: "Terms", Example: "Examples"}

const (
	fence           = "```"
	unconfirmedMark = "(unconfirmed) "
	indent          = "  "
)

var (
	heading    = regexp.MustCompile(`^#+\s+(.*?)[\s:#]*$`)
	bullet     = regexp.MustCompile(`^(?:[-*+•]|\d+[.)])(?:\s+|$)`)
	provenance = regexp.MustCompile(`\s*<!-- from: (.*) -->$`)
	ignored    = regexp.MustCompile(`^(?:<!--.*-->|[-*_=\s]*)$`)
	subjected  = regexp.MustCompile(`^(?:\*\*(.+?):?\*\*:?|([^:]+):)\s+(.+)$`)
)

// document is a memory file. It keeps every line, so that what a person wrote survives a change to the rest.
type document struct {
	lines   []string
	entries []placed
	// ends holds, for each kind, the index of the line that follows its section.
	ends map[Kind]int
}

// placed is an entry, with the range of lines that it takes up.
type placed struct {
	Entry
	start, end int
}

var plainSpace = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

func decode(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return plainSpace.Replace(string(text))
}

// parse reads a memory file. Each bullet or bare line is an entry, together with the indented or fenced lines
// below it.
func parse(content []byte) *document {
	d := &document{ends: map[Kind]int{}}
	if text := strings.TrimRight(decode(content), "\n"); text != "" {
		d.lines = strings.Split(text, "\n")
	}
	kind := Note
	for i := 0; i < len(d.lines); i++ {
		line := strings.TrimSpace(d.lines[i])
		if title := heading.FindStringSubmatch(line); title != nil {
			kind = Note
			for known, name := range headings {
				if strings.EqualFold(title[1], name) {
					kind, d.ends[known] = known, i+1
				}
			}
		} else if !ignored.MatchString(line) {
			end := d.endOfEntry(i)
			if entry := readEntry(kind, d.lines[i:end]); entry.Text != "" {
				d.entries = append(d.entries, placed{entry.identified(), i, end})
			}
			d.ends[kind], i = end, end-1
		}
	}
	return d
}

func (d *document) endOfEntry(start int) int {
	end, fenced := start+1, strings.HasPrefix(d.lines[start], fence)
	margin := len(d.lines[start]) - len(strings.TrimLeft(d.lines[start], " \t"))
	for i := end; i < len(d.lines); i++ {
		line := d.lines[i]
		switch bare := strings.TrimLeft(line, " \t"); {
		case strings.HasPrefix(line, fence):
			end, fenced = i+1, !fenced
		case bare == "":
		case fenced && !heading.MatchString(line), len(line)-len(bare) > margin:
			end = i + 1
		default:
			return end
		}
	}
	return end
}

func readEntry(kind Kind, lines []string) Entry {
	first := bullet.ReplaceAllString(strings.TrimSpace(lines[0]), "")
	var rest []string
	for _, line := range lines[1:] {
		rest = append(rest, strings.TrimPrefix(line, indent))
	}
	below := strings.TrimSpace(strings.Join(rest, "\n"))
	if _, code, _ := strings.Cut(below, "\n"); kind == Example && strings.HasPrefix(below, fence) {
		return Entry{Kind: Example, Subject: first, Text: strings.TrimSpace(strings.TrimSuffix(code, fence))}
	}

	entry := Entry{Kind: Note, Text: oneLine(first + " " + below)}
	if from := provenance.FindStringSubmatch(entry.Text); from != nil {
		entry.Text, entry.From = strings.TrimSuffix(entry.Text, from[0]), strings.Split(from[1], ", ")
	}
	entry.Text, entry.Unconfirmed = strings.CutPrefix(entry.Text, unconfirmedMark)
	if parts := subjected.FindStringSubmatch(entry.Text); parts != nil && (kind == Description || kind == Term) {
		entry.Kind, entry.Subject, entry.Text = kind, strings.Trim(parts[1]+parts[2], "` "), parts[3]
	}
	return entry
}

func (e Entry) lines() []string {
	switch e.Kind {
	case Example:
		lines := []string{"- " + e.Subject}
		for line := range strings.SplitSeq(fence+"sql\n"+e.Text+"\n"+fence, "\n") {
			lines = append(lines, indent+line)
		}
		return lines
	case Description, Term:
		return []string{"- **" + e.Subject + "**: " + e.Text}
	}
	line := e.Text
	if e.Unconfirmed {
		line = unconfirmedMark + line
	}
	if len(e.From) > 0 {
		line += " <!-- from: " + commentMarks.Replace(oneLine(strings.Join(e.From, ", "))) + " -->"
	}
	return []string{"- " + line}
}

// with returns the file's content with an entry added to its section. It starts another section if the entry
// would merge with its neighbours there, as it would after a fence that was left open.
func (d *document) with(entry Entry) []byte {
	if end, found := d.ends[entry.Kind]; found {
		if content := d.replacing(placed{start: end, end: end}, entry.lines()); parse(content).holds(entry) {
			return content
		}
	}
	section := append([]string{"## " + headings[entry.Kind], ""}, entry.lines()...)
	if len(d.lines) > 0 {
		section = slices.Insert(section, 0, "")
	}
	return d.replacing(placed{start: len(d.lines), end: len(d.lines)}, section)
}

// replacing returns the file's content with other lines in an entry's place.
func (d *document) replacing(old placed, lines []string) []byte {
	return []byte(strings.Join(slices.Concat(d.lines[:old.start], lines, d.lines[old.end:]), "\n") + "\n")
}

func (d *document) holds(entry Entry) bool {
	_, found := d.findID(entry.identified().ID)
	return found
}

func (d *document) findID(id string) (placed, bool) {
	return d.find(func(e Entry) bool { return e.ID == id })
}

func (d *document) find(matches func(Entry) bool) (placed, bool) {
	if i := slices.IndexFunc(d.entries, func(p placed) bool { return matches(p.Entry) }); i >= 0 {
		return d.entries[i], true
	}
	return placed{}, false
}
