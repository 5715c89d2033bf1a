package change

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/query"
)

const (
	maxTried  = 20
	maxSplits = 3
	maxParts  = 6
)

// sides holds the groups of the earlier total, and those of the later one.
type sides [2]map[string]amount

func (s sides) labels() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(
		slices.Collect(maps.Keys(s[0])), slices.Collect(maps.Keys(s[1]))))))
}

func (s sides) sum(side int) (sum amount) {
	for _, own := range s[side] {
		sum = amount{sum.value + own.value, sum.weight + own.weight}
	}
	return sum
}

// tried is a grouping whose groups have been worked out.
type tried struct {
	grouping
	sides
	parts []Part
	score float64
}

// Between works out two totals of one measure, and splits their difference by the columns that explain most of it.
// The caller names the measure and the two sides.
func Between(ctx context.Context, runner *query.Runner, earlier, later Total) (*Change, error) {
	totals := [2]Total{earlier, later}
	var values [2]float64
	var rows [2]int
	for side, t := range totals {
		var err error
		if values[side], rows[side], err = t.valueWhere(ctx, t.conditions()); err != nil {
			return nil, err
		}
	}
	c := &Change{
		Total: NewPart("Total", values[0], values[1]), Fraction: later.known.IsFraction(), Splits: []Split{},
		Remarks: []string{},
	}
	if rows[0] == 0 || rows[1] == 0 {
		c.Remarks = append(c.Remarks, "One of the two has no rows at all, so the change is not split.")
		return c, nil
	}
	limited, cancel := context.WithTimeout(ctx, runner.Timeout)
	defer cancel()
	found, volume := c.tryGroupings(limited, runner, totals)
	if limited.Err() != nil {
		c.Remarks = append(c.Remarks, "There was no time to try every column.")
	} else if len(found) == 0 {
		c.Remarks = append(c.Remarks, "No column was found whose groups add up to this figure, so it is not split.")
	}
	slices.SortStableFunc(found, func(a, b tried) int { return cmp.Compare(b.score, a.score) })
	for i, t := range found {
		// A column that only repeats a better one, as the ship country may the customer's, tells nothing new.
		isRepeat := slices.ContainsFunc(found[:i], func(better tried) bool {
			return slices.Equal(better.parts, t.parts) || better.Table == t.Table && better.Kind() == t.Kind()
		})
		if !isRepeat && len(c.Splits) < maxSplits {
			c.Splits = append(c.Splits, c.split(t.Name, t.parts, maxParts))
		}
	}
	if volume != "" && len(found) > 0 {
		c.splitByVolume(found, volume)
	}
	return c, ctx.Err()
}

// tryGroupings also returns the name of what the groups' weights count, if they are the volume of a sum.
func (c *Change) tryGroupings(
	ctx context.Context, runner *query.Runner, totals [2]Total,
) (found []tried, volume string) {
	var weights [2]string
	var groupings [2][]grouping
	for side, t := range totals {
		groupings[side] = t.groupings(runner.Defined())
		weights[side], volume = t.weight()
	}
	isRate := totals[1].cell.Weight() != ""
	for _, g := range groupings[1][:min(len(groupings[1]), maxTried)] {
		same := slices.IndexFunc(groupings[0], func(other grouping) bool { return other.Field == g.Field })
		if same < 0 || ctx.Err() != nil {
			continue
		}
		t := tried{grouping: g}
		// A grouping that an engine refuses is passed over like one that does not add up.
		t.sides[0], _ = totals[0].by(ctx, groupings[0][same], weights[0])
		t.sides[1], _ = totals[1].by(ctx, g, weights[1])
		if len(t.labels()) < 2 || !t.addsUpTo(c.Total, isRate) {
			continue
		}
		t.parts = t.differences(c.Total, isRate)
		t.score = t.explains(c.Total, isRate)
		found = append(found, t)
	}
	return found, volume
}

// weight returns the SQL for how much a figure is of: a rate's divisor, or a sum's quantity or rows. For a sum that
// has a price, it also names that volume.
func (t Total) weight() (sql, volume string) {
	if divisor := t.cell.Weight(); divisor != "" {
		return divisor, ""
	}
	isQuantity := func(field source.Field) bool { return roles.Has(field.Column.Name, "quantity", "qty", "units") }
	sources := t.known.Sources
	if !t.known.Adds || t.known.Unit == lineage.Count || len(t.known.Conditions) > 0 ||
		!slices.ContainsFunc(sources, func(field source.Field) bool { return !isQuantity(field) }) {
		return "count(*)", ""
	}
	for _, column := range columnsOf(t.cell.Select, t.cell.Tree.Dialect.QuoteName) {
		if isQuantity(column.Field) && slices.ContainsFunc(sources, func(field source.Field) bool {
			return field.Table == column.Table
		}) {
			return "sum(" + column.sql + ")", words.Plain(column.Column.Name)
		}
	}
	return "count(*)", "number of " + words.Plural(words.Singular(words.Plain(sources[0].Table.Bare())))
}

