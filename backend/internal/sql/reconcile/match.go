package reconcile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Class is a kind of outcome for some rows. Scripts depend on them.
type Class string

// The classes, in the order of the bridge.
const (
	OnlyLeft      Class = "only_left"
	OnlyRight     Class = "only_right"
	Differs       Class = "amounts_differ"
	Duplicates    Class = "duplicates"
	Timing        Class = "timing"
	OtherCurrency Class = "currencies_differ"
	Tolerated     Class = "within_tolerance"
	OthersDiffer  Class = "others_differ"
	InTotal       Class = "agree_in_total"
	Agrees        Class = "agree"
)

var classes = []Class{
	OnlyLeft, OnlyRight, Differs, Duplicates, Timing, OtherCurrency, Tolerated, OthersDiffer, InTotal, Agrees,
}

// Classes lists them all.
func Classes() []Class { return slices.Clone(classes) }

// group is the rows of the two tables that belong together.
type group [2][]*entry

func (g group) sum(side int) (sum money) {
	for _, e := range g[side] {
		sum += e.amount
	}
	return sum
}

// difference is what the group adds to the left total on the way to the right one.
func (g group) difference() money { return g.sum(1) - g.sum(0) }

// matcher pairs the entries of two tables, and tells visit of each group. Every entry is in just one.
type matcher struct {
	*Pairing
	entries [2][]entry
	// first and last are each table's earliest and latest dates.
	first, last [2]day
	visit       func(class Class, g group, remark string)
}

func (m *matcher) run() {
	for side, entries := range m.entries {
		for i := range entries {
			if d := entries[i].day; d != 0 {
				m.first[side], m.last[side] = min(cmp.Or(m.first[side], d), d), max(m.last[side], d)
			}
		}
	}
	if len(m.Keys) == 0 {
		m.pairByAmount()
		return
	}
	if side := m.Keys[0].By.within(); side >= 0 {
		m.findKeysWithin(side)
	}
	m.pairByKey()
}

func (m *matcher) findKeysWithin(side int) {
	known := map[string]bool{}
	for _, e := range m.entries[1-side] {
		known[e.key] = true
	}
	for i := range m.entries[side] {
		e := &m.entries[side][i]
		if found := keysWithin(e.written, func(key string) bool { return known[key] }); len(found) == 1 {
			e.key = found[0]
		} else if !known[e.key] {
			e.key = ""
		}
	}
}

// pairByKey chains the entries of each key by their indexes, since a slice for each would take several times the room.
func (m *matcher) pairByKey() {
	places := make(map[string]int32, max(len(m.entries[0]), len(m.entries[1])))
	var heads [][2]int32
	var next [2][]int32
	for side, entries := range m.entries {
		next[side] = make([]int32, len(entries))
		for i := range entries {
			place, isKnown := places[entries[i].key]
			if !isKnown || entries[i].key == "" {
				place, heads = int32(len(heads)), append(heads, [2]int32{-1, -1})
				places[entries[i].key] = place
			}
			next[side][i], heads[place][side] = heads[place][side], int32(i)
		}
	}
	var g group
	for _, head := range heads {
		for side := range g {
			g[side] = g[side][:0]
			for at := head[side]; at >= 0; at = next[side][at] {
				g[side] = append(g[side], &m.entries[side][at])
			}
			slices.Reverse(g[side])
		}
		m.judge(g)
	}
}

// pairByAmount pairs rows of the same amount in the order of their dates, if those are near enough. It then does the
// same with amounts that are within the tolerance.
func (m *matcher) pairByAmount() {
	var rest group
	for side, entries := range m.entries {
		for i := range entries {
			rest[side] = append(rest[side], &entries[i])
		}
		slices.SortStableFunc(rest[side], func(a, b *entry) int {
			return cmp.Or(cmp.Compare(a.amount, b.amount), cmp.Compare(a.day, b.day))
		})
	}
	for _, tolerance := range slices.Compact([]money{0, moneyOf(m.Tolerance)}) {
		var left group
		for len(rest[0]) > 0 && len(rest[1]) > 0 {
			a, b := rest[0][0], rest[1][0]
			isNear := (a.amount - b.amount).abs() <= tolerance
			if isNear && int(max(a.day-b.day, b.day-a.day)) <= m.Days {
				m.judge(group{{a}, {b}})
				rest = group{rest[0][1:], rest[1][1:]}
				continue
			}
			side := 1
			if isNear && a.day < b.day || !isNear && a.amount < b.amount {
				side = 0
			}
			left[side], rest[side] = append(left[side], rest[side][0]), rest[side][1:]
		}
		rest = group{append(left[0], rest[0]...), append(left[1], rest[1]...)}
	}
	for side := range rest {
		for _, e := range rest[side] {
			var alone group
			alone[side] = []*entry{e}
			m.judge(alone)
		}
	}
}

