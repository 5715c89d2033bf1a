package workspace

import (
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
	"sqlqueryagent/backend/internal/sql/query"
)

// The types here are mirrored by frontend/src/bridge/types.ts. They hold no
// float, no nil slice and no integer that JavaScript would round. Stored conversations depend on their JSON.

const (
	previewRows   = 100
	maxCellLength = 2000
)

// Database is an open database.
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
	// Caution says that a server's account could write, or is empty.
	Caution string `json:"caution"`
	// Main names the tables that it is most about.
	Main        []string `json:"main"`
	Suggestions []string `json:"suggestions"`
	Offer       *Offer   `json:"offer"`
	// Notice says what could not be remembered or taken over, or is empty.
	Notice string `json:"notice"`
}

// RunEvent is one event of a run. Type says which of the other fields count.
type RunEvent struct {
	Run      string      `json:"run"`
	Parent   string      `json:"parent"`
	Sequence int         `json:"sequence"`
	Type     string      `json:"type"`
	Step     *agent.Step `json:"step,omitempty"`
	Text     string      `json:"text,omitempty"`
	Result   *Result     `json:"result,omitempty"`
	Chart    *Chart      `json:"chart"`
	Answer   *Answer     `json:"answer,omitempty"`
	// Rows counts those that an export has written.
	Rows int `json:"rows,omitempty"`
	// Percent is how much has been read of the spreadsheet that Text names.
	Percent int `json:"percent,omitempty"`
}

// Answer is how a run ended.
type Answer struct {
	Status      agent.Status      `json:"status"`
	Text        string            `json:"text"`
	Problem     *problem.Problem  `json:"problem"`
	Warnings    []query.Warning   `json:"warnings"`
	Caveats     []string          `json:"caveats"`
	Figures     []wording.Figure  `json:"figures"`
	Explanation []string          `json:"explanation"`
	Choices     []string          `json:"choices"`
	Notes       []knowledge.Entry `json:"notes"`
	Skills      []string          `json:"skills"`
	Steps       []agent.Step      `json:"steps"`
	SQL         string            `json:"sql"`
	Result      *Result           `json:"result"`
	Chart       *Chart            `json:"chart"`
	Model       string            `json:"model"`
	DurationMS  int64             `json:"duration_ms"`
}

// Result is a result's id, its columns and its first rows.
type Result struct {
	ID      string         `json:"id"`
	Columns []chart.Column `json:"columns"`
	Preview Page           `json:"preview"`
	// Kinds lists the charts that suit it.
	Kinds []chart.Kind `json:"kinds"`
}

// Page is a result.Page.
type Page struct {
	Rows     [][]Cell `json:"rows"`
	Total    int      `json:"total"`
	Complete bool     `json:"complete"`
	Notice   string   `json:"notice"`
}

// Cell is a source.Value, with very long text clipped.
type Cell struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Chart is a chart.Chart.
type Chart struct {
	Kind   chart.Kind  `json:"kind"`
	Title  string      `json:"title"`
	Axis   string      `json:"axis"`
	Labels []string    `json:"labels"`
	Times  []int64     `json:"times"`
	Grain  chart.Grain `json:"grain"`
	Edges  []Cell      `json:"edges"`
	Series []Series    `json:"series"`
	Note   string      `json:"note"`
}

// Series is a chart.Series.
type Series struct {
	Name   string `json:"name"`
	Values []Cell `json:"values"`
	Column int    `json:"column"`
	Rows   []int  `json:"rows"`
}

func (d *database) answerView(answer *agent.Answer, kind chart.Kind, took time.Duration) *Answer {
	view := &Answer{
		Status: answer.Status, Text: answer.Text, Warnings: answer.Warnings, Steps: answer.Steps,
		Caveats: answer.Caveats, Figures: answer.Figures, Explanation: answer.Explanation, Choices: answer.Choices,
		Notes: answer.Notes, Skills: answer.Skills, Model: answer.Model, DurationMS: took.Milliseconds(),
	}
	if answer.Status == agent.Failed {
		view.Problem = &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
	}
	if final := answer.FinalQuery(); final != nil {
		view.SQL = final.SQL
		view.Result, view.Chart = d.present(final, kind)
	}
	return view
}

func chartView(c *chart.Chart) *Chart {
	if c == nil {
		return nil
	}
	view := &Chart{
		Kind: c.Kind, Title: c.Title, Axis: c.Axis, Grain: c.Grain, Note: c.Note, Edges: cells(c.Edges),
		Labels: append([]string{}, c.Labels...), Times: append([]int64{}, c.Times...),
	}
	for _, series := range c.Series {
		view.Series = append(view.Series, Series{series.Name, cells(series.Values), series.Column, series.Rows})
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
	if value.Kind == source.Decimal { // the page formats both from their digits
		value.Kind = source.Real
	}
	return Cell{value.Kind.String(), words.Clip(value.Text, maxCellLength)}
}
