package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// definitions tells the model what the user has defined. Names count as schema, and the rest may quote stored values.
// A small model is told only of what the question seems to be about, since it takes any value for a filter.
func (r *run) definitions() (parts []llm.Part) {
	defined, brief := r.Runner.Defined(), r.direct && r.gate.IsSmall()
	if defined == nil || defined.IsEmpty() {
		return nil
	}
	measures, rest := defined.NamedIn(strings.Join(r.asked(), " ")), defined.File
	if rest.Metrics = nil; brief {
		rest = r.touched(rest)
	} else if all := defined.Measures(); words.ModelTokens(fmt.Sprint(defined.Metrics)) <= r.schemaBudget()/2 {
		measures = all
	}
	for _, m := range measures {
		name := "- " + strings.Join(m.Names(), ", also called ")
		if m.Unit != "" {
			name += " (in " + m.Unit + ")"
		}
		parts = append(parts, llm.Part{Tag: llm.Sample, Text: name + ": " + declared(m) + "\n", Instead: name + "\n"})
	}
	budget := r.schemaBudget() / 2
	for _, line := range metrics.Lines(defined, rest) {
		isFilter := line.Path[len(line.Path)-1] == "always"
		if budget -= words.ModelTokens(line.Text); budget < 0 || line.Broken != "" || isFilter && brief {
			continue
		}
		part := llm.Part{Tag: llm.Sample, Text: "- " + line.Text + "\n"}
		if isFilter {
			part.Text = "- " + line.Text + " The app adds this to every query.\n"
		} else if line.Path[0] != "tables" {
			part.Tag = llm.Schema
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return nil
	}
	heading := "\nThe user's definitions, which every answer must follow:\n"
	if r.hasMetrics() && !r.direct {
		heading = "\nThe user's definitions, which every answer must follow. Wherever its metrics can answer, call " +
			metricsTool + " and write no SQL:\n"
	}
	return append(llm.Tagged(llm.Words, heading), parts...)
}

// declared spells a formula's parts out, since a model may not have been told of them.
func declared(m *definitions.Measure) string {
	if m.Err != nil {
		return "broken, so it cannot be worked out. Say so."
	}
	text := strings.TrimSpace(m.Declaration() + " " + m.About)
	for _, base := range m.Bases() {
		if base != m {
			text += "; {" + base.Name + "} is " + base.Declaration()
		}
	}
	return text
}

// touched keeps the definitions of the columns that the question names, by name or by value.
func (r *run) touched(file definitions.File) definitions.File {
	kept := definitions.File{}
	if words.NamesDate(r.Text) {
		kept.Calendar = file.Calendar
	}
	for _, table := range file.Tables {
		table.Columns = slices.DeleteFunc(slices.Clone(table.Columns), func(column definitions.Column) bool {
			return !r.reading.Spells(column.Name) &&
				!slices.ContainsFunc(column.Same, func(s definitions.Spelling) bool {
					return r.reading.Spells(s.Value)
				}) &&
				!slices.ContainsFunc(column.Labels, func(l definitions.Label) bool { return r.reading.Spells(l.Text) })
		})
		kept.Tables = append(kept.Tables, table)
	}
	return kept
}

func (r *run) hasMetrics() bool { return len(r.Runner.Defined().Measures()) > 0 }
