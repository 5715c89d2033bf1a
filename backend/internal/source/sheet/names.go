package sheet

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// maxTiers is the most rows that headings may take.
const maxTiers = 4

// tiers finds and joins headings that take several rows.
type tiers struct {
	*frame
	head []row
	// spans holds the sheet's merges by their first line, and left is the sheet's column at which the rows begin.
	spans map[int][]records.Area
	left  int
}

// find returns the indexes of the first and the last row of headings. With isChosen, none lies below the frame's.
func (t tiers) find(isChosen bool) (first, last int) {
	first, last = t.heading, t.heading
	for !isChosen && last+2 < len(t.head) && last-first+1 < maxTiers && t.divides(t.head[last], t.head[last+1]) {
		last++
	}
	for first > 0 && last-first+1 < maxTiers && !t.head[first].afterGap && t.groups(t.head[first-1], t.head[first]) {
		first--
	}
	return first, last
}

func (t tiers) isIncomplete(r row) bool {
	names := r.texts()
	return repeats(names) || slices.Contains(names, "") || len(names) < len(t.classes) || len(t.spans[r.line]) > 0
}

// divides reports whether a row holds the subheadings of the one above it.
func (t tiers) divides(above, r row) bool {
	if r.afterGap || r.filled < 2 || !t.isIncomplete(above) || t.isUnits(r) || r.isRule() {
		return false
	}
	_, misfits := t.fit(&r)
	if isRunOfYears(r) || !hasTyped(r) && misfits > 0 {
		return true
	}
	// In a cross table, the labels of the rows have their headings a line below those of the figures.
	for i := range r.values {
		if r.values[i].class != blank && i > 0 && above.at(i).class != blank {
			return false
		}
	}
	return !hasTyped(r) && slices.Contains(t.classes, number) && t.isData(t.head[len(t.head)-1]) && misfits == 0 &&
		above.at(1).class == blank
}

// groups reports whether a row holds the headings of groups of the columns below it, and is not a title.
func (t tiers) groups(r, below row) bool {
	spansSome := slices.ContainsFunc(t.spans[r.line], func(span records.Area) bool {
		return span.Left > t.left+below.labelColumn() && span.Right-t.left < len(below.values)
	})
	return !r.isComment() && !strings.HasSuffix(r.label().text, ":") && r.words()+r.amounts() > 0 &&
		(spansSome || t.isIncomplete(below) && (r.filled > 1 || r.labelColumn() > 0 && r.at(0).class == blank &&
			below.at(0).class != blank))
}

// join makes one name for each column, of the headings above it.
func (t tiers) join(rows []row) []string {
	var parts [][]string
	for tier, r := range rows {
		for i, text := range t.spread(r, rows[tier+1:]) {
			if i == len(parts) {
				parts = append(parts, nil)
			}
			if text != "" && !slices.Contains(parts[i], text) {
				parts[i] = append(parts[i], text)
			}
		}
	}
	names := make([]string, len(parts))
	for i := range parts {
		names[i] = strings.Join(parts[i], " ")
	}
	return names
}

// spread gives each column the heading that spans it. Without merges, one is taken to span the figures to its right.
func (t tiers) spread(r row, below []row) []string {
	texts := r.texts()
	if len(below) == 0 {
		return texts
	}
	lowest, spans := below[len(below)-1], t.spans[r.line]
	texts = append(texts, make([]string, max(len(lowest.values)-len(texts), 0))...)
	for i := 1; i < len(texts); i++ {
		isSpanned := slices.ContainsFunc(spans, func(s records.Area) bool {
			return s.Left < t.left+i && t.left+i <= s.Right
		})
		isFigure := i < len(t.classes) && t.classes[i] != word || repeats(lowest.texts())
		if texts[i] == "" && (isSpanned || spans == nil && isFigure && lowest.at(i).class != blank) {
			texts[i] = texts[i-1]
		}
	}
	return texts
}

// lacksFirstHeading reports whether a text file's headings belong one column to the right, as R writes them: each row
// begins with a name of its own, for which there is no heading.
func lacksFirstHeading(headings row, data []row) bool {
	seen := map[string]bool{"": true}
	for _, r := range data {
		if r.width != headings.width+1 || seen[r.at(0).text] {
			return false
		}
		seen[r.at(0).text] = true
	}
	return len(data) > 1 && headings.filled == headings.width &&
		2*len(slices.DeleteFunc(slices.Clone(data), func(r row) bool { return len(r.values) < r.width })) > len(data)
}

// Unique tidies a name, and numbers it if taken already holds it in any letter case. It adds the result to taken.
func Unique(name string, taken map[string]bool) string {
	const maxLength = 200
	name = strings.ReplaceAll(strings.ToValidUTF8(name, "\uFFFD"), "\x00", " ")
	name = words.Clip(norm.NFC.String(strings.Join(strings.Fields(name), " ")), maxLength)
	unique := name
	for n := 2; taken[strings.ToLower(unique)]; n++ {
		unique = fmt.Sprint(name, " ", n)
	}
	taken[strings.ToLower(unique)] = true
	return unique
}
