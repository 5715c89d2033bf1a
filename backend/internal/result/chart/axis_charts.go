package chart

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/base/words"
)

const (
	maxBars       = 30
	maxPeriodBars = 120
	shownOfMany   = 15
	maxSlices     = 8
)

func (l *layout) runsInOrder() bool { return l.axis.ordered && direction(l.Labels) != 0 }

func (l *layout) preferred() Kind {
	longest := 0
	for _, label := range l.Labels {
		longest = max(longest, utf8.RuneCountInString(label))
	}
	switch count := len(l.Labels); {
	case areNames(l.Labels, weekdayNumber):
		return Bar
	case l.runsInOrder() && count > 2 && (len(l.everyPeriod()) <= count || count > maxBars):
		return Line
	case l.pivoted && l.adds() && len(l.Series) > 3:
		return Stacked
	case count > 12 || longest*count > 72 || longest > 18:
		// The labels would not fit under upright bars.
		return Horizontal
	}
	return Bar
}

func (l *layout) asLine(kind Kind) *Chart {
	stacks := kind == Area && len(l.Series) > 1
	if !l.data.allAtHand() || !l.runsInOrder() && l.axis.grain == "" || stacks && !l.stacks() {
		return nil
	}
	if l.Kind, l.Grain = kind, l.axis.grain; l.Grain != "" {
		l.inTimeOrder()
		l.fillPeriods()
		for _, label := range l.Labels {
			t, _, _ := parseTime(label)
			l.Times = append(l.Times, t.UnixMilli())
		}
	} else if direction(l.Labels) < 0 {
		backwards := indices(len(l.Labels))
		slices.Reverse(backwards)
		l.gather(each(backwards))
	}
	return l.finished()
}

func (l *layout) asBars(kind Kind) *Chart {
	l.Kind = kind
	switch count, whole := len(l.Labels), l.data.allAtHand(); {
	case kind == Stacked && (len(l.Series) < 2 || !l.stacks()):
		return nil
	case whole && count <= maxBars && l.data.Unsorted && !l.axis.ordered && !startWithDigits(l.Labels):
		l.gather(largest(l.sizes(), maxBars))
	case whole && (count <= maxBars || l.runsInOrder() && count <= maxPeriodBars && kind != Horizontal):
	case whole && l.adds() && !l.axis.ordered && !l.risesInRank():
		l.gather(largest(l.sizes(), shownOfMany))
	// The first rows mean something on their own only if the rows are a ranking.
	case !l.pivoted && slices.ContainsFunc(l.Series, isRanked):
		l.gather(each(indices(min(count, shownOfMany))))
		l.note("The first %d of %s.", len(l.Labels), l.data.size())
	default:
		return nil
	}
	return l.finished()
}

// risesInRank reports whether the rows are ranked from the smallest up. The smallest are
// then what was asked about, and must not be folded into "Other".
func (l *layout) risesInRank() bool {
	return !l.pivoted && isRanked(l.Series[0]) && slices.IsSorted(numbers(l.Series[0].Values))
}

func (l *layout) sizes() []float64 {
	sizes := make([]float64, len(l.Labels))
	for _, series := range l.Series {
		for i := range sizes {
			sizes[i] += series.size(i)
		}
	}
	return sizes
}

func (l *layout) asPie() *Chart {
	values := numbers(l.Series[0].Values)
	if len(l.Series) > 1 || !l.data.allAtHand() || len(values) == 0 || slices.Min(values) < 0 ||
		slices.Max(values) == 0 || !l.adds() && !l.isShares(values) {
		return nil
	}
	l.Kind = Pie
	if l.gather(largest(l.sizes(), maxSlices)); l.data.Partial {
		l.note("These are shares of the rows shown, not of everything.")
	}
	return l.finished()
}

func (l *layout) isShares(values []float64) bool {
	sum := 0.0
	for _, f := range values {
		sum += f
	}
	named := slices.ContainsFunc(words.Split(l.Series[0].Name), func(word string) bool {
		return word == "share" || word == "pct" || strings.HasPrefix(word, "percent")
	})
	return named && (sum > 99 && sum < 101 || sum > 0.99 && sum < 1.01)
}

// finished returns the chart, with a note if it includes a period that is not over yet.
func (l *layout) finished() *Chart {
	today, grain := l.data.Today, l.axis.grain
	if grain != "" && grain != Instant && slices.Contains(l.Labels, grain.label(today)) {
		spoken := map[Grain]string{Year: "2006", Month: "January 2006", Day: "2 January 2006"}[grain]
		l.note("%s is not over yet.", cmp.Or(today.Format(spoken), grain.label(today)))
	}
	return &l.Chart
}
