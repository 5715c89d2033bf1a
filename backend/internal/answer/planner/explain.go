package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/verify"
)

// admit returns why a claim cannot be looked into, worded for the model, or nil if it can.
func (v *investigation) admit(c claim) error {
	if v.report.Change != nil {
		return errors.New("a report explains one change, so use " + askTool + " for any other")
	}
	if _, err := c.resolve(v.calendar(), v.calendar().DayOf(v.Today), v.shareable(v.wholeSpan())); err != nil {
		return err
	}
	if v.stepsLeft() < 2 {
		v.capped = true
		return errors.New("comparing two periods takes two questions, and fewer are left")
	}
	return nil
}

// explainChange confirms the change in a claim that admit has passed, and splits it. It sets either the
// report's Change or v.obstacle. Its error ends the investigation.
func (v *investigation) explainChange(ctx context.Context, c claim) error {
	v.obstacle = ""
	p, data, later, err := v.askLater(ctx, c)
	after, ok := v.figureIn(p, p.after, data, later)
	if err != nil || !ok {
		return err
	}
	// Each question follows on from another, so that all of them mean the same by the measure.
	earlier, err := v.askOne(ctx, &Finding{Question: p.question(p.before), after: later})
	before, ok := v.figureIn(p, p.before, data, earlier)
	if !ok {
		return err
	}
	if earlier.FinalQuery().SQL == later.FinalQuery().SQL {
		v.obstacle = fmt.Sprintf("The same query was run for %s [%d] and for %s [%d], so the two cannot be compared.",
			p.before, earlier.Number, p.after, later.Number)
		earlier.missed = true
		return err
	}
	found := &Change{
		Measure: p.measure, From: p.before.String(), To: p.after.String(),
		Total:    change.NewPart("Total", before, after),
		Findings: [2]int{earlier.Number, later.Number}, Splits: []Split{}, direction: p.direction,
	}
	found.Confirmed = found.Total.Difference != 0 && found.Total.Difference*float64(p.direction) >= 0
	v.report.Change = found
	v.notePeriods(p, data)
	if err == nil && found.Confirmed && before != 0 && after != 0 {
		v.splitChange(ctx, earlier, later)
	}
	return cmp.Or(err, ctx.Err())
}

// askLater asks for the figure in the later period, and returns the span of the dates behind it. A missing
// year is first taken from all the dates in the database, because only the query shows which of them
// matter. If those point to another year, the question is asked again for that year.
func (v *investigation) askLater(ctx context.Context, c claim) (p premise, data span, later *Finding, err error) {
	today, whole := v.calendar().DayOf(v.Today), v.wholeSpan()
	if p, err = c.resolve(v.calendar(), today, v.shareable(whole)); err != nil {
		return p, whole, nil, err
	}
	if later, err = v.askOne(ctx, &Finding{Question: p.question(p.after)}); err != nil || later == nil {
		return p, whole, later, err
	}
	if data = v.spanBehind(later); !data.known() {
		// The query may read dates that the profile does not know, so the whole span proves nothing about it.
		whole.sampled = true
		return p, whole, later, nil
	}
	if better, unfit := c.resolve(v.calendar(), today, v.shareable(data)); unfit == nil &&
		!better.after.start.Equal(p.after.start) {
		p = better
		later, err = v.askOne(ctx, &Finding{Question: p.question(p.after), after: later})
	}
	return p, data, later, err
}

// askOne returns nil if the limit on questions has been reached.
func (v *investigation) askOne(ctx context.Context, question *Finding) (*Finding, error) {
	findings, err := v.ask(ctx, question)
	return findings[0], err
}

