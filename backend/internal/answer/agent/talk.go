package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// aboutTopics are those of aboutTool.
var aboutTopics = []string{smallmodel.AboutMethod, smallmodel.AboutDifference, smallmodel.AboutSummary,
	smallmodel.AboutThanks}

const talkPrompt = "\nIf this only speaks of an earlier answer, or asks for it in other words, write no query: reply " +
	"from what is above. To say why the last two totals differ, "

const notLookedUp = "This speaks of the earlier answer. Nothing new was looked up."

// shownBefore lists the results of the earlier turns, the latest first.
func (r *run) shownBefore() (all []Recalled) {
	for _, turn := range slices.Backward(r.Earlier) {
		all = append(all, turn.Shown...)
	}
	return all
}

// lastShown returns the results of the latest turn that had any.
func (r *run) lastShown() []Recalled {
	for _, turn := range slices.Backward(r.Earlier) {
		if len(turn.Shown) > 0 && !r.IsFinding {
			return turn.Shown
		}
	}
	return nil
}

// talkTold tells a model that it may speak of an earlier answer. A small model sorts the message instead.
func (r *run) talkTold() []llm.Part {
	switch {
	case r.lastShown() == nil || r.gate.IsSmall():
		return nil
	case r.direct:
		return llm.Tagged(llm.Words, talkPrompt+"reply with just this line:\n-- about: "+smallmodel.AboutDifference)
	}
	return llm.Tagged(llm.Words, talkPrompt+"call "+aboutTool+".")
}

func (r *run) tableOf(shown Recalled) wording.Table {
	tree, _ := r.Runner.Schema.Parse(shown.SQL) // A query that can no longer be read has no lineage.
	return wording.Table{
		Columns: shown.Columns, Rows: shown.Rows, Total: shown.Total, Partial: len(shown.Rows) != shown.Total,
		Tree:    tree,
		Remarks: slices.Concat(shown.Method, shown.Remarks), Scope: shown.Scope,
	}
}

// maxTalkedOf is how many earlier results a reply may draw on.
const maxTalkedOf = 6

// takeTalk ends the question with a reply that speaks of earlier answers, if their results bear it out. Otherwise it
// returns what is wrong with it.
func (r *run) takeTalk(ctx context.Context, text string) (faults []string, err error) {
	evidence := r.evidence()
	for _, shown := range r.shownBefore() {
		if len(evidence.Tables) < maxTalkedOf {
			evidence.Tables = append(evidence.Tables, r.tableOf(shown))
		}
	}
	for _, turn := range r.Earlier {
		if turn.SQL == "" && turn.Rows != "" {
			// Code has worked these figures out, for a report or a bridge.
			evidence.Facts = append(evidence.Facts, turn.Rows)
		}
	}
	checked, err := wording.Check(ctx, text, evidence)
	if err != nil || len(checked.Faults) > 0 {
		return checked.Faults, err
	}
	r.speakOfEarlier(checked.Text)
	for _, figure := range checked.Figures {
		// The cells are those of another answer's result.
		figure.Cells = []wording.Cell{}
		r.Answer.Figures = append(r.Answer.Figures, figure)
		if figure.Source != wording.FromQuestion {
			r.repeatWarnings(r.shownBefore()[figure.Table])
		}
	}
	return nil, nil
}

func (r *run) speakOfEarlier(text string) {
	r.decline(Answered, text, nil)
	r.Answer.Caveats, r.Answer.Intent.FollowsOn = append(r.Answer.Caveats, notLookedUp), true
}

// repeatWarnings keeps a figure from losing its warnings by being said again.
func (r *run) repeatWarnings(shown Recalled) {
	for _, warning := range shown.Warnings {
		if !slices.Contains(r.Answer.Warnings, warning) {
			r.Answer.Warn(warning.Kind, warning.Message)
		}
	}
}

func (r *run) mayTalk(text string) bool {
	return r.lastShown() != nil && text != "" && len(r.Answer.Queries) == 0 && !r.wordsBadly()
}

