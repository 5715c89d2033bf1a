package planner

import "sqlqueryagent/backend/internal/sql/change"

// Change is how a figure moved between two periods, worked out in code from findings. Scripts depend on its JSON.
type Change struct {
	Measure string      `json:"measure"`
	From    string      `json:"from"`
	To      string      `json:"to"`
	Total   change.Part `json:"total"`
	// Confirmed says that the figure moved the way that the goal said.
	Confirmed bool    `json:"confirmed"`
	Findings  [2]int  `json:"findings"`
	Splits    []Split `json:"splits"`

	direction int
	// remarks are sentences on how the periods were chosen, and on any split that is not there.
	remarks []string
}

// Split is a Change by one grouping of the rows behind its Findings.
type Split struct {
	change.Split
	// Unexplained is always zero, since every row is in some group. Scripts still read it.
	Unexplained float64 `json:"unexplained"`
	Findings    [2]int  `json:"findings"`
}

func (c *Change) remark(sentence string) { c.remarks = append(c.remarks, sentence) }
