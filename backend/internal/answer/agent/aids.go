package agent

import (
	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

// aids help a model that writes its SQL as text. Package smallmodel provides them.
type aids interface {
	Examples(shown []*source.Table, count int) []smallmodel.Example
	Mend(failed *query.Outcome) (sql string, mends []smallmodel.Mend)
	Suggest(outcome *query.Outcome) string
	Doubts(outcome *query.Outcome) []smallmodel.Doubt
	Menu(defined *definitions.Bound, withValues bool) *smallmodel.Menu
	Sorting(mayLookBack, mayDraft bool) *smallmodel.Sorting
}

// noAids is for a model that calls tools, which does better when it is left alone.
type noAids struct{}

func (noAids) Examples([]*source.Table, int) []smallmodel.Example { return nil }
func (noAids) Mend(*query.Outcome) (string, []smallmodel.Mend)    { return "", nil }
func (noAids) Suggest(*query.Outcome) string                      { return "" }
func (noAids) Doubts(*query.Outcome) []smallmodel.Doubt           { return nil }
func (noAids) Menu(*definitions.Bound, bool) *smallmodel.Menu     { return nil }
func (noAids) Sorting(bool, bool) *smallmodel.Sorting             { return nil }

func (r *run) aids() aids { return r.aidsOn(r.Runner.Schema, r.reading) }

func (r *run) aidsOn(tables schema.Schema, reading *schema.Reading) aids {
	if !r.direct || r.unaided {
		return noAids{}
	}
	known := r.known.text() + llm.Shared(r.definitions(), r.gate.Share)
	for _, turn := range r.Earlier {
		known += turn.Question + " " + turn.SQL + " " + turn.Rows + " "
	}
	return smallmodel.Aids{Schema: tables, Reading: reading, Today: r.Today, Known: known, Follows: len(r.Earlier) > 0}
}

const exampleCount = 3

// examples are direct mode's worked examples: those made from the schema, and then those that people
// wrote or confirmed, which take the place of the least fitting ones.
func (r *run) examples() []smallmodel.Example {
	tables, reading := r.Runner.Schema, r.reading
	if r.gate.Share < llm.Sample {
		tables.Profile = nil
		reading = tables.Read(r.Text)
	}
	shown, _ := r.tables()
	examples := r.aidsOn(tables, reading).Examples(shown, exampleCount)
	count := max(len(examples), exampleCount)
	for _, entry := range r.known.examples {
		examples = append(examples, smallmodel.Example{Question: entry.Subject, SQL: entry.Text})
	}
	return examples[max(len(examples)-count, 0):]
}
