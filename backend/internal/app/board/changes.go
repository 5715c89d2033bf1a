// Package board holds what a board needs beyond running its tiles again: it sets them to its period and filters, and
// tells how their results have changed.
package board

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

const mostNamed = 3

// Between says in a few short sentences how a result differs from an earlier one. Rows are matched by their
// label, which is made of the columns that are not measures.
func Between(columns []chart.Column, before, after result.Page) []string {
	switch {
	case !atHand(before) || !atHand(after):
		return []string{"There are too many rows to compare."}
	case len(before.Rows) > 0 && len(before.Rows[0]) != len(columns):
		return []string{"The columns have changed."}
	}
	old := map[string][][]source.Value{}
	for _, row := range before.Rows {
		old[labelOf(columns, row)] = append(old[labelOf(columns, row)], row)
	}
	// Unchanged rows are paired off first, so that among rows with the same label only true changes are left.
	var moves []move
	var added, gone []string
	for _, row := range slices.DeleteFunc(slices.Clone(after.Rows), func(row []source.Value) bool {
		return takeSame(old, labelOf(columns, row), row)
	}) {
		if label := labelOf(columns, row); len(old[label]) == 0 {
			added = append(added, label)
		} else {
			moves, old[label] = append(moves, movesOf(columns, label, old[label][0], row)...), old[label][1:]
		}
	}
	for _, row := range before.Rows {
		if label := labelOf(columns, row); len(old[label]) > 0 {
			gone, old[label] = append(gone, label), old[label][1:]
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.size, a.size) })
	var said []string
	for _, m := range moves[:min(len(moves), mostNamed)] {
		said = append(said, m.text)
	}
	if len(moves) > mostNamed {
		said = append(said, words.Count(len(moves)-mostNamed, "other figure")+" changed.")
	}
	if said = slices.Concat(said, listed("New", added), listed("Gone", gone)); len(said) == 0 {
		return []string{Unchanged}
	}
	return said
}

// Unchanged is all that Between says of two results that are the same.
const Unchanged = "Nothing has changed."

func atHand(page result.Page) bool { return page.Whole() && len(page.Rows) == page.Total }

func labelOf(columns []chart.Column, row []source.Value) string {
	var parts []string
	for i, value := range row {
		if columns[i].Role != chart.Measure && (value.Kind != source.Null || !columns[i].Total) {
			parts = append(parts, value.String())
		}
	}
	return strings.Join(parts, " ")
}

func takeSame(old map[string][][]source.Value, label string, row []source.Value) bool {
	rows := old[label]
	at := slices.IndexFunc(rows, func(other []source.Value) bool {
		return slices.EqualFunc(row, other, func(a, b source.Value) bool { return a.String() == b.String() })
	})
	if at >= 0 {
		rows[at], old[label] = rows[0], rows[1:]
	}
	return at >= 0
}

type move struct {
	text string
	size float64
}

func movesOf(columns []chart.Column, label string, before, after []source.Value) (moves []move) {
	for i, column := range columns {
		if before[i].String() == after[i].String() {
			continue
		}
		from, wasNumber := before[i].Float()
		to, isNumber := after[i].Float()
		text := fmt.Sprintf("%s went from %s to %s", strings.TrimPrefix(words.Clip(label, 60)+": "+column.Title, ": "),
			shown(before[i]), shown(after[i]))
		if wasNumber && isNumber && from > 0 {
			text += strings.Replace(fmt.Sprintf(" (%+.1f%%)", 100*(to-from)/from), "-", "−", 1)
		}
		moves = append(moves, move{text + ".", math.Abs(to - from)})
	}
	return moves
}

func shown(value source.Value) string {
	if f, isNumber := value.Float(); isNumber && math.Abs(f) >= 1 && math.Abs(f) < 1e15 {
		return words.Amount(f)
	} else if value.Kind == source.Null {
		return "nothing"
	}
	return value.String()
}

func listed(what string, labels []string) []string {
	switch {
	case len(labels) == 0:
		return nil
	case len(labels) > mostNamed || slices.Contains(labels, ""):
		return []string{what + ": " + words.Count(len(labels), "row") + "."}
	}
	for i, label := range labels {
		labels[i] = words.Clip(label, 60)
	}
	return []string{what + ": " + words.List(labels, "and") + "."}
}
