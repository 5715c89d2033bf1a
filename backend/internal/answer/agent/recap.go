package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
)

// Turn is what later questions need to know of an earlier one.
type Turn struct {
	Question string `json:"question"`
	// Standalone is the question in words that need no earlier one. It is empty unless the question followed on.
	Standalone string `json:"standalone,omitempty"`
	SQL        string `json:"sql"`
	// Written is SQL as the model wrote it. A mend may since have put a stored value into SQL.
	Written string `json:"written"`
	// Rows sums up the result or, for a goal, the findings.
	Rows   string `json:"rows"`
	Answer string `json:"answer"`
	// Choices are the readings that Answer offered the user, in the order in which they were shown.
	Choices []string `json:"choices,omitempty"`
	// Shown holds each result that the answer showed.
	Shown []Recalled `json:"-"`
}

// Recalled is a result of an earlier answer, with what the user was told of it. It holds nothing that was hidden from
// the model.
type Recalled struct {
	// Title is empty unless the result is one of several.
	Title, SQL  string
	Request     *metrics.Request
	IncludesAll bool
	Columns     []string
	// Rows holds the first rows. Total counts them all, or is zero if that is not known.
	Rows  [][]source.Value
	Total int
	// Method says how it was worked out, Scope of which rows, and Remarks what it includes or leaves out.
	Method, Remarks []string
	Scope           string
	Warnings        []query.Warning
}

const maxShownRows, maxShownCells = 100, 1000

func (a *Answer) shown(title string) Recalled {
	final := a.FinalQuery()
	table := TableOf(final)
	shown := Recalled{
		Title: title, SQL: final.SQL, Request: a.Metrics, IncludesAll: a.IncludesAll, Columns: final.Columns,
		Total: table.Total, Method: slices.Clone(a.Explanation), Remarks: slices.Clone(a.Caveats), Scope: table.Scope,
		Warnings: slices.Clone(a.Warnings),
	}
	for _, row := range final.Rows[:min(len(final.Rows), maxShownRows,
		max(maxShownCells/max(len(final.Columns), 1), 1))] {
		row = slices.Clone(row)
		for i := range row {
			row[i].Text = words.Clip(row[i].Text, maxCellLength)
		}
		shown.Rows = append(shown.Rows, row)
	}
	return shown
}

// told gives a result in full, for a model that may be asked to speak of it.
func (s Recalled) told(budget int) []llm.Part {
	rows := DescribeResult(&query.Outcome{
		Columns: s.Columns, Rows: s.Rows, RowCount: max(s.Total, len(s.Rows)), Truncated: s.Total != len(s.Rows),
	}, budget)
	text := "Its result: " + rows
	if s.Title != "" {
		text = "A part, “" + s.Title + "”: " + s.SQL + "\n" + text
	}
	return llm.Tagged(llm.Result, text+"The user was told: "+strings.Join(slices.Concat(s.Method, s.Remarks), " ")+
		"\n\n")
}

const turnRowsBudget = 150

// These introduce the parts of a conversation to the model.
const (
	earlierQuestion = "Earlier question: "
	itsQuery        = "Its query: "
	newQuestion     = "New question, which may follow on from that: "
)

// Turn sums the answer up for the questions that follow it.
func (a *Answer) Turn(question string) Turn {
	turn := Turn{Question: question, Answer: a.Text, Choices: a.Choices}
	if a.Intent.FollowsOn {
		turn.Standalone = a.Intent.Standalone
	}
	if final := a.FinalQuery(); final != nil {
		turn.SQL, turn.Written, turn.Rows = final.SQL, a.written, DescribeResult(final, turnRowsBudget)
		if len(a.Parts) == 0 && !final.DryRun && a.Bridge == nil {
			turn.Shown = []Recalled{a.shown("")}
		}
	} else if a.Waterfall != nil {
		turn.Rows = a.Text
	} else if slices.Contains(a.Caveats, notLookedUp) {
		// The reply may quote results, which a reply that rests on no query is not tagged for.
		turn.Answer = "(You spoke of the earlier answer.)"
	}
	for _, part := range a.Parts {
		turn.Shown = append(turn.Shown, part.Answer.shown(part.Title))
	}
	return turn
}

// recap retells in full the latest turns that fit a budget of tokens, and gives the questions of the others.
func (r *run) recap(budget int) []llm.Part {
	var parts []llm.Part
	// The latest results are told in full. A small model would only lose its way in them.
	inFull := budget > 0 && !r.gate.IsSmall()
	for _, turn := range slices.Backward(r.Earlier) {
		told := turn.parts()
		if inFull && len(turn.Shown) > 0 {
			inFull, told = false, told[:len(told)-1]
			for _, shown := range turn.Shown {
				told = append(told, shown.told(min(budget/2, r.resultBudget())/len(turn.Shown))...)
			}
		}
		if budget -= words.ModelTokens(llm.Message{Parts: told}.Text()); budget < 0 && len(parts) > 0 {
			told = llm.Tagged(llm.Words, earlierQuestion+words.Clip(turn.Question, 200)+"\n")
		}
		parts = append(told, parts...)
	}
	if len(parts) == 0 {
		return nil
	}
	return append(parts, llm.Tagged(llm.Words, newQuestion)...)
}

func (t Turn) parts() []llm.Part {
	parts := llm.Tagged(llm.Words, earlierQuestion+t.Question+"\n")
	switch {
	case t.SQL != "":
		if strings.HasPrefix(t.Written, "{") {
			// The request says more than the SQL that was made from it.
			t.SQL = t.Written
		}
		return append(parts,
			llm.Part{Tag: llm.Sample, Text: itsQuery + t.SQL + "\n", Instead: itsQuery + t.Written + "\n"},
			llm.Part{Tag: llm.Result, Text: "Its result: " + t.Rows + "\n"})
	case t.Rows != "":
		return append(parts, llm.Tagged(llm.Result, "What was found: "+words.Clip(t.Rows, 6*turnRowsBudget)+"\n\n")...)
	case t.Answer != "":
		// A reply that rests on no query was made from what could be shared.
		reply := "Your reply: " + t.Answer + "\n"
		for i, choice := range t.Choices {
			reply += fmt.Sprintf("Choice %d that you offered: %s\n", i+1, choice)
		}
		return append(parts, llm.Tagged(llm.Schema, reply+"\n")...)
	}
	return parts
}
