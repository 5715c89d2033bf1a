package chart

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// pivot spreads values over one series for each group. It declines unless the
// labels and groups form a grid that is at least half full and has no cell twice.
func pivot(labels, groups []string, values []source.Value) ([]string, []Series, bool) {
	axis, names := distinct(labels), distinct(groups)
	if len(names) > maxSeries || len(axis) == len(labels) || 2*len(values) < len(axis)*len(names) {
		return nil, nil, false
	}
	series := make([]Series, len(names))
	for i, name := range names {
		series[i] = Series{name, make([]source.Value, len(axis))}
	}
	place := make(map[string]int, len(axis))
	for i, label := range axis {
		place[label] = i
	}
	filled := map[[2]string]bool{}
	for row, value := range values {
		cell := [2]string{labels[row], groups[row]}
		if filled[cell] {
			return nil, nil, false
		}
		filled[cell] = true
		series[slices.Index(names, groups[row])].Values[place[labels[row]]] = value
	}
	return axis, series, true
}

// distinct keeps the first of each label, in order.
func distinct(labels []string) []string {
	seen := make(map[string]bool, len(labels))
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		repeated := seen[label]
		seen[label] = true
		return repeated
	})
}

func isUnique(labels []string) bool { return len(distinct(labels)) == len(labels) }

// sortByLabel puts ISO dates, and the values that go with them, in time order.
func sortByLabel(labels []string, series []Series) {
	order := make([]int, len(labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(labels[a], labels[b]) })
	reorder(labels, order)
	for _, s := range series {
		reorder(s.Values, order)
	}
}

func reorder[T any](items []T, order []int) {
	before := slices.Clone(items)
	for to, from := range order {
		items[to] = before[from]
	}
}
