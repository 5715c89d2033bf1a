package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func others(count int) string { return fmt.Sprintf("Other (%d)", count) }

// largest returns at most the given number of lists of indices into sizes, the largest size first. Each
// list holds one index, except that the last holds all the rest if there are too many.
func largest(sizes []float64, most int) [][]int {
	order := slices.SortedStableFunc(slices.Values(indices(len(sizes))), func(a, b int) int {
		return cmp.Compare(sizes[b], sizes[a])
	})
	if len(order) <= most {
		return each(order)
	}
	return append(each(order[:most-1]), order[most-1:])
}

// pivot gives each group a series, and folds the smallest groups together if their values add up. It reports false
// unless the labels and groups form a grid that is at least half full and has no cell twice.
func (l *layout) pivot(axis, group dimension) bool {
	measure, labels, names := l.Series[0], distinct(axis.labels), distinct(group.labels)
	folds := len(names) > maxSeries
	if folds && (!l.adds() || !l.data.allAtHand()) || len(labels) == len(axis.labels) ||
		2*len(axis.labels) < len(labels)*min(len(names), maxSeries) || isUnique(group.labels) {
		return false
	}
	labelAt, nameAt := places(labels), places(names)
	rowsOf, sizes, filled := make([][]int, len(names)), make([]float64, len(names)), map[[2]string]bool{}
	for row, name := range group.labels {
		cell := [2]string{axis.labels[row], name}
		if filled[cell] {
			return false
		}
		filled[cell], rowsOf[nameAt[name]] = true, append(rowsOf[nameAt[name]], row)
		sizes[nameAt[name]] += measure.size(row)
	}
	groups := each(indices(len(names)))
	if folds || !group.ordered {
		groups = largest(sizes, maxSeries)
	}
	l.Series = nil
	for _, members := range groups {
		cells := make([][]int, len(labels))
		for _, member := range members {
			for _, row := range rowsOf[member] {
				cells[labelAt[axis.labels[row]]] = append(cells[labelAt[axis.labels[row]]], row)
			}
		}
		series := measure.gathered(cells)
		if series.Name = names[members[0]]; len(members) > 1 {
			series.Name = others(len(members))
		}
		l.Series = append(l.Series, series)
	}
	if l.Labels, l.pivoted = labels, true; axis.grain != "" {
		l.inTimeOrder()
	}
	l.axis, l.axis.labels = axis, l.Labels
	l.Title = fmt.Sprintf("%s by %s and %s", measure.Name, strings.ToLower(axis.title), strings.ToLower(group.title))
	return true
}

func places(labels []string) map[string]int {
	place := make(map[string]int, len(labels))
	for i, label := range labels {
		place[label] = i
	}
	return place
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
