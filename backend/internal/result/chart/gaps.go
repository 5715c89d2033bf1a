package chart

import (
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Grouping is what the query says of a column by which it groups.
type Grouping struct {
	// Step is the length of the periods, or is empty if the query does not tell.
	Step calendar.Grain
	// Skips is set if a filter may pass over some periods, so that a missing one need not be empty.
	Skips bool
}

// dropUndated takes out the rows whose period is NULL, which have no place in time, and notes that.
func (l *layout) dropUndated(dimensions []dimension) {
	at := slices.IndexFunc(dimensions, func(d dimension) bool {
		return d.ordered && slices.Contains(d.labels, noLabel)
	})
	if at < 0 {
		return
	}
	var kept, dropped []int
	for row, label := range dimensions[at].labels {
		if label == noLabel {
			dropped = append(dropped, row)
		} else {
			kept = append(kept, row)
		}
	}
	size := ""
	if amount, is := l.Series[0].gathered([][]int{dropped}).Values[0].Float(); is && (l.adds() || len(dropped) == 1) {
		size = " (" + l.Series[0].Name + ": " + words.Amount(amount) + ")"
	}
	l.note("Leaves out %s with no %s%s.", words.Count(len(dropped), "row"), strings.ToLower(dimensions[at].title), size)
	l.regroup(dimensions, each(kept))
}

// missingIsEmpty reports whether a period that has no row in the result has none in the data either.
func (l *layout) missingIsEmpty() bool {
	return l.axis.grouping != nil && !l.axis.grouping.Skips && !l.data.Partial && l.data.allAtHand()
}

// everyPeriod lists the labels from the axis's first period to its last. It is nil unless the rows are grouped by
// periods that run in order.
func (l *layout) everyPeriod() (labels []string) {
	if l.axis.grouping == nil || l.axis.grain == "" || l.axis.grain == Instant || !l.runsInOrder() {
		return nil
	}
	sorted := slices.Sorted(slices.Values(l.Labels))
	var times []time.Time
	for _, label := range sorted {
		t, _, _ := parseTime(label)
		times = append(times, t)
	}
	step, count := l.axis.step(times)
	for at := times[0]; !at.After(times[len(times)-1]); at = step.Add(at, count) {
		label := l.axis.grain.label(at)
		if found := slices.IndexFunc(times, at.Equal); found >= 0 {
			label = sorted[found]
		}
		if labels = append(labels, label); len(labels) > MaxRows {
			return nil
		}
	}
	if slices.ContainsFunc(sorted, func(label string) bool {
		_,
			has := slices.BinarySearch(labels, label)
		return !has
	}) {
		return nil
	}
	return labels
}

// step is how far apart the periods are. Stored dates may stand for weeks, months or quarters.
func (d dimension) step(times []time.Time) (step calendar.Grain, count int) {
	if d.grouping.Step != "" && (d.grain == Day || d.grouping.Step == calendar.Grain(d.grain)) {
		return d.grouping.Step, 1
	}
	all := func(holds func(time.Time) bool) bool {
		return len(times) > 2 && !slices.ContainsFunc(times, func(t time.Time) bool { return !holds(t) })
	}
	switch step = calendar.Grain(d.grain); {
	case d.grain != Day:
	case all(func(t time.Time) bool { return t.Day() == 1 }),
		all(func(t time.Time) bool { return t.AddDate(0, 0, 1).Day() == 1 }):
		step = calendar.Month
	case all(func(t time.Time) bool { return t.Weekday() == times[0].Weekday() }):
		step = calendar.Week
	}
	for _, months := range []int{12, 3} {
		if step == calendar.Month && all(func(t time.Time) bool {
			return int(t.Month()-times[0].Month())%months == 0
		}) {
			return step, months
		}
	}
	return step, 1
}

// fillPeriods gives each missing period a place: a zero for a sum or a count over no rows, and otherwise a gap.
func (l *layout) fillPeriods() {
	labels := l.everyPeriod()
	if labels == nil {
		return
	}
	old, from := places(l.Labels), make([][]int, len(labels))
	for i, label := range labels {
		if place, has := old[label]; has {
			from[i] = []int{place}
		}
	}
	for i, series := range l.Series {
		filled := series.gathered(from)
		for place := range filled.Values {
			if len(filled.rowsAt(place)) == 0 && l.missingIsEmpty() && l.data.Columns[series.Column].Adds {
				filled.Values[place] = source.IntegerValue(0)
			}
		}
		l.Series[i] = filled
	}
	l.Labels = labels
}
