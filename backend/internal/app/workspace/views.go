package workspace

import (
	"slices"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
	"sqlqueryagent/backend/internal/sql/review"
)

// The types here are sent to the page, and frontend/src/bridge/generated.ts is made from them. They hold no
// cell as a float, no nil slice and no integer that JavaScript would round. What is stored has its own types, in
// history.

const (
	previewRows   = 100
	maxCellLength = 2000
)

// Database is an open database. The Path of a server is its address without the password.
type Database struct {
	ID     string         `json:"id"`
	Name   string         `json:"name"`
	Path   string         `json:"path"`
	Sample bool           `json:"sample"`
	Kind   service.Kind   `json:"kind"`
	Tables []source.Table `json:"tables"`
	// Sheets names the tables that come from spreadsheets, and ImportNotes say what was left out of them.
	Sheets      []string `json:"sheets"`
	ImportNotes []string `json:"import_notes"`
	// Joined lists the spreadsheets and the other sources that have been added.
	Joined []Joined `json:"joined"`
	// Caution says that a server's account could write, or that an upload may lack rows. It may be empty.
	Caution string `json:"caution"`
	// Main names the tables that the database is most about.
	Main        []string `json:"main"`
	Suggestions []string `json:"suggestions"`
	Offer       *Offer   `json:"offer" tstype:"Offer | null,required"`
	// Notice says what could not be remembered or taken over, or is empty.
	Notice string `json:"notice"`
}

// Joined is a source that has been added to a database.
type Joined struct {
	Path string `json:"path"`
	Name string `json:"name"`
}

// RunEvent is one event of a run. Type says which of the other fields count.
type RunEvent struct {
	Run      string      `json:"run"`
	Parent   string      `json:"parent"`
	Sequence int         `json:"sequence"`
	Type     EventType   `json:"type"`
	Step     *agent.Step `json:"step,omitempty"`
	Text     string      `json:"text,omitempty"`
	Result   *Result     `json:"result,omitempty"`
	Chart    *Chart      `json:"chart" tstype:"Chart | null,required"`
	Answer   *Answer     `json:"answer,omitempty"`
	// Rows counts those that an export has written.
	Rows int `json:"rows,omitempty"`
	// Percent is how much has been read of the spreadsheet that Text names.
	Percent int             `json:"percent,omitempty"`
	Finding *review.Finding `json:"finding,omitempty"`
}

// EventType says what a RunEvent tells.
type EventType string

// The types of event.
const (
	// AskedEvent begins the run of a question that Parent puts towards its goal, or of a part of its answer. Text is
	// the question, or the part's title.
	AskedEvent EventType = "asked"
	// StepEvent carries a Step, which replaces any earlier one with the same index.
	StepEvent EventType = "step"
	// TextEvent carries more of the answer's draft in Text.
	TextEvent EventType = "text"
	// DiscardEvent says that the draft so far was not the answer.
	DiscardEvent EventType = "discard"
	// ResultEvent carries a Result and its Chart, which replace any earlier ones.
	ResultEvent EventType = "result"
	// ProgressEvent tells how far an export has come. An export sends nothing else.
	ProgressEvent EventType = "progress"
	// ReadingEvent tells how much has been read of a spreadsheet.
	ReadingEvent EventType = "reading"
	// FindingEvent carries a Finding of a review.
	FindingEvent EventType = "finding"
	// EndEvent carries the Answer. A question or a goal sends exactly one, as its last event.
	EndEvent EventType = "end"
)

// Answer is how a run ended. Text is a model's, may hold light Markdown, and must never be trusted as HTML.
// Problem is set when the run failed or was stopped. Such an answer may still have a query and its result.
type Answer struct {
	Status      agent.Status      `json:"status"`
	Text        string            `json:"text"`
	Problem     *problem.Problem  `json:"problem" tstype:"problem.Problem | null,required"`
	Warnings    []query.Warning   `json:"warnings"`
	Caveats     []string          `json:"caveats"`
	Figures     []wording.Figure  `json:"figures"`
	Explanation []string          `json:"explanation"`
	Choices     []string          `json:"choices"`
	Notes       []knowledge.Entry `json:"notes"`
	Skills      []string          `json:"skills"`
	Steps       []agent.Step      `json:"steps"`
	SQL         string            `json:"sql"`
	Result      *Result           `json:"result" tstype:"Result | null,required"`
	Chart       *Chart            `json:"chart" tstype:"Chart | null,required"`
	Model       string            `json:"model"`
	DurationMS  int64             `json:"duration_ms"`
	// Standalone is the question in words that need no earlier one. The first release stored none.
	Standalone string `json:"standalone,omitempty"`
	// Bridge is set if the answer reconciles two tables.
	Bridge *reconcile.Bridge `json:"bridge,omitempty"`
	// Waterfall is set if it leads from one figure to another.
	Waterfall *change.Change `json:"waterfall,omitempty"`
	// HasParts is set if its results are those of the runs that have it as their Parent. It then has none of its own.
	HasParts bool `json:"has_parts,omitempty"`
	// OffersReview asks the page to offer the draft of a monthly review.
	OffersReview bool `json:"offers_review,omitempty"`
	// Metrics is set if the answer was built from the user's definitions alone, and Uses records those it depends on.
	Metrics *metrics.Request `json:"metrics,omitempty"`
	Uses    []metrics.Use    `json:"uses,omitempty"`
	// LeavesOut says that standing filters left rows out, and IncludesAll that they were set aside.
	LeavesOut   bool             `json:"leaves_out,omitempty"`
	IncludesAll bool             `json:"includes_all,omitempty"`
	Proposals   []agent.Proposal `json:"proposals,omitempty"`
}

