package workspace

import (
	"encoding/json"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
)

// The functions in this file give the stored form of what the page and the agent use, and those in restored.go
// do the reverse. Each names its fields, so that a field which is added on one side is not stored by accident.

// each converts every item of a slice. A nil slice stays nil.
func each[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// optional converts what a pointer points to. A nil pointer stays nil.
func optional[From, To any](item *From, convert func(From) To) *To {
	if item == nil {
		return nil
	}
	return new(convert(*item))
}

func storedIntent(i agent.Intent) history.Intent {
	return history.Intent{
		FollowsOn: i.FollowsOn, Standalone: i.Standalone, FirstDay: i.FirstDay, LastDay: i.LastDay,
		Moves: i.Moves, Chart: string(i.Chart),
	}
}

func storedAnswer(a Answer) history.Answer {
	stored := history.Answer{
		Status: string(a.Status), Text: a.Text, Warnings: each(a.Warnings, storedWarning), Caveats: a.Caveats,
		Figures: each(a.Figures, storedFigure), Explanation: a.Explanation, Choices: a.Choices,
		Notes: each(a.Notes, storedNote), Skills: a.Skills, Steps: each(a.Steps, storedStep), SQL: a.SQL,
		Result: optional(a.Result, storedResult), Chart: optional(a.Chart, storedChart),
		Model: a.Model, DurationMS: a.DurationMS, Metrics: optional(a.Metrics, storedRequest),
		Uses: each(a.Uses, storedUse), LeavesOut: a.LeavesOut, IncludesAll: a.IncludesAll,
		Bridge: storedJSON(a.Bridge), Proposals: each(a.Proposals, storedProposal),
		Waterfall: storedJSON(a.Waterfall), HasParts: a.HasParts, OffersReview: a.OffersReview,
	}
	if a.Problem != nil {
		stored.Problem = &history.Problem{Kind: string(a.Problem.Kind), Message: a.Problem.Message}
	}
	return stored
}

func storedRequest(r metrics.Request) history.Request {
	return history.Request{
		Metrics: r.Metrics, By: r.By, Filters: r.Filters, Period: r.Period, From: r.From, To: r.To,
		Compare: r.Compare, Share: r.Share, Order: r.Order, Limit: r.Limit,
	}
}

func storedUse(u metrics.Use) history.Use {
	return history.Use{Kind: u.Kind, Name: u.Name, Digest: u.Digest}
}

func storedProposal(p agent.Proposal) history.Proposal {
	// The change has been applied once already, to be tried out.
	text, _ := p.Change.Apply(nil)
	effect := func(e metrics.Effect) history.Effect {
		return history.Effect{Name: e.Name, Before: e.Before, After: e.After}
	}
	return history.Proposal{Definitions: string(text), Note: p.Note, Says: p.Says, Effects: each(p.Effects, effect)}
}

func storedWarning(w query.Warning) history.Warning {
	return history.Warning{Kind: w.Kind, Message: w.Message}
}

func storedFigure(f wording.Figure) history.Figure {
	position := func(c wording.Cell) history.Position { return history.Position{Row: c.Row, Column: c.Column} }
	return history.Figure{Text: f.Text, Source: string(f.Source), Cells: each(f.Cells, position)}
}

func storedNote(e knowledge.Entry) history.Note {
	return history.Note{ID: e.ID, Kind: string(e.Kind), Subject: e.Subject, Text: e.Text, Unconfirmed: e.Unconfirmed}
}

func storedStep(s agent.Step) history.Step {
	return history.Step{
		Index: s.Index, Kind: string(s.Kind), Label: s.Label, Reason: s.Reason, Status: string(s.Status),
		Input: s.Input, Recipient: s.Recipient, Output: s.Output, SQL: s.SQL, Error: s.Error,
		DurationMS: s.DurationMS, InputTokens: s.InputTokens, OutputTokens: s.OutputTokens, Engine: s.Engine,
	}
}

func storedResult(r Result) history.Result {
	column := func(c chart.Column) history.Column {
		return history.Column{
			Name: c.Name, Title: c.Title, Role: string(c.Role), Adds: c.Adds, Total: c.Total, Fraction: c.Fraction,
		}
	}
	return history.Result{
		ID: r.ID, Columns: each(r.Columns, column),
		Preview: history.Page{
			Rows: each(r.Preview.Rows, storedCells), Total: r.Preview.Total, Complete: r.Preview.Complete,
			Notice: r.Preview.Notice,
		},
		Kinds: storedKinds(r.Kinds),
	}
}

func storedKinds(kinds []chart.Kind) []string {
	return each(kinds, func(kind chart.Kind) string { return string(kind) })
}

func storedCells(cells []Cell) []history.Cell {
	return each(cells, func(c Cell) history.Cell { return history.Cell{Kind: c.Kind, Text: c.Text} })
}

func storedChart(c Chart) history.Chart {
	series := func(s Series) history.Series {
		return history.Series{
			Name: s.Name, Values: storedCells(s.Values), Column: s.Column, Rows: s.Rows, Summed: s.Summed,
			Fraction: s.Fraction,
		}
	}
	return history.Chart{
		Kind: string(c.Kind), Title: c.Title, Axis: c.Axis, Labels: c.Labels, Times: c.Times, Grain: string(c.Grain),
		Edges: storedCells(c.Edges), Series: each(c.Series, series), Note: c.Note,
		Picks: c.Picks,
	}
}

func storedCheck(c agent.DoubleCheck) history.DoubleCheck {
	way := func(w agent.Way) history.Way {
		return history.Way{Agreement: string(w.Agreement), Summary: w.Summary, Explanation: w.Explanation, SQL: w.SQL}
	}
	return history.DoubleCheck{
		Agreement: string(c.Agreement), Message: c.Message, Ways: each(c.Ways, way), Steps: each(c.Steps, storedStep),
		Usage: history.Usage{
			ModelCalls: c.Usage.ModelCalls, InputTokens: c.Usage.InputTokens, OutputTokens: c.Usage.OutputTokens,
			ToolCalls: c.Usage.ToolCalls, ValidToolCalls: c.Usage.ValidToolCalls,
		},
	}
}

func storedRecap(r service.Recap) history.Recap {
	hidden := func(c source.ColumnName) history.HiddenColumn {
		return history.HiddenColumn{Table: c.Table, Column: c.Column}
	}
	return history.Recap{
		Question: r.Question, Standalone: r.Standalone, SQL: r.SQL, Written: r.Written, Rows: r.Rows,
		Answer: r.Answer, Choices: r.Choices, Run: r.Run, Shown: each(r.Shown, storedRecalled),
		Policy: history.Policy{Share: string(r.Policy.Share), Hidden: each(r.Policy.Hidden, hidden)},
	}
}

func storedRecalled(r agent.Recalled) history.Recalled {
	return history.Recalled{
		Title: r.Title, SQL: r.SQL, Request: optional(r.Request, storedRequest), IncludesAll: r.IncludesAll,
		Columns: r.Columns, Total: r.Total, Method: r.Method, Remarks: r.Remarks, Scope: r.Scope,
		Rows:     each(r.Rows, func(row []source.Value) []history.Cell { return storedCells(cells(row)) }),
		Warnings: each(r.Warnings, storedWarning),
	}
}

// storedJSON and restoredJSON are for types whose JSON is promised to scripts, and so cannot change.
func storedJSON[T any](value *T) string {
	if value == nil {
		return ""
	}
	encoded, _ := json.Marshal(value) // They hold only strings and finite numbers.
	return string(encoded)
}

func restoredJSON[T any](stored string) (value *T) {
	if json.Unmarshal([]byte(stored), &value) != nil {
		return nil
	}
	return value
}
