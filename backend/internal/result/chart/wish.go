package chart

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Wish is what an English question says of its chart.
type Wish struct {
	// Kind is empty if it says nothing.
	Kind Kind
	// Rest is the question without those words.
	Rest string
	// Redraws is set if it asks nothing new, but at most for another Grain: "as a line, by month".
	Redraws bool
	Grain   Grain
}

const kindWords = `((?:horizontal|stacked|grouped|vertical) (?:bar|column)|stacked|bar|column|line|area|pie|donut|scatter|histogram|single figure)s?`

var (
	// A bare "line" or "area" may be about the data, so it counts only after "as" and at the end of a phrase.
	wished = regexp.MustCompile(`(?i)(?:\b(?:as|in|into|to|with|on) )?(?:\ban? )?\b` + kindWords +
		` ?(?:chart|graph|plot)s?\b(?: of\b)?` +
		`|\b(?:as|make (?:it|this|that)) (?:an? )?` + kindWords + `( *(?:$|[,.?!]|(?:by|per|please|instead)\b))` +
		`|(?:\bas )?(?:\ban? )?\b(histogram)\b(?: of\b)?`)
	idleWords = strings.Fields("show draw plot make change switch display give me it this that them the same please " +
		"instead now and but can could you by per for each")
	kindsBy = map[string]Kind{
		"horizontal": Horizontal, "stacked": Stacked, "line": Line, "area": Area, "pie": Pie, "donut": Pie,
		"scatter": Scatter, "histogram": Histogram, "single": Figure,
	}
	grainsBy = map[string]Grain{
		"day": Day, "daily": Day, "month": Month, "monthly": Month, "year": Year, "yearly": Year,
	}
)

// ReadWish finds words such as "as a pie chart".
func ReadWish(question string) Wish {
	match := wished.FindStringSubmatch(question)
	if match == nil {
		return Wish{Rest: question}
	}
	first, _, _ := strings.Cut(strings.ToLower(match[1]+match[2]+match[4]), " ")
	wish := Wish{Kind: cmp.Or(kindsBy[first], Bar)}
	wish.Rest = strings.Trim(strings.Join(strings.Fields(strings.Replace(question, match[0], match[3], 1)), " "), ", ")
	said := slices.DeleteFunc(words.Tokens(strings.ToLower(wish.Rest)), func(word string) bool {
		return slices.Contains(idleWords, word)
	})
	if len(said) == 1 {
		wish.Grain = grainsBy[said[0]]
	}
	// In "venues classed as bars" the words may still be about the data, so the model gets them too.
	if wish.Redraws = len(said) == 0 || wish.Grain != ""; match[2] != "" && !wish.Redraws {
		wish.Rest = question
	}
	return wish
}

// Dated finds the one column that holds dates, and their grain. The grain is empty if there is no such column.
func (d Data) Dated() (column int, grain Grain) {
	for i, described := range d.Columns {
		if found := newDimension(described, cells(d.Page.Rows, i)).grain; found != "" && grain != "" {
			return 0, ""
		} else if found != "" {
			column, grain = i, found
		}
	}
	return column, grain
}

// Length is how many characters of an ISO date name a period of this grain.
func (g Grain) Length() int { return map[Grain]int{Year: 4, Month: 7, Day: 10, Instant: 19}[g] }
