package agent

import (
	"slices"

	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// maxRemarks is how many warnings and caveats an answer shows. With more, a reader heeds none.
const maxRemarks = 3

// gravity lists the kinds of warning about a result, those first that most surely make a figure wrong. A kind that
// is not listed tells what happened to the question, and comes before them all.
var gravity = []string{
	UnverifiedNumber, verify.Definition, verify.SuspectJoin, verify.FanOut, verify.WrongUnit, verify.SnapshotSum,
	verify.DateFormat,
	verify.NumberAsText, verify.UnknownValue, verify.HistoryCount, verify.IntegerDivision, verify.Rounding,
	LowConfidence, verify.DateColumn, verify.Truncated, verify.DroppedRows, verify.OtherSpellings,
	verify.AverageOfAverages, verify.DuplicateRows, verify.TimeZone, verify.PartialPeriod, query.BrokenDefinition,
}

// KeepGravest puts the warnings in order, and moves the least of them and of the caveats into the explanation.
func (a *Answer) KeepGravest() {
	slices.SortStableFunc(a.Warnings, func(x, y query.Warning) int {
		return slices.Index(gravity, x.Kind) - slices.Index(gravity, y.Kind)
	})
	warnings := min(len(a.Warnings), maxRemarks)
	caveats := min(len(a.Caveats), maxRemarks-warnings)
	for _, warning := range a.Warnings[warnings:] {
		a.Explanation = append(a.Explanation, "Also note: "+warning.Message)
	}
	for _, caveat := range a.Caveats[caveats:] {
		a.Explanation = append(a.Explanation, "Also note: "+caveat)
	}
	a.Warnings, a.Caveats = a.Warnings[:warnings], a.Caveats[:caveats]
}