// sort has a small model say whether the message needs a query at all. If it needs none, that ends the question.
func (r *run) sort(ctx context.Context) error {
	sorting := r.aids().Sorting(r.lastShown() != nil, r.mayDraft())
	if sorting == nil || !r.gate.IsSmall() {
		return nil
	}
	messages := []llm.Message{{Role: llm.System, Parts: llm.Tagged(llm.Words, sorting.Instructions)}}
	for _, example := range sorting.Examples {
		messages = append(messages, r.exampleMessages(example)...)
	}
	messages = append(messages, llm.Message{Role: llm.User, Parts: llm.Tagged(llm.Words, r.Text)})
	reply, err := r.consult(ctx, llm.Request{Messages: messages, Shape: sorting.Shape})
	switch kind := sorting.Read(reply.Text); {
	case err != nil || kind == "":
	case kind == smallmodel.AsksForReview:
		r.offerReview()
	default:
		_, err = r.about(ctx, newCall(aboutTool, map[string]string{"topic": kind}))
	}
	return err
}

// about serves the tool of that name, in code's own words. That ends the question, unless it returns something to tell
// the model.
func (r *run) about(ctx context.Context, call llm.ToolCall) ([]llm.Part, error) {
	topic := choiceArgument(call, "topic", aboutTopics)
	switch {
	case topic == smallmodel.AboutThanks:
		r.decline(Answered, "You are welcome.", nil)
		return nil, nil
	case r.lastShown() == nil || topic == "":
		r.failures++
		return llm.Tagged(llm.Words, "There is no earlier answer to speak of in that way. Write a query."), nil
	case topic == smallmodel.AboutDifference:
		return nil, r.bridgeLastTwo(ctx)
	}
	var paragraphs []string
	for _, shown := range r.lastShown() {
		if shown.Title != "" {
			paragraphs = append(paragraphs, "**"+shown.Title+"**")
		}
		switch {
		case topic == smallmodel.AboutMethod:
			paragraphs = append(paragraphs, "- "+strings.Join(slices.Concat(shown.Method, shown.Remarks), "\n- "))
		case len(shown.Rows) > 0:
			sentences := append([]string{wording.Describe(ctx, r.tableOf(shown)).Text}, shown.Remarks...)
			paragraphs = append(paragraphs, strings.Join(sentences, " "))
		default:
			paragraphs = append(paragraphs, nothingMatched)
		}
	}
	r.speakOfEarlier(strings.Join(paragraphs, "\n\n"))
	for _, shown := range r.lastShown() {
		r.repeatWarnings(shown)
	}
	return nil, nil
}

// bridgeLastTwo leads from the last total but one to the last.
func (r *run) bridgeLastTwo(ctx context.Context) error {
	var totals []change.Given
	for _, turn := range slices.Backward(r.Earlier) {
		for _, shown := range slices.Backward(turn.Shown) {
			if column := r.totalIn(shown); column >= 0 && len(totals) < 2 {
				totals = append(totals, change.Given{
					Question: cmp.Or(shown.Title, turn.Standalone, turn.Question), IncludesAll: shown.IncludesAll,
					Figure: change.Figure{
						SQL: shown.SQL, Request: shown.Request, Asked: r.Today, Columns: shown.Columns,
						Row: shown.Rows[0], Column: column,
					},
				})
			}
		}
	}
	if len(totals) < 2 {
		r.decline(NeedsClarification, "Which two totals do you mean? Ask for each as one figure, and then ask why "+
			"they differ.", nil)
		return nil
	}
	step, end := r.begin(Step{
		Kind: SchemaStep, Label: "Comparing the two totals", Reason: "The model asked why the last two totals differ.",
	})
	bridge, err := change.Bridge(ctx, r.Runner, totals[1], totals[0])
	end(step)
	if problem.Is(err, problem.BadInput) {
		r.decline(NeedsClarification, problem.From(err).Message, nil)
		return nil
	} else if err != nil {
		return err
	}
	r.decline(Answered, bridge.Summary, nil)
	r.Answer.Waterfall, r.Answer.Intent.FollowsOn = bridge, true
	return nil
}

// totalIn returns the first measure of a result that has one row, or -1.
func (r *run) totalIn(shown Recalled) int {
	if len(shown.Rows) != 1 {
		return -1
	}
	known := lineage.Of(r.tableOf(shown).Tree, len(shown.Columns))
	return slices.IndexFunc(lineage.Display(known, shown.Columns, shown.Rows), func(column chart.Column) bool {
		return column.Role == chart.Measure
	})
}

// offerReview serves draftTool. The window drafts the board when the user takes the offer.
func (r *run) offerReview() {
	r.decline(Answered, "The app can draft a monthly review from your metrics, as a board that you can change, export "+
		"and have made every month.", nil)
	r.Answer.OffersReview = true
}

func (r *run) mayDraft() bool { return r.hasMetrics() && !r.IsFinding }