// Result is a result's id, its columns and its first rows.
type Result struct {
	ID      string         `json:"id"`
	Columns []chart.Column `json:"columns"`
	Preview Page           `json:"preview"`
	// Kinds lists the charts that suit it.
	Kinds []chart.Kind `json:"kinds" tstype:"ChartKind[]"`
}

// Page is some rows of a result. Until Complete is set, rows are still being read and Total grows.
// Notice says why the result ends before its last row, or is empty.
type Page struct {
	Rows     [][]Cell `json:"rows"`
	Total    int      `json:"total"`
	Complete bool     `json:"complete"`
	Notice   string   `json:"notice"`
}

// Cell is one value. Text holds all of a number's digits (or Infinity, -Infinity or NaN), a date as it is stored,
// or a blob's size in bytes. Very long text is clipped.
type Cell struct {
	Kind string `json:"kind" tstype:"'null' | 'integer' | 'real' | 'text' | 'blob' | 'boolean'"`
	Text string `json:"text"`
}

// Chart is a chart.Chart with cells in place of values. A figure has up to four series of one value each, and a
// scatter's two series are its x and its y. Times gives each label's instant in milliseconds, to be read as UTC,
// and is empty unless the labels are dates along a line. Edges bound the bars of a histogram, which has no labels.
type Chart struct {
	Kind   chart.Kind  `json:"kind" tstype:"ChartKind"`
	Title  string      `json:"title"`
	Axis   string      `json:"axis"`
	Labels []string    `json:"labels"`
	Times  []int64     `json:"times"`
	Grain  chart.Grain `json:"grain"`
	Edges  []Cell      `json:"edges"`
	Series []Series    `json:"series"`
	Note   string      `json:"note"`
	// Picks names the columns that were chosen for it, if any were.
	Picks []string `json:"picks,omitempty"`
}

// Series has one value for each label, and a null cell for a gap. Column and Rows say where each value stands in
// the result. A row is -1 for a gap, and for a sum of several rows, which Summed then lists by the value's place.
type Series struct {
	Name     string        `json:"name"`
	Values   []Cell        `json:"values"`
	Column   int           `json:"column"`
	Rows     []int         `json:"rows"`
	Summed   map[int][]int `json:"summed,omitempty"`
	Fraction bool          `json:"fraction,omitempty"`
}

func (d *database) answerView(answer *agent.Answer, wish chart.Wish, took time.Duration) *Answer {
	view := &Answer{
		Status: answer.Status, Text: answer.Text, Warnings: answer.Warnings, Steps: answer.Steps,
		Caveats: answer.Caveats, Figures: answer.Figures, Explanation: answer.Explanation, Choices: answer.Choices,
		Notes: answer.Notes, Skills: answer.Skills, Model: answer.Model, DurationMS: took.Milliseconds(),
		Standalone: answer.Intent.Standalone, Metrics: answer.Metrics, Uses: answer.Definitions, Bridge: answer.Bridge,
		IncludesAll: answer.IncludesAll, Proposals: answer.Proposals, Waterfall: answer.Waterfall,
		OffersReview: answer.OffersReview,
	}
	if answer.Status == agent.Failed {
		view.Problem = &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
	}
	if view.HasParts = len(answer.Parts) > 0; view.HasParts {
		view.SQL, view.Metrics, view.Explanation = answer.FinalQuery().SQL, nil, []string{}
		for _, part := range answer.Parts {
			view.leaveTo(part.Answer)
		}
	} else if final := answer.FinalQuery(); final != nil {
		view.SQL, view.LeavesOut = final.SQL, len(final.LeftOut) > 0
		view.Result, view.Chart = d.present(final, wish)
	}
	return view
}

// leaveTo takes out of a view what one of its parts says itself.
func (view *Answer) leaveTo(part *agent.Answer) {
	view.Warnings = slices.DeleteFunc(slices.Clone(view.Warnings), func(w query.Warning) bool {
		return slices.Contains(part.FinalQuery().Warnings, w)
	})
	view.Caveats = slices.DeleteFunc(slices.Clone(view.Caveats), func(caveat string) bool {
		return slices.Contains(part.Caveats, caveat)
	})
}

func chartView(c *chart.Chart) *Chart {
	if c == nil {
		return nil
	}
	view := &Chart{
		Kind: c.Kind, Title: c.Title, Axis: c.Axis, Grain: c.Grain, Note: c.Note, Edges: cells(c.Edges), Picks: c.Picks,
		Labels: append([]string{}, c.Labels...), Times: append([]int64{}, c.Times...),
	}
	for _, series := range c.Series {
		view.Series = append(view.Series, Series{
			series.Name, cells(series.Values), series.Column, series.Rows, series.Summed, series.Fraction,
		})
	}
	return view
}

func pageView(page result.Page) Page {
	rows := make([][]Cell, len(page.Rows))
	for i, row := range page.Rows {
		rows[i] = cells(row)
	}
	return Page{Rows: rows, Total: page.Total, Complete: page.Complete, Notice: page.Notice}
}

func cells(values []source.Value) []Cell {
	row := make([]Cell, len(values))
	for i, value := range values {
		row[i] = cell(value)
	}
	return row
}

func cell(value source.Value) Cell {
	// The page formats decimals and reals alike, from their digits.
	if value.Kind == source.Decimal {
		value.Kind = source.Real
	}
	return Cell{value.Kind.String(), words.Clip(value.Text, maxCellLength)}
}