func (m *matcher) judge(g group) {
	for side := range g {
		if len(g[1-side]) == 0 {
			m.judgeAlone(g, side)
			return
		}
	}
	tolerance := moneyOf(m.Tolerance)
	if g.difference().abs() > tolerance && len(g[0])+len(g[1]) > 2 {
		if rest, copies := withoutCopies(g); rest.difference().abs() <= tolerance {
			m.visit(Duplicates, copies, "Without this copy, the rows of its key have the same amount in both tables.")
			g = rest
		}
	}
	isUnread := func(e *entry) bool { return e.isUnread }
	isRowForRow := len(g[0]) == len(g[1])
	switch difference := g.difference().abs(); {
	case differInCurrency(g):
		m.visit(OtherCurrency, g, "The amounts are in "+g[0][0].currency+" and "+g[1][0].currency+".")
	case slices.ContainsFunc(g[0], isUnread) || slices.ContainsFunc(g[1], isUnread):
		m.visit(Differs, g, "An amount is not a number.")
	case difference > tolerance:
		m.visit(Differs, g, "")
	case m.daysApart(g) > m.Days:
		m.visit(Timing, g, "The dates are "+words.Count(m.daysApart(g), "day")+" apart.")
	default:
		differing := m.differingColumns(g)
		switch {
		case differing != nil:
			m.visit(OthersDiffer, g, "They differ in "+words.List(differing, "and")+".")
		case difference > 0:
			m.visit(Tolerated, g, "")
		case isRowForRow && (len(g[0]) == 1 || slices.Equal(sorted(g[0], amountText), sorted(g[1], amountText))):
			m.visit(Agrees, g, "")
		default:
			m.visit(InTotal, g, "")
		}
	}
}

func (m *matcher) judgeAlone(g group, side int) {
	other := m.side(1 - side).Table
	isAll := func(test func(day) bool) bool {
		return m.last[1-side] != 0 && !slices.ContainsFunc(g[side], func(e *entry) bool {
			return e.day == 0 || !test(e.day)
		})
	}
	only := [2]Class{OnlyLeft, OnlyRight}[side]
	switch {
	case isAll(func(d day) bool { return d > m.last[1-side] }):
		m.visit(Timing, g, "It is dated after the last row of "+other+".")
	case isAll(func(d day) bool { return d < m.first[1-side] }):
		m.visit(Timing, g, "It is dated before the first row of "+other+".")
	case len(m.Keys) > 0 && g[side][0].key == "":
		m.visit(only, g, "It has no single key.")
	default:
		m.visit(only, g, "")
	}
}

// withoutCopies takes out each row that repeats another of its table, beyond as many as the other table has.
func withoutCopies(g group) (rest, copies group) {
	for side := range g {
		allowed, seen := map[money]int{}, map[entry]int{}
		for _, e := range g[1-side] {
			allowed[e.amount]++
		}
		for _, e := range g[side] {
			same := entry{amount: e.amount, day: e.day, others: e.others, currency: e.currency}
			if seen[same]++; seen[same] > max(allowed[e.amount], 1) {
				copies[side] = append(copies[side], e)
			} else {
				rest[side] = append(rest[side], e)
			}
		}
	}
	return rest, copies
}

func differInCurrency(g group) bool {
	known := ""
	for side := range g {
		for _, e := range g[side] {
			if known = cmp.Or(known, e.currency); e.currency != "" && e.currency != known {
				return true
			}
		}
	}
	return false
}

// daysApart is the distance between the two tables' latest dates in a group. It is zero if either has none.
func (*matcher) daysApart(g group) int {
	var latest [2]day
	for side := range g {
		for _, e := range g[side] {
			latest[side] = max(latest[side], e.day)
		}
	}
	if latest[0] == 0 || latest[1] == 0 {
		return 0
	}
	return int(max(latest[0]-latest[1], latest[1]-latest[0]))
}

func amountText(e *entry) string { return strconv.FormatInt(int64(e.amount), 10) }

func sorted(entries []*entry, text func(*entry) string) (texts []string) {
	for _, e := range entries {
		texts = append(texts, text(e))
	}
	slices.Sort(texts)
	return texts
}

// differingColumns names the other columns in which a group differs. As many rows on each side must be the same row
// for row, so that swapped values are found. Otherwise the same values must occur, or the numbers add up the same.
func (m *matcher) differingColumns(g group) (names []string) {
	isDated := func(e *entry) bool { return e.day != 0 }
	if slices.ContainsFunc(g[0], isDated) != slices.ContainsFunc(g[1], isDated) {
		names = append(names, Pair{m.Left.Date, m.Right.Date}.String())
	}
	if len(m.Others) == 0 || len(g[0])+len(g[1]) == 2 && g[0][0].others == g[1][0].others {
		return names
	}
	isRowForRow, before := len(g[0]) == len(g[1]), len(names)
	for i, other := range m.Others {
		text := func(e *entry) string { return strings.TrimSpace(strings.Split(e.others, separator)[i]) }
		left, right := sorted(g[0], text), sorted(g[1], text)
		if isRowForRow && !slices.Equal(left, right) ||
			!isRowForRow && !haveSameSum(left, right) && !slices.Equal(slices.Compact(left), slices.Compact(right)) {
			names = append(names, other.String())
		}
	}
	whole := func(e *entry) string { return amountText(e) + strings.Join(strings.Fields(e.others), "") }
	if isRowForRow && len(g[0]) > 1 && len(names) == before && !slices.Equal(sorted(g[0], whole), sorted(g[1], whole)) {
		names = append(names, "which row has which value")
	}
	return names
}

func haveSameSum(left, right []string) bool {
	var difference money
	for i, text := range slices.Concat(left, right) {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return false
		} else if i < len(left) {
			n = -n
		}
		difference += moneyOf(n)
	}
	return difference == 0
}
