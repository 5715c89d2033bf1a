package wording

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sqlqueryagent/backend/internal/base/lazy"
)

// Guide tells a model how to refer to a result.
const Guide = "Do not type figures or work them out. Write references in braces, which are filled in for you:\n" +
	"{column} for a result of one row, or {column@row}, where row is the row's label, or top or bottom; " +
	"{total: column}; {share: column@row}; {count: column > 0}, {count: column > other_column} or {count} for rows; " +
	"{top: column} and {bottom: column} for a row's name; " +
	"{change: column@base row | column@row | rose by # | fell by #} for a percentage, and the same with difference " +
	"for an amount. The fitting words are picked for you, and # is the figure. " +
	"Name each figure's row in its clause. Unless you write English, end with {language: de} or the like.\n"

var (
	reference   = lazy.Regexp(`\{([^{}\n]{1,400})\}`)
	languageTag = lazy.Regexp(`\s*\{language: *([\w-]+) *\}`)
)

// span is where a figure was put into the text.
type span struct {
	start, end int
	fact
}

// filling is what stands in for a reference: a figure between some words, or only words.
type filling struct {
	before, figure, after string
	fact
}

// CutLanguage takes out of a text the reference that names its language, and returns that language or "".
func CutLanguage(text string) (rest, tag string) {
	if match := languageTag().FindStringSubmatch(text); match != nil {
		tag = match[1]
	}
	return languageTag().ReplaceAllString(text, ""), tag
}

// fill replaces each reference, and returns where the figures went. A reference that cannot be filled is a fault.
func (c *checker) fill(text string) (string, []span) {
	text, tag := CutLanguage(text)
	f := filler{checker: c, format: formatFor(language.Make(cmp.Or(tag, c.Language, "en")))}
	var filled strings.Builder
	var spans []span
	copied := 0
	for _, at := range reference().FindAllStringSubmatchIndex(text, -1) {
		// Braces that hold JSON are a quoted cell, and no reference.
		if body := text[at[2]:at[3]]; !strings.HasPrefix(body, `"`) || !strings.Contains(body, `":`) {
			filled.WriteString(text[copied:at[0]])
			copied = at[1]
			found, err := f.resolve(body)
			if err != nil {
				c.fault("{%s} cannot be filled in: %v.", body, err)
				found = filling{before: "?"}
			}
			f.complete(&found, filled.String(), text[copied:])
			if filled.WriteString(found.before); found.figure != "" {
				spans = append(spans, span{filled.Len(), filled.Len() + len(found.figure), found.fact})
			}
			filled.WriteString(found.figure + found.after)
		}
	}
	return filled.String() + text[copied:], spans
}

type filler struct {
	*checker
	format
}

var (
	leadingPercent = lazy.Regexp(`^[ \x{a0}]?(?:%|percent|per cent)`)
	currencyBefore = lazy.Regexp(`(?:\p{Sc}|\b[A-Z]{3}) ?$`)
)

// complete gives a figure its currency and its row's name, unless the text around it has them, and drops a per cent
// sign that the text has too.
func (f filler) complete(found *filling, before, after string) {
	if found.figure == "" || len(found.cells) == 0 {
		return
	}
	sh, cell := f.sheets[found.table], found.cells[0]
	isPercent := strings.HasPrefix(strings.TrimLeft(found.after, "\u00a0\u202f"), "%")
	if isPercent && strings.HasSuffix(found.after, "%") && leadingPercent().MatchString(after) {
		found.after = ""
	}
	next, _, _ := strings.Cut(strings.TrimSpace(found.after+after), " ")
	hasCurrency := currencyBefore().MatchString(before+found.before) || currencyIn(next) != nil
	if codes := f.currencyOf(sh, cell); len(codes) == 1 && !isPercent && !hasCurrency && sh.isAmount(cell.Column) &&
		slices.Contains(sh.measures, cell.Column) {
		found.after = " " + strings.ToUpper(codes[0]) + found.after
	}
	if len(found.rows) == 1 && len(sh.Rows) > 1 && len(sh.labels) > 0 {
		near := before[strings.LastIndexAny(before, "\n")+1:] + after
		isNamed := slices.ContainsFunc(sh.axes, func(a axis) bool {
			return slices.ContainsFunc(sh.spellings(a, a.values[cell.Row]), func(name string) bool {
				return len(occurrences(near, lowered(near), name)) > 0
			})
		})
		// In another language the row may be named in translation.
		if !isNamed && f.isEnglish() {
			found.after += " (" + sh.label(cell.Row) + ")"
		}
	}
}
