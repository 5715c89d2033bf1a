package agent

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/query"
)

// evidence puts the final result first, and then the others that the model has read.
func (r *run) evidence() wording.Evidence {
	evidence := wording.Evidence{
		Question: strings.Join(r.asked(), " "), Today: r.Today, Profile: r.Runner.Schema.Profile,
		Notes: []string{r.known.text()},
	}
	for _, turn := range r.Earlier {
		evidence.Earlier = append(evidence.Earlier, wording.Earlier{SQL: turn.SQL, Rows: turn.Rows})
	}
	for _, value := range r.reading.Values {
		if value.Sure && value.Exact && len(value.Places) == 1 {
			evidence.Named = append(evidence.Named,
				wording.Named{Field: value.Places[0].Field, Value: value.Places[0].Value})
		}
	}
	for _, outcome := range r.readResults() {
		table := TableOf(outcome)
		table.Name = r.numberOf(outcome)
		evidence.Tables = append(evidence.Tables, table)
	}
	for _, summary := range r.statistics {
		for _, column := range summary.Columns {
			evidence.Statistics = append(evidence.Statistics, column.Numbers()...)
			evidence.Facts = append(evidence.Facts, column.String())
		}
	}
	return evidence
}

// evidenceOfTables adds what a reply that rests on no query may say: the tables' names, sizes and dates.
func (r *run) evidenceOfTables() wording.Evidence {
	evidence, s := r.evidence(), r.Runner.Schema
	views := 0
	for _, table := range s.Readable() {
		evidence.Facts = append(evidence.Facts, table.Name)
		evidence.Statistics = append(evidence.Statistics, float64(len(table.Columns)))
		if s.Profile != nil && s.Profile.Tables[table.Name] != nil {
			evidence.Statistics = append(evidence.Statistics, float64(s.Profile.Tables[table.Name].Rows))
		}
		for _, field := range table.Fields() {
			evidence.Facts = append(evidence.Facts, field.Column.Name)
			if known := s.Profile.Column(field); known.Dates.Kind != "" || words.Squash(field.Column.Name) == "year" {
				evidence.Facts = append(evidence.Facts, known.Min, known.Max)
			}
		}
		if table.View {
			views++
		}
	}
	all := len(s.Readable())
	evidence.Statistics = append(evidence.Statistics, float64(all), float64(views), float64(all-views))
	return evidence
}

// TableOf gives a query's result, with what the user is told of it, for a text to draw on.
func TableOf(outcome *query.Outcome) wording.Table {
	table := wording.Table{
		Columns: outcome.Columns, Rows: outcome.Rows, Total: outcome.RowCount, Tree: outcome.Tree,
		Remarks: slices.Concat(outcome.LeftOut, outcome.Caveats), Units: outcome.Units,
	}
	if outcome.Compiled != nil {
		table.Scope, table.Remarks = outcome.Compiled.Scope, append(table.Remarks, outcome.Compiled.Explanation...)
	}
	if page, err := outcome.Result.Page(0, 0); outcome.Truncated {
		if table.Partial, table.Total = true, 0; err == nil && page.Whole() {
			table.Total = page.Total
		}
	}
	for _, warning := range outcome.Warnings {
		table.Remarks = append(table.Remarks, warning.Message)
	}
	return table
}

func (r *run) readResults() (read []*query.Outcome) {
	if final := r.Answer.FinalQuery(); final != nil {
		read = append(read, final)
	}
	for _, outcome := range slices.Backward(r.Answer.Queries) {
		if (!r.direct || r.inParts) && outcome != r.Answer.FinalQuery() && outcome.Error == "" {
			read = append(read, outcome)
		}
	}
	return read
}
