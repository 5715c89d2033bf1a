package workspace

import (
	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/app/board"
	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// The functions in this file undo those in stored.go.

func restoredTurn(t history.Turn) Turn {
	turn := Turn{
		Run: t.Run, Parent: t.Parent, Question: t.Question, SQL: t.SQL, IsGoal: t.IsGoal, AskedAt: t.AskedAt,
		Answer: optional(t.Answer, restoredAnswer), Verdict: Verdict(t.Verdict),
		Check: optional(t.Check, restoredCheck), LaterSteps: each(t.LaterSteps, restoredStep),
		Recap: optional(t.Recap, restoredRecap), Pin: optional(t.Pin, restoredPin), Corrects: t.Corrects,
		Metrics: optional(t.Metrics, restoredRequest), IncludeAll: t.IncludeAll,
		Pairing: restoredJSON[reconcile.Pairing](t.Pairing),
	}
	if turn.Answer != nil {
		turn.Answer.Standalone = t.Intent.Standalone
	}
	return turn
}

func restoredPin(p history.Pin) Pin {
	return Pin{
		Title: p.Title, Sentence: p.Sentence, Digest: p.Digest, Doubts: each(p.Doubts, restoredWarning),
		Kind: chart.Kind(p.Kind), RanAt: p.RanAt, Period: p.Period, Changes: p.Changes,
		ComparedWith: p.ComparedWith, Failure: p.Failure, Unfollowed: p.Unfollowed, Movements: p.Movements,
		Raised: p.Raised, TileChoices: TileChoices{p.OwnDates, optional(p.Alert, restoredAlert)},
	}
}

func restoredAnswer(a history.Answer) Answer {
	answer := Answer{
		Status: agent.Status(a.Status), Text: a.Text, Warnings: each(a.Warnings, restoredWarning), Caveats: a.Caveats,
		Figures: each(a.Figures, restoredFigure), Explanation: a.Explanation, Choices: a.Choices,
		Notes: each(a.Notes, restoredNote), Skills: a.Skills, Steps: each(a.Steps, restoredStep), SQL: a.SQL,
		Result: optional(a.Result, restoredResult), Chart: optional(a.Chart, restoredChart),
		Model: a.Model, DurationMS: a.DurationMS, Metrics: optional(a.Metrics, restoredRequest),
		Uses: each(a.Uses, restoredUse), LeavesOut: a.LeavesOut, IncludesAll: a.IncludesAll,
		Bridge: restoredJSON[reconcile.Bridge](a.Bridge), Proposals: each(a.Proposals, restoredProposal),
		Waterfall: restoredJSON[change.Change](a.Waterfall), HasParts: a.HasParts, OffersReview: a.OffersReview,
	}
	if a.Problem != nil {
		answer.Problem = &problem.Problem{Kind: problem.Kind(a.Problem.Kind), Message: a.Problem.Message}
	}
	return answer
}

func restoredRequest(r history.Request) metrics.Request {
	return metrics.Request{
		Metrics: r.Metrics, By: r.By, Filters: r.Filters, Period: r.Period, From: r.From, To: r.To,
		Compare: r.Compare, Share: r.Share, Order: r.Order, Limit: r.Limit,
	}
}

func restoredUse(u history.Use) metrics.Use {
	return metrics.Use{Kind: u.Kind, Name: u.Name, Digest: u.Digest}
}

func restoredProposal(p history.Proposal) agent.Proposal {
	// A text that cannot be read gives a change that does nothing.
	file, _ := definitions.Parse([]byte(p.Definitions))
	effect := func(e history.Effect) metrics.Effect {
		return metrics.Effect{Name: e.Name, Before: e.Before, After: e.After}
	}
	return agent.Proposal{Note: p.Note, Proposal: metrics.Proposal{
		Change: definitions.Change{Set: file, Adds: true}, Says: p.Says, Effects: each(p.Effects, effect),
	}}
}

func restoredWarning(w history.Warning) query.Warning {
	return query.Warning{Kind: w.Kind, Message: w.Message}
}

func restoredFigure(f history.Figure) wording.Figure {
	cell := func(p history.Position) wording.Cell { return wording.Cell{Row: p.Row, Column: p.Column} }
	return wording.Figure{Text: f.Text, Source: wording.Source(f.Source), Cells: each(f.Cells, cell)}
}

func restoredNote(n history.Note) knowledge.Entry {
	return knowledge.Entry{
		ID: n.ID, Kind: knowledge.Kind(n.Kind), Subject: n.Subject, Text: n.Text, Unconfirmed: n.Unconfirmed,
	}
}

func restoredStep(s history.Step) agent.Step {
	return agent.Step{
		Index: s.Index, Kind: agent.StepKind(s.Kind), Label: s.Label, Reason: s.Reason,
		Status: agent.StepStatus(s.Status), Input: s.Input, Recipient: s.Recipient, Output: s.Output, SQL: s.SQL,
		Error: s.Error, DurationMS: s.DurationMS, InputTokens: s.InputTokens, OutputTokens: s.OutputTokens,
		Engine: s.Engine,
	}
}

func restoredResult(r history.Result) Result {
	column := func(c history.Column) chart.Column {
		return chart.Column{
			Name: c.Name, Title: c.Title, Role: chart.Role(c.Role), Adds: c.Adds, Total: c.Total, Fraction: c.Fraction,
		}
	}
	return Result{
		ID: r.ID, Columns: each(r.Columns, column),
		Preview: Page{
			Rows: each(r.Preview.Rows, restoredCells), Total: r.Preview.Total, Complete: r.Preview.Complete,
			Notice: r.Preview.Notice,
		},
		Kinds: each(r.Kinds, func(kind string) chart.Kind { return chart.Kind(kind) }),
	}
}

func restoredCells(cells []history.Cell) []Cell {
	return each(cells, func(c history.Cell) Cell { return Cell{Kind: c.Kind, Text: c.Text} })
}

func restoredChart(c history.Chart) Chart {
	series := func(s history.Series) Series {
		return Series{
			Name: s.Name, Values: restoredCells(s.Values), Column: s.Column, Rows: s.Rows, Summed: s.Summed,
			Fraction: s.Fraction,
		}
	}
	return Chart{
		Kind: chart.Kind(c.Kind), Title: c.Title, Axis: c.Axis, Labels: c.Labels, Times: c.Times,
		Grain: chart.Grain(c.Grain), Edges: restoredCells(c.Edges), Series: each(c.Series, series), Note: c.Note,
		Picks: c.Picks,
	}
}

func restoredCheck(c history.DoubleCheck) agent.DoubleCheck {
	way := func(w history.Way) agent.Way {
		return agent.Way{
			Agreement: agent.Agreement(w.Agreement), Summary: w.Summary, Explanation: w.Explanation, SQL: w.SQL,
		}
	}
	return agent.DoubleCheck{
		Agreement: agent.Agreement(c.Agreement), Message: c.Message, Ways: each(c.Ways, way),
		Steps: each(c.Steps, restoredStep),
		Usage: agent.Usage{
			ModelCalls: c.Usage.ModelCalls, InputTokens: c.Usage.InputTokens, OutputTokens: c.Usage.OutputTokens,
			ToolCalls: c.Usage.ToolCalls, ValidToolCalls: c.Usage.ValidToolCalls,
		},
	}
}

func restoredRecap(r history.Recap) service.Recap {
	hidden := func(c history.HiddenColumn) source.ColumnName {
		return source.ColumnName{Table: c.Table, Column: c.Column}
	}
	return service.Recap{
		Turn: agent.Turn{
			Question: r.Question, Standalone: r.Standalone, SQL: r.SQL, Written: r.Written, Rows: r.Rows,
			Answer: r.Answer, Choices: r.Choices, Shown: each(r.Shown, restoredRecalled),
		},
		Run:    r.Run,
		Policy: privacy.Policy{Share: privacy.Level(r.Policy.Share), Hidden: each(r.Policy.Hidden, hidden)},
	}
}

func restoredAlert(a history.Alert) board.Alert { return board.Alert(a) }

func restoredRecalled(r history.Recalled) agent.Recalled {
	value := func(c history.Cell) source.Value { return source.Value{Kind: source.KindNamed(c.Kind), Text: c.Text} }
	return agent.Recalled{
		Title: r.Title, SQL: r.SQL, Request: optional(r.Request, restoredRequest), IncludesAll: r.IncludesAll,
		Columns: r.Columns, Total: r.Total, Method: r.Method, Remarks: r.Remarks, Scope: r.Scope,
		Rows:     each(r.Rows, func(row []history.Cell) []source.Value { return each(row, value) }),
		Warnings: each(r.Warnings, restoredWarning),
	}
}
