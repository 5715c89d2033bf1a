package agent

import "sqlqueryagent/backend/internal/result/chart"

// Intent is what the model took a question to ask. Only the model fills it in: code never reads a
// question in order to act on it. Scripts depend on its JSON.
type Intent struct {
	// FollowsOn says that the question leans on the one before it.
	FollowsOn bool `json:"follows_on"`
	// Standalone is the question in words that need no earlier one. Unless the question follows on,
	// this is the question as it was typed.
	Standalone string `json:"standalone"`
	// FirstDay and LastDay bound the period that the question is about, as YYYY-MM-DD. Both are
	// empty if the model named no period.
	FirstDay string `json:"first_day"`
	LastDay  string `json:"last_day"`
	// Moves says how that period moves with today: "day", "week", "month", "quarter" or "year", or
	// "never" for fixed dates. It is empty if the model did not say.
	Moves string `json:"moves"`
	// Chart is the kind of chart that was asked for, or empty.
	Chart chart.Kind `json:"chart"`
}
