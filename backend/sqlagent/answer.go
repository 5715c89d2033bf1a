package sqlagent

import "sqlqueryagent/backend/internal/answer/agent"

// Status is how a question ended.
type Status string

// The statuses of an Answer.
const (
	Answered           Status = "answered"
	NeedsClarification Status = "needs_clarification"
	CannotAnswer       Status = "cannot_answer"
)

// Answer is a reply in plain words, and the result that it rests on, if any.
type Answer struct {
	Status   Status
	Text     string
	Warnings []Warning
	// Caveats say what a total includes, and Explanation what the query does, in plain words.
	Caveats, Explanation []string
	// Choices are the readings to choose from, when the question needs clarification.
	Choices []string

	SQL     string
	Columns []string
	Rows    [][]Cell
	// Truncated says that the query has more rows than Rows.
	Truncated bool
	// Parts is empty unless the answer has several results. The one above is then the last of them.
	Parts []Part
}

// Part is one of an answer's results, as an answer of its own.
type Part struct {
	Title  string
	Answer *Answer
}

// Report is what was found out about a goal. Its Text cites Findings as [1], [2] and so on.
type Report struct {
	Text     string
	Warnings []Warning
	Caveats  []string
	Findings []Finding
}

// Finding is a question that was asked on the way to a Report. Its Answer counts only if Err is nil.
type Finding struct {
	Question string
	Answer   *Answer
	Err      error
}

// Warning is a doubt about an answer. Show its Message beside the Text.
type Warning struct {
	Kind    string
	Message string
}

// Cell is one value. Kind is "null", "integer", "real", "text" or "blob". Text is
// exact: all of a number's digits, a date as it is stored, a blob's size in bytes.
type Cell struct {
	Kind string
	Text string
}

func newAnswer(from *agent.Answer) *Answer {
	answer := &Answer{
		Status: Status(from.Status), Text: from.Text, Caveats: from.Caveats, Explanation: from.Explanation,
		Choices: from.Choices,
	}
	for _, warning := range from.Warnings {
		answer.Warnings = append(answer.Warnings, Warning{warning.Kind, warning.Message})
	}
	for _, part := range from.Parts {
		answer.Parts = append(answer.Parts, Part{part.Title, newAnswer(part.Answer)})
	}
	final := from.FinalQuery()
	if final == nil {
		return answer
	}
	answer.SQL, answer.Columns, answer.Truncated = final.SQL, final.Columns, final.Truncated
	for _, row := range final.Rows {
		cells := make([]Cell, len(row))
		for i, value := range row {
			cells[i] = Cell{value.Kind.String(), value.Text}
		}
		answer.Rows = append(answer.Rows, cells)
	}
	return answer
}