// addsUpTo guards against a figure that its groups do not share out, such as a count of distinct customers by product.
func (s sides) addsUpTo(total Part, isRate bool) bool {
	for side, want := range []float64{total.Before, total.After} {
		got := s.sum(side).value
		if isRate {
			got = 0
			for _, own := range s[side] {
				got += own.value * own.weight
			}
			got /= s.sum(side).weight
		}
		if !(math.Abs(got-want) <= 1e-6*max(math.Abs(want), 1)) {
			return false
		}
	}
	return true
}

const mixLabel = "Mix"

// differences gives each group's part, the largest first. For a rate that is its own movement at its later weight,
// and the shift of weight between groups is one more part.
func (s sides) differences(total Part, isRate bool) (parts []Part) {
	mix, weight := total.Difference, s.sum(1).weight
	for _, label := range s.labels() {
		before, after := s[0][label], s[1][label]
		part := NewPart(label, before.value, after.value)
		if isRate && before.weight == 0 {
			part.Difference = 0
		} else if isRate {
			part.Difference = tidy((after.value - before.value) * after.weight / weight)
		}
		parts, mix = append(parts, part), mix-part.Difference
	}
	if isRate {
		parts = append(parts, Part{Label: mixLabel, Difference: tidy(mix)})
	}
	slices.SortStableFunc(parts, func(a, b Part) int {
		return cmp.Compare(math.Abs(b.Difference), math.Abs(a.Difference))
	})
	return parts
}

// explains is high if a few groups hold much more of the change than their size would lead one to expect, and the
// others do not move much against each other. That last keeps a column of many noisy groups from winning.
func (t tried) explains(total Part, isRate bool) (score float64) {
	const mostGroups, costOfGroup = 3, 0.05
	var moved, size, held, expected float64
	for _, part := range t.parts {
		moved, size = moved+math.Abs(part.Difference), size+math.Abs(part.Before)
	}
	taken, weight := 0, t.sum(0).weight
	for _, part := range t.parts {
		if part.Difference*total.Difference <= 0 || taken == mostGroups {
			continue
		}
		if taken, held = taken+1, held+part.Difference/total.Difference; isRate {
			expected += t.sides[0][part.Label].weight / weight
		} else if size > 0 {
			expected += math.Abs(part.Before) / size
		}
		score = max(score, min(held, 1)-expected-costOfGroup*float64(taken-1))
	}
	if moved == 0 {
		return 0
	}
	return score * math.Abs(total.Difference) / moved
}

// split keeps the first parts that moved, and leaves the rest to the remainder.
func (c *Change) split(by string, parts []Part, most int) Split {
	split, rest := Split{By: by, Parts: []Part{}}, c.Total
	for _, part := range parts {
		if part.Difference != 0 && len(split.Parts) < most {
			split.Parts = append(split.Parts, part)
			rest = Part{"", rest.Before - part.Before, rest.After - part.After, rest.Difference - part.Difference}
		}
	}
	split.Remainder = Part{"Remainder", tidy(rest.Before), tidy(rest.After), tidy(rest.Difference)}
	if math.Abs(rest.Difference) < 1e-5 {
		split.Remainder.Difference = 0
	}
	return split
}

// splitByVolume prices the change in volume at the earlier average, and each group's change in price at its later
// volume. What is left is the mix.
func (c *Change) splitByVolume(found []tried, volume string) {
	isProduct := func(t tried) bool {
		return roles.Has(t.Name, "product", "item", "article", "sku") &&
			!roles.Has(t.Name, "category", "type", "status")
	}
	t := found[max(slices.IndexFunc(found, isProduct), 0)]
	before, after := t.sum(0), t.sum(1)
	if before.weight <= 0 || after.weight <= 0 {
		return
	}
	byVolume, byPrice := (after.weight-before.weight)*before.value/before.weight, 0.0
	for _, label := range t.labels() {
		if earlier, later := t.sides[0][label], t.sides[1][label]; earlier.weight != 0 && later.weight != 0 {
			byPrice += later.value - later.weight*earlier.value/earlier.weight
		}
	}
	price := "Price"
	if strings.HasPrefix(volume, "number of ") {
		price = "Average amount"
	}
	parts := []Part{
		{Label: "Volume (" + volume + ")", Difference: tidy(byVolume)},
		{Label: price + " within each " + t.Name, Difference: tidy(byPrice)},
		{Label: mixLabel + " of " + t.Name, Difference: tidy(c.Total.Difference - byVolume - byPrice)},
	}
	c.Splits = append(c.Splits, c.split("volume, "+strings.ToLower(price)+" and mix", parts, len(parts)))
}
