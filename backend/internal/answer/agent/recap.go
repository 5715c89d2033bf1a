package agent

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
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
	}
	return turn
}

// recap retells in full the latest turns that fit a budget of tokens, and gives the questions of the others.
func (r *run) recap(budget int) []llm.Part {
	var parts []llm.Part
	for _, turn := range slices.Backward(r.Earlier) {
		told := turn.parts()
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
