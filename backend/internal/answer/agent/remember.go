package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// Proposal is something that the app would remember if the user agrees: a change to the definitions, or else a note.
// It may name hidden columns, so no model is told of it. Scripts depend on its JSON.
type Proposal struct {
	metrics.Proposal `tstype:",extends"`
	Note             string `json:"note,omitempty"`
}

const definitionForms = `{tables: {T: {always: "SQL that a row must meet to count"}}}, ` +
	`{metrics: {NAME: {table: T, value: "sum(C)", where: "SQL", date: C, unit: USD}}}, ` +
	`{metrics: {NAME: {formula: "{a} / {b}"}}}, ` +
	`{calendar: {year_starts: 4, week_starts: monday, time_zone: Europe/Paris}}, ` +
	`{tables: {T: {columns: {C: {unit: USD, scale: 0.01, same: {US: [USA]}, labels: {1: web}, ` +
	`stored_as: unix_ms}}}}} ` +
	`or {joins: ["child.C -> parent.C"]}`

var rememberParameters = []llm.Parameter{
	{Name: "definition", Optional: true, Description: "YAML, with only the keys that apply: " + definitionForms},
	{Name: "note", Optional: true, Description: "Only if no definition can say it: one plain sentence."},
}

const rememberPrompt = "If the user states a lasting rule, or asks you to remember something, begin with one line " +
	"of YAML like these, and write a query only if there is a question too:\n-- remember: " + definitionForms + "\n"

const correctionPrompt = "\n(The words in brackets correct an earlier answer. If they are a lasting rule, have it " +
	"remembered too.)"

// onlyProposed words an answer that has a proposal and no query. A model would claim that it had saved something.
const onlyProposed = "Here is what I would remember. It counts once you have saved it."

const maxProposals = 5

// remember serves the tool of that name, and reports whether it made a proposal. It saves nothing.
func (r *run) remember(ctx context.Context, call llm.ToolCall) (told []llm.Part, proposed bool, err error) {
	given := argument(call, "definition")
	text, note := cmp.Or(given.Str, given.Raw), words.Clip(textArgument(call, "note"), maxStandaloneLength)
	file, mistake := definitions.Parse([]byte(text))
	switch {
	case r.Runner.Definitions == nil || len(r.Answer.Proposals) >= maxProposals:
		mistake = problem.Sentence("Nothing more can be remembered now.")
	case mistake == nil && !file.IsEmpty():
		file.Reviewed = nil
		mistake = r.propose(ctx, definitions.Change{Set: file, Adds: true})
	case note != "":
		mistake = nil
		r.proposeNote(note)
	case mistake == nil:
		mistake = problem.Sentence("Give a definition or a note.")
	}
	if mistake != nil {
		return llm.Tagged(llm.Schema, "That cannot be remembered. "+mistake.Error()), false, ctx.Err()
	}
	return llm.Tagged(llm.Words, "The user is shown this, and may save it. It does not hold yet. "+
		"If there is a question too, answer it with a query that follows the rule."), true, nil
}

// propose adds a change to the answer, with its effects. Its error names only what the model may see.
func (r *run) propose(ctx context.Context, change definitions.Change) error {
	d := r.Runner.Definitions
	if _, err := metrics.Changed(d.Visible, change); err != nil {
		return err
	}
	step, end := r.begin(Step{
		Kind: SchemaStep, Label: "Trying out a definition", Reason: "You are shown its effect before you save it.",
	})
	defer end(step)
	proposal, err := r.Runner.Propose(ctx, change, r.Today)
	if err != nil {
		// An engine's message may quote stored values.
		return problem.Sentence("Its SQL does not run on this data.")
	}
	r.Answer.Proposals = append(r.Answer.Proposals, Proposal{Proposal: proposal})
	return nil
}

func (r *run) proposeNote(note string) {
	r.Answer.Proposals = append(r.Answer.Proposals,
		Proposal{metrics.Proposal{Says: []string{note}, Effects: []metrics.Effect{}}, note})
}

// rememberHeader serves the header line with which a model that has no tools asks for something to be remembered. If
// that is no usable definition and the reply has no query either, the user's own words are proposed as a note.
func (r *run) rememberHeader(ctx context.Context, reply string, hasQuery bool) error {
	header, _ := cutHeader(reply)
	if strings.TrimSpace(header[rememberTool]) == "" || len(r.Answer.Proposals) > 0 || r.Runner.Definitions == nil {
		return nil
	}
	_, proposed, err := r.remember(ctx, newCall(rememberTool, map[string]string{"definition": header[rememberTool]}))
	if !proposed && !hasQuery {
		r.proposeNote(r.Text)
	}
	return err
}

// proposeCorrection offers as standing filters the conditions that a corrected answer has and the wrong one lacked.
func (r *run) proposeCorrection(ctx context.Context) {
	final := r.Answer.FinalQuery()
	wrong, unread := r.Runner.Schema.Parse(r.Corrects)
	if unread != nil || final == nil || final.Tree == nil || final.DryRun || len(r.Answer.Proposals) > 0 {
		return
	}
	if added := metrics.AddedFilters(r.Runner.Defined(), wrong, final.Tree); len(added) > 0 {
		// The answer stands without the proposal.
		_ = r.propose(ctx, definitions.Change{Set: definitions.File{Tables: added}, Adds: true})
	}
	r.Answer.Proposals = slices.DeleteFunc(r.Answer.Proposals, func(p Proposal) bool { return len(p.Effects) == 0 })
}