// figureIn returns the figure that a finding, which may be nil, gives for a period. If it gives none, or
// the data has no rows in the period, it says so in v.obstacle.
func (v *investigation) figureIn(p premise, in period, data span, f *Finding) (float64, bool) {
	if f == nil {
		v.obstacle = fmt.Sprintf("The figure for %s was not asked for, so no change could be worked out.", in)
		return 0, false
	}
	figure, ok := f.figure()
	switch {
	case f.isEmpty() || ok && figure == 0 && data.excludes(in):
		v.obstacle = fmt.Sprintf("No rows were found for %s [%d], so %s cannot be compared between %s and %s.",
			in, f.Number, p.measure, p.before, p.after)
		if data.exact() {
			v.obstacle += fmt.Sprintf(" The data runs from %s to %s.", dayName(data.first), dayName(data.last))
		}
		if in.yearless && !v.shareable(data).known() {
			v.obstacle += " Ask again, and name the year."
		}
		return 0, false
	case !ok:
		v.obstacle = fmt.Sprintf("No single figure was found for %s in %s, so no change could be worked out.",
			p.measure, in)
		f.missed = true
	}
	return figure, ok
}

// notePeriods says how a missing year was chosen, and where the calendar or a gap in the data could move
// the figure by itself.
func (v *investigation) notePeriods(p premise, data span) {
	found := v.report.Change
	if p.after.yearless {
		basis := "today’s date"
		if used := v.shareable(data); used.exact() {
			basis = "the data’s own dates"
		} else if used.known() {
			basis = "some of the data’s dates"
		}
		found.remark(fmt.Sprintf("No year was given, so %s was taken: the latest, going by %s.", p.after, basis))
	}
	for i, figure := range []float64{found.Total.Before, found.Total.After} {
		if figure == 0 {
			found.remark(fmt.Sprintf("The figure for %s is 0, which may only mean that the data has no rows for it.",
				[]period{p.before, p.after}[i]))
		}
	}
	// Data that has one date a month always ends well before its last month does, so a shortfall only
	// counts if it is several times the usual gap between dates.
	isShort := func(from, to time.Time) bool {
		return data.exact() && calendar.DaysBetween(from, to) > 3*data.usualGap()
	}
	switch before, after := p.before.days(), p.after.days(); {
	case p.after.end.After(v.calendar().DayOf(v.Today)):
		v.Answer.Warn(verify.PartialPeriod, words.Capitalize(p.after.String())+
			" is not over yet, so it is compared with a longer period.")
	case isShort(data.last, p.after.lastDay()):
		v.Answer.Warn(verify.PartialPeriod,
			fmt.Sprintf("The data ends on %s, so it covers only part of %s.", dayName(data.last), p.after))
	case isShort(p.before.start, data.first):
		v.Answer.Warn(verify.PartialPeriod,
			fmt.Sprintf("The data begins on %s, so it covers only part of %s.", dayName(data.first), p.before))
	case p.after.months() <= 1 && before != after:
		v.Answer.Caveats = append(v.Answer.Caveats,
			words.Capitalize(fmt.Sprintf("%s has %d days, and %s has %d.", p.before, before, p.after, after)))
	}
}

// splitChange takes the rows behind the two findings apart. It asks the model nothing.
func (v *investigation) splitChange(ctx context.Context, earlier, later *Finding) {
	found := v.report.Change
	before, notEarlier := earlier.total(ctx, v.Runner, v.Today)
	after, notLater := later.total(ctx, v.Runner, v.Today)
	var split *change.Change
	err := cmp.Or(notEarlier, notLater)
	if err == nil {
		split, err = change.Between(ctx, v.Runner, before, after)
	}
	if err != nil {
		found.remark("The change is not split, because the rows behind the two figures could not be told apart.")
		return
	}
	for _, one := range split.Splits {
		found.Splits = append(found.Splits, Split{Split: one, Findings: found.Findings})
	}
	found.remarks = append(found.remarks, split.Remarks...)
	split.Measure, split.From, split.To = words.Capitalize(found.Measure), found.From, found.To
	v.Answer.Waterfall = split
}

// outcome tells the change, or why none could be worked out. It is empty if no claim was looked into.
func (v *investigation) outcome() string {
	if v.report.Change != nil {
		return v.report.Change.String()
	}
	return v.obstacle
}

// missedNumbers lists the questions that failed, or did not give the figures that code asked them for.
func (v *investigation) missedNumbers() (numbers []string) {
	for _, finding := range v.report.Findings {
		if finding.missed || finding.Status == agent.Failed {
			numbers = append(numbers, strconv.Itoa(finding.Number))
		}
	}
	return numbers
}
