package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
)

// keyed gives each row's key, for each table.
func (g *guesser) keyed(keys []Key) (rows [2][]string) {
	for side, s := range g.samples {
		rows[side] = make([]string, s.rows)
		for i, key := range keys {
			for row, text := range s.column(*key.at(side)).folded(key.By) {
				if i > 0 {
					text = rows[side][row] + separator + text
				}
				rows[side][row] = text
			}
		}
	}
	if len(keys) == 1 && keys[0].By.within() >= 0 {
		side := keys[0].By.within()
		known := setOf(rows[1-side])
		for row, value := range g.samples[side].column(*keys[0].at(side)).values {
			if found := keysWithin(value.Text, func(key string) bool { return known[key] }); len(found) == 1 {
				rows[side][row] = found[0]
			}
		}
	}
	return rows
}

func setOf(texts []string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	delete(set, "")
	return set
}

func overlap(a, b map[string]bool) (shared int) {
	for key := range a {
		if b[key] {
			shared++
		}
	}
	return shared
}

func (g *guesser) pair(keys []Key) trial {
	t := trial{keys: keys, rows: g.keyed(keys)}
	left, right := setOf(t.rows[0]), setOf(t.rows[1])
	t.shared, t.fewest = overlap(left, right), min(len(left), len(right))
	t.isNumbering = len(keys) == 1 && g.isOwnNumber(0, keys[0].Left) && g.isOwnNumber(1, keys[0].Right)
	return t
}

func (g *guesser) isOwnNumber(side int, name string) bool {
	c := g.samples[side].column(name)
	_, refers := g.Schema.Keys.Parent(c.Field)
	return c.isNumeric && !refers && (c.Column.PrimaryKey || strings.EqualFold(name, "id")) &&
		(len(c.values) == 0 || c.values[0].Text == "1")
}

// waysFor lists the ways in which two columns could be a key.
func waysFor(left, right *sampled, mayBeWithin bool) []Way {
	if left.period != "" && right.period != "" {
		return []Way{
			slices.MinFunc([]Way{left.period, right.period}, func(a, b Way) int {
				return periodLengths[a] - periodLengths[b]
			}),
		}
	}
	ways := []Way{Loosely}
	for side, c := range [2]*sampled{left, right} {
		isText := func(v source.Value) bool { return strings.ContainsAny(strings.TrimSpace(v.Text), " /:#-") }
		if mayBeWithin && c.period == "" && !c.isNumeric && slices.ContainsFunc(c.values[:min(len(c.values), 50)],
			isText) {
			ways = append(ways, [2]Way{InLeft, InRight}[side])
		}
	}
	return ways
}

// keyChoices lists the sets of keys that are worth trying. Keys that are given only get their ways.
func (g *guesser) keyChoices(given []Key) (choices [][]Key) {
	if len(given) > 0 {
		choices = [][]Key{slices.Clone(given)}
		for i, key := range given {
			ways := waysFor(g.samples[0].column(key.Left), g.samples[1].column(key.Right), len(given) == 1)
			choices[0][i].By = cmp.Or(key.By, ways[0])
			for _, way := range ways[1:] {
				choices = append(choices, []Key{{key.Pair, cmp.Or(key.By, way)}})
			}
		}
		return choices
	}
	singles := g.singleKeys()
	var parts [][]Key
	for i, single := range singles {
		choices = append(choices, single.keys)
		// A key whose values repeat may need another beside it.
		if key := single.keys[0]; i < maxCombinedKeys && key.By.within() < 0 &&
			single.fewest < min(len(single.rows[0]), len(single.rows[1])) {
			for _, earlier := range slices.Clone(parts) {
				if !slices.ContainsFunc(earlier, func(k Key) bool {
					return k.Left == key.Left || k.Right == key.Right
				}) {
					parts = append(parts, append(slices.Clone(earlier), key))
					choices = append(choices, parts[len(parts)-1])
				}
			}
			parts = append(parts, single.keys)
		}
	}
	// Dates alone say when, and not what.
	choices = slices.DeleteFunc(choices, func(keys []Key) bool { return len(keys) == 1 && keys[0].By == ByDay })
	return append(choices, nil)
}

// singleKeys lists the pairs of columns that share values or a name, the most promising first.
func (g *guesser) singleKeys() (found []trial) {
	isFigure := func(c *sampled) bool { return c.hasFractions || c.isNumeric && roles.IsMoney(c.Field) }
	for _, left := range g.samples[0].columns {
		for _, right := range g.samples[1].columns {
			if isFigure(left) || isFigure(right) || left.isAmount() && right.isAmount() &&
				roles.Has(left.Column.Name, "qty", "quantity", "units") {
				continue
			}
			names := Pair{left.Column.Name, right.Column.Name}
			for _, way := range waysFor(left, right, true) {
				if !g.mayOverlap(left, right, way) && (way != Loosely || !names.isOneName() ||
					!roles.IsReference(left.Field)) {
					continue
				}
				found = append(found, g.pair([]Key{{names, way}}))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b trial) int { return b.shared - a.shared })
	return found[:min(len(found), maxTriedKeys)]
}

func (p Pair) isOneName() bool { return words.Squash(p.Left) == words.Squash(p.Right) }

// mayOverlap is a quick test of a few rows, which spares most pairs of columns a trial.
func (*guesser) mayOverlap(left, right *sampled, way Way) bool {
	const probes = 100
	if way == InRight {
		left, right = right, left
	}
	known := right.set(way)
	for i := range min(len(left.values), probes) {
		row := i * max(len(left.values)/probes, 1)
		if way.within() < 0 && known[left.folded(way)[row]] ||
			way.within() >= 0 && !known[left.folded(way)[row]] &&
				keysWithin(left.values[row].Text, func(key string) bool { return known[key] }) != nil {
			return true
		}
	}
	return false
}
