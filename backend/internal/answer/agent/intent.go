package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result/chart"
)

// Intent is what the model took a question to ask. Only the model fills it in: code never reads a
// question in order to act on it. Scripts depend on its JSON.
type Intent struct {
	// FollowsOn says that the question leans on the one before it.
	FollowsOn bool `json:"follows_on"`
	// Standalone is the question in words that need no earlier one. Unless the model gave such
	// words for a follow-up, this is the question as it was typed.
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
	// ChartColumns names the result's columns that were asked for in the chart, if any were, with
	// commas between them.
	ChartColumns string `json:"chart_columns,omitempty"`
}

// Wish is what was asked of the chart.
func (i Intent) Wish() chart.Wish {
	wish := chart.Wish{Kind: i.Chart}
	for name := range strings.FieldsFuncSeq(i.ChartColumns, func(r rune) bool { return r == ',' }) {
		wish.Picks = append(wish.Picks, strings.TrimSpace(name))
	}
	return wish
}

var (
	movements  = []string{"day", "week", "month", "quarter", "year", "never"}
	chartKinds = []string{
		string(chart.Bar), string(chart.Horizontal), string(chart.Stacked), string(chart.Line), string(chart.Area),
		string(chart.Pie), string(chart.Scatter), string(chart.Histogram), string(chart.Figure), string(chart.None),
	}
)

// intentParameters are the arguments in which a model with tools states an Intent. In direct mode the
// same names begin the lines of a header.
var intentParameters = []llm.Parameter{
	{
		Name: "follows_on", Optional: true, OneOf: []string{"yes", "no"},
		Description: "Whether the question can only be understood with an earlier one.",
	},
	{
		Name: "standalone", Optional: true,
		Description: "If it follows on: the whole question, in its own language, in words that need no earlier one.",
	},
	{
		Name: "period", Optional: true,
		Description: "If it is about a period: all the dates that the query covers, as YYYY-MM-DD to YYYY-MM-DD.",
	},
	{
		Name: "moves", Optional: true, OneOf: movements,
		Description: "With a period: the step by which it moves with today, such as month for “last month”, " +
			"or never for fixed dates.",
	},
	{Name: "chart", Optional: true, OneOf: chartKinds, Description: "Only if the user asked for a kind of chart."},
	{
		Name: "chart_columns", Optional: true, List: true,
		Description: "Only if the user said what to draw: those columns of the result, the axis first.",
	},
}

const maxStandaloneLength = 1000

// takeIntent adds what a call says of the question to what earlier calls said. A value that makes
// no sense counts as not given.
func (r *run) takeIntent(call llm.ToolCall) {
	intent := &r.Answer.Intent
	if kind := choiceArgument(call, "chart", chartKinds); kind != "" {
		intent.Chart = chart.Kind(kind)
	}
	if columns := listArgument(call, "chart_columns"); len(columns) > 0 {
		intent.ChartColumns = strings.Join(columns, ", ")
	}
	intent.Moves = cmp.Or(choiceArgument(call, "moves", movements), intent.Moves)
	if first, last, ok := readPeriod(textArgument(call, "period")); ok {
		intent.FirstDay, intent.LastDay = first, last
	}
	if len(r.Earlier) == 0 {
		return
	}
	standalone := words.Clip(textArgument(call, "standalone"), maxStandaloneLength)
	// A model that merely copies an earlier question has not reworded this one.
	if slices.ContainsFunc(r.Earlier, func(t Turn) bool { return words.Fold(t.Question) == words.Fold(standalone) }) {
		standalone = ""
	}
	switch follows := choiceArgument(call, "follows_on", []string{"yes", "true", "no", "false"}); {
	case follows == "no" || follows == "false":
		intent.FollowsOn, intent.Standalone = false, r.Text
	case standalone != "" && words.Fold(standalone) != words.Fold(r.Text):
		intent.FollowsOn, intent.Standalone = true, standalone
	case follows != "":
		intent.FollowsOn = true
	}
}

var isoDay = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// readPeriod takes one day, or a first and a last day with anything between them.
func readPeriod(text string) (first, last string, ok bool) {
	days := isoDay.FindAllString(text, 3)
	if len(days) == 0 || len(days) > 2 {
		return "", "", false
	}
	for _, day := range days {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return "", "", false
		}
	}
	first, last = days[0], days[len(days)-1]
	return first, last, first <= last
}
