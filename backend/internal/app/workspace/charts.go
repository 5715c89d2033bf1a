package workspace

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/app/history"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

func (d *database) chartData(rows *result.Result) (data chart.Data, err error) {
	defer applog.Recover(&err)
	page, err := rows.Page(0, chart.MaxRows)
	tree := d.parse(rows.SQL)
	known := lineage.Of(tree, len(rows.Columns))
	data = chart.Data{
		Columns: lineage.Display(known, rows.Columns, page.Rows), Page: page, Partial: lineage.LeavesGroupsOut(tree),
		Unsorted: tree != nil && len(tree.Root.OrderBy) == 0 && len(tree.Selects) == 1, Today: time.Now(),
		Stacks:    func(a, b int) bool { return lineage.Stacks(known[a], known[b]) },
		Groupings: lineage.Groupings(tree, known),
	}
	data.Numbers = func(column int) (all []float64) {
		if !page.Complete {
			return nil
		}
		collect := func(row []source.Value) error {
			if f, isNumber := row[column].Float(); isNumber {
				all = append(all, f)
			}
			return nil
		}
		if source.Feed(rows.Feed).Each(context.Background(), func([]string) error { return nil }, collect) != nil {
			return nil
		}
		return all
	}
	return data, err
}

func resultView(id string, data chart.Data) *Result {
	data.Page.Rows = data.Page.Rows[:min(len(data.Page.Rows), previewRows)]
	return &Result{ID: id, Columns: data.Columns, Preview: pageView(data.Page), Kinds: []chart.Kind{}}
}

// present returns a result and its chart, which is as was wished if that suits. Both are nil if the rows are gone,
// or were never read.
func (d *database) present(outcome *query.Outcome, wish chart.Wish) (*Result, *Chart) {
	data, err := d.chartData(outcome.Result)
	if err != nil || outcome.DryRun {
		return nil, nil
	}
	kind := wish.Kind
	if data.Picks = wish.Picks; len(data.Kinds()) == 0 {
		data.Picks = nil
	}
	if kind == "" && reconcile.MakesNoChart(outcome.Result.SQL) {
		kind = chart.None
	}
	view, drawn := resultView(outcome.Result.ID, data), data.Draw(kind)
	if view.Kinds = data.Kinds(); drawn == nil && kind != chart.None {
		drawn = data.Choose()
	}
	return view, chartView(drawn)
}

// Drawing is a chart, with the kinds that suit the columns which it draws.
type Drawing struct {
	Chart *Chart       `json:"chart" tstype:"Chart | null,required"`
	Kinds []chart.Kind `json:"kinds" tstype:"ChartKind[]"`
}

// Draw gives a result another chart, and remembers that. With no kind in the wish, it chooses one.
func (w *Workspace) Draw(ref Ref, wish chart.Wish) (Drawing, error) {
	d, rows, err := w.result(ref)
	if err != nil {
		return Drawing{}, err
	}
	data, err := d.chartData(rows)
	if err != nil {
		return Drawing{}, err
	}
	data.Picks = wish.Picks
	drawn := Drawing{chartView(data.Draw(wish.Kind)), data.Kinds()}
	if wish.Kind == "" {
		drawn.Chart = chartView(data.Choose())
	}
	if drawn.Chart == nil && wish.Kind != chart.None {
		return Drawing{}, problem.New(problem.BadInput, "%s", unsuited(wish.Kind))
	}
	if owner, err := w.history.Owner(ref.Result); err == nil {
		w.amend(owner, func(turn *history.Turn) {
			if turn.Answer != nil && turn.Answer.Result != nil {
				turn.Answer.Chart = optional(drawn.Chart, storedChart)
				turn.Answer.Result.Kinds = storedKinds(drawn.Kinds)
			}
			if turn.Pin != nil {
				turn.Pin.Kind, turn.Pin.Picks = string(wish.Kind), wish.Picks
			}
		})
	}
	return drawn, nil
}

// suits reports whether a result can be shown as was asked. Asking for no chart, or not asking, always suits.
func suits(wanted chart.Kind, rows *Result) bool {
	return wanted == "" || wanted == chart.None || slices.Contains(rows.Kinds, wanted)
}

func unsuited(kind chart.Kind) string {
	if kind == "" {
		return "Those columns make no chart. Figures such as averages cannot be added up across a group that is " +
			"left out."
	}
	needs, known := map[chart.Kind]string{
		chart.Figure:    "a single row",
		chart.Stacked:   "several groups of amounts that add up",
		chart.Line:      "figures over time",
		chart.Area:      "figures over time, and amounts that add up",
		chart.Pie:       "one set of positive amounts that add up to a whole",
		chart.Scatter:   "two figures in each row",
		chart.Histogram: "many different figures",
	}[kind]
	if !known {
		needs = "a figure for each of a few names or periods"
	}
	return fmt.Sprintf("That kind of chart needs %s, so it does not suit this result.", needs)
}
