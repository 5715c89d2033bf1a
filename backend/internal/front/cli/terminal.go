package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/query"
)

const (
	maxCellLength = 80
	columnGap     = "  "
)

// plain replaces control characters, so that text from a database or a model cannot steer the terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r != '\n' && r != '\t' && unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

func oneLine(text string) string { return lineBreaks.Replace(plain(text)) }

func printRows(out io.Writer, outcome *query.Outcome) {
	header, rule := make([]string, len(outcome.Columns)), make([]string, len(outcome.Columns))
	numeric := make([]bool, len(outcome.Columns))
	for i, name := range outcome.Columns {
		header[i] = words.Clip(oneLine(name), maxCellLength)
		rule[i] = strings.Repeat("-", runewidth.StringWidth(header[i]))
	}
	lines := [][]string{header, rule}
	for _, row := range outcome.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = oneLine(words.Clip(value.String(), maxCellLength))
			numeric[i] = numeric[i] || value.Kind.IsNumber()
		}
		lines = append(lines, cells)
	}
	narrow(lines, widthOf(out))
	printAligned(out, lines, numeric)
	if outcome.Truncated {
		fmt.Fprintf(out, "(the first %s; raise --max-rows to see more)\n", words.Count(outcome.RowCount, "row"))
	} else {
		fmt.Fprintf(out, "(%s)\n", words.Count(outcome.RowCount, "row"))
	}
}

// widthOf returns a terminal's width, or zero if out is not a terminal.
func widthOf(out io.Writer) (width int) {
	if file, ok := out.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return width
}

// narrow cuts the longest cells until a table fits a width, if it can. It never cuts a cell so short that a
// number or a date would lose digits.
func narrow(lines [][]string, width int) {
	const narrowest = 24
	for limit := maxCellLength; width > 0 && limit >= narrowest; limit-- {
		total := -len(columnGap)
		for column := range lines[0] {
			widest := 0
			for _, cells := range lines {
				cells[column] = runewidth.Truncate(cells[column], limit, "…")
				widest = max(widest, runewidth.StringWidth(cells[column]))
			}
			total += widest + len(columnGap)
		}
		if total <= width {
			return
		}
	}
}

func printAligned(out io.Writer, lines [][]string, alignRight []bool) {
	widths := make([]int, len(alignRight))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, cells := range lines {
		for i, cell := range cells {
			if alignRight[i] {
				cells[i] = runewidth.FillLeft(cell, widths[i])
			} else {
				cells[i] = runewidth.FillRight(cell, widths[i])
			}
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(cells, columnGap), " "))
	}
}

func printWarnings(out io.Writer, warnings []query.Warning, caveats []string) {
	for _, caveat := range caveats {
		fmt.Fprintln(out, plain(caveat))
	}
	for _, warning := range warnings {
		fmt.Fprintln(out, "Warning: "+plain(warning.Message))
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress is a line that says what is going on and then goes away. Only a terminal gets it.
type progress struct {
	out   io.Writer
	shown int
}

func newProgress(out io.Writer) *progress {
	if !isTerminal(out) {
		out = io.Discard
	}
	return &progress{out: out}
}

func (p *progress) show(label string) {
	label = runewidth.Truncate(oneLine(label), 70, "") + "…"
	p.shown = runewidth.StringWidth(label)
	fmt.Fprint(p.out, label)
}

func (p *progress) clear() {
	if p.shown > 0 {
		fmt.Fprint(p.out, "\r"+strings.Repeat(" ", p.shown)+"\r")
		p.shown = 0
	}
}
