package agent

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// Turn is what later questions need to know of an earlier one.
type Turn struct {
	Question string `json:"question"`
	SQL      string `json:"sql"`
	// Written is SQL as the model wrote it, before code put any stored value in.
	Written string `json:"written"`
	// Rows sums up the result or, for a goal, the findings.
	Rows   string `json:"rows"`
	Answer string `json:"answer"`
}

const turnRowsBudget = 150

// Turn sums the answer up for the questions that follow it.
func (a *Answer) Turn(question string) Turn {
	turn := Turn{Question: question, Answer: a.Text}
	if final := a.FinalQuery(); final != nil {
		turn.SQL, turn.Written, turn.Rows = final.SQL, a.written, DescribeResult(final, turnRowsBudget)
	}
	return turn
}

// recap retells in full the latest turns that fit a budget of tokens, and gives the questions of the others.
func (r *run) recap(budget int) []llm.Part {
	var parts []llm.Part
	for _, turn := range slices.Backward(r.Earlier) {
		told := turn.parts()
		if budget -= words.ModelTokens(llm.Message{Parts: told}.Text()); budget < 0 && len(parts) > 0 {
			told = llm.Tagged(llm.Words, "Earlier question: "+words.Clip(turn.Question, 200)+"\n")
		}
		parts = append(told, parts...)
	}
	if len(parts) == 0 {
		return nil
	}
	return append(parts, llm.Tagged(llm.Words, "New question, which may follow on from that: ")...)
}

func (t Turn) parts() []llm.Part {
	parts := llm.Tagged(llm.Words, "Earlier question: "+t.Question+"\n")
	switch {
	case t.SQL != "":
		return append(parts,
			llm.Part{Tag: llm.Sample, Text: "Its query: " + t.SQL + "\n", Instead: "Its query: " + t.Written + "\n"},
			llm.Part{Tag: llm.Result, Text: "Its result: " + t.Rows + "\n"})
	case t.Rows != "":
		return append(parts, llm.Tagged(llm.Result, "What was found: "+words.Clip(t.Rows, 6*turnRowsBudget)+"\n\n")...)
	case t.Answer != "":
		// A reply that rests on no query was made from what could be shared.
		return append(parts, llm.Tagged(llm.Schema, "Your reply: "+t.Answer+"\n\n")...)
	}
	return parts
}
