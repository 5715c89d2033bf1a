package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/llm"
)

const suggestPrompt = "Propose five to ten metrics that a business would track with the %s tables below. Reply with " +
	"one on each line, and nothing else:\nplain name | table | a total of its columns, in SQL | " +
	"the condition on its rows in SQL, or all | its date column, or none\n\n"

const maxSuggestedMetrics = 10

// SuggestMetrics asks the model for metrics that suit the database. They have not been checked.
func (a *Agent) SuggestMetrics(ctx context.Context, question Question) ([]definitions.Metric, []Step, error) {
	r := newRun(a, question, func(Event) {})
	s, defined := r.Runner.Schema, r.Runner.Defined()
	tables, _ := r.tables()
	messages := []llm.Message{{Role: llm.System, Parts: slices.Concat(
		llm.Tagged(llm.Words, fmt.Sprintf(suggestPrompt, s.Dialect.Name)), llm.Tagged(llm.Schema, s.Describe(tables)),
		llm.Tagged(llm.Sample, s.Notes(tables, r.schemaBudget()/4, false)), r.definitions())}}
	// A small model keeps to the form only if it has seen it.
	var shown string
	for _, table := range tables[:min(len(tables), 2)] {
		m, found := defined.MainTotal(table)
		if !found || m.OverTime != "" {
			m = defined.RowCount(table)
		}
		shown += fmt.Sprintf("%s | %s | %s | all | %s\n", m.Name, m.Table, m.Value, cmp.Or(m.Date, "none"))
	}
	messages = append(messages, llm.Message{Role: llm.User, Parts: llm.Tagged(llm.Words, "First, the plainest.")},
		llm.Message{Role: llm.Assistant, Parts: llm.Tagged(llm.Schema, shown)},
		llm.Message{Role: llm.User, Parts: llm.Tagged(llm.Words, "Now ten different ones, the most useful first.")})
	_, reply, err := r.gate.Send(ctx, r.Journal,
		Step{Label: "Thinking of metrics", Reason: "You asked for some to be proposed."},
		llm.Request{Messages: messages, MaxTokens: 500}, func(string) {})
	if reply.Truncated {
		reply.Text = reply.Text[:strings.LastIndex(reply.Text, "\n")+1]
	}
	return metricsIn(reply.Text), r.Answer.Steps, err
}

func metricsIn(reply string) (found []definitions.Metric) {
	for line := range strings.Lines(reply) {
		fields := strings.Split(strings.Trim(line, "| \r\n"), " | ")
		for i, field := range fields {
			if fields[i] = strings.Trim(field, "` "); slices.Contains([]string{"all", "none", "-"},
				strings.ToLower(fields[i])) {
				fields[i] = ""
			}
		}
		if len(fields) < 3 {
			continue
		}
		fields = append(fields, "", "")
		m := definitions.Metric{
			Name: strings.ToLower(strings.ReplaceAll(strings.Trim(strings.TrimLeft(fields[0], "0123456789.-) "), "*"),
				"_", " ")),
			Table: fields[1], Value: fields[2], Where: fields[3], Date: fields[4],
		}
		if len(found) < maxSuggestedMetrics && !slices.ContainsFunc(found, func(other definitions.Metric) bool {
			return other.Name == m.Name || other.Declaration() == m.Declaration()
		}) {
			found = append(found, m)
		}
	}
	return found
}
