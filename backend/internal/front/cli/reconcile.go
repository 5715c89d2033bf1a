package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

type reconcileObject struct {
	*reconcile.Bridge
	Summary     string   `json:"summary"`
	Explanation []string `json:"explanation"`
	Caveats     []string `json:"caveats"`
	// Columns and Rows are those of the line that --line names.
	Columns []string         `json:"columns,omitempty"`
	Rows    [][]source.Value `json:"rows,omitempty"`
	Error   string           `json:"error"`
}

func reconcileFailure(err error) any {
	return reconcileObject{Explanation: []string{}, Caveats: []string{}, Error: problem.From(err).Message}
}

type reconciling struct {
	*program
	keys, same                          []string
	amount, date, saved, line, workbook string
	tolerance, factor                   float64
	days                                int
	onlyProposes                        bool
}

func (p *program) reconcileCommand() *cobra.Command {
	r := &reconciling{program: p}
	command := &cobra.Command{
		Use:     "reconcile [LEFT RIGHT]",
		Short:   "Find out why two tables do not agree, with no model",
		Example: `  sql-agent reconcile --db ledger.xlsx --db bank.csv ledger bank --key "Invoice=Reference"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 0 && len(args) != 2 {
				return errors.New("name two tables, or none if there are only two")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				return r.run(command.Context(), database, args)
			})
		},
	}
	flags := command.Flags()
	p.options.declareDatabase(flags)
	p.options.declareQueryLimits(flags)
	p.options.declareJSON(flags)
	p.options.declareRecords(flags)
	p.options.declareIncludeAll(flags)
	flags.StringArrayVar(&r.keys, "key", nil,
		"the `columns` that pair the rows, as LEFT=RIGHT or one name; may be repeated")
	flags.StringVar(&r.amount, "amount", "",
		"the `columns` of amounts, as LEFT=RIGHT; either may be \"debit - credit\"")
	flags.StringVar(&r.date, "date", "", "the `columns` of dates, as LEFT=RIGHT")
	flags.Float64Var(&r.factor, "factor", 0, "the `number` to multiply the right amounts by, such as -1")
	flags.Float64Var(&r.tolerance, "tolerance", 0, "the `amount` by which two amounts may differ")
	flags.IntVar(&r.days, "days", reconcile.AnyDays, "the `days` by which two dates may differ; -1 has them proposed")
	flags.StringArrayVar(&r.same, "same", nil,
		"two `values` of a key that mean the same, as LEFT=RIGHT; may be repeated")
	flags.BoolVar(&r.onlyProposes, "propose", false, "print the pairing, and compare nothing")
	flags.StringVar(&r.saved, "pairing", "", "a `file` that --json wrote, whose pairing is used as it stands")
	flags.StringVar(&r.line, "line", "", "also print the rows of this `class`, such as only_left")
	flags.StringVar(&r.workbook, "xlsx", "", "save a workbook to this `file`, with a sheet for each line")
	return command
}

// sides reads LEFT=RIGHT, or one name for both.
func sides(text string) reconcile.Pair {
	left, right, _ := strings.Cut(text, "=")
	return reconcile.Pair{Left: strings.TrimSpace(left), Right: strings.TrimSpace(cmp.Or(right, left))}
}

func (r *reconciling) pairing(ctx context.Context, runner *query.Runner, tables []string) (reconcile.Pairing, error) {
	if r.saved != "" {
		var saved reconcile.Bridge
		content, err := os.ReadFile(r.saved)
		if err = cmp.Or(err, json.Unmarshal(content, &saved)); err != nil {
			err = problem.New(problem.BadSetting, "The file given with --pairing cannot be used (%v). "+
				"Write one with --propose --json.", err)
		}
		return saved.Pairing, err
	}
	if all := runner.Schema.Readable(); len(tables) == 0 && len(all) == 2 {
		tables = []string{all[0].Name, all[1].Name}
	} else if len(tables) == 0 {
		return reconcile.Pairing{}, problem.New(problem.BadSetting, "Name the two tables to reconcile.")
	}
	amount, date := sides(r.amount), sides(r.date)
	left := reconcile.Spelled{Table: tables[0], Amount: amount.Left, Date: date.Left}
	right := reconcile.Spelled{Table: tables[1], Amount: amount.Right, Date: date.Right}
	for i, key := range r.keys {
		comma := strings.Repeat(",", min(i, 1))
		left.Key, right.Key = left.Key+comma+sides(key).Left, right.Key+comma+sides(key).Right
	}
	draft, err := reconcile.Draft(runner.Schema, left, right)
	if err != nil {
		return draft, problem.New(problem.BadInput, "%v", err)
	}
	draft.Factor, draft.Tolerance, draft.Days = r.factor, r.tolerance, r.days
	for _, same := range r.same {
		draft.Same = append(draft.Same, sides(same))
	}
	return runner.ProposePairing(ctx, draft)
}

func (r *reconciling) run(ctx context.Context, database *service.Database, tables []string) error {
	runner, err := database.Runner(ctx, false, r.options.overrides.IncludeAll)
	if err != nil {
		return err
	}
	pairing, err := r.pairing(ctx, runner, tables)
	if err != nil {
		return err
	}
	object := reconcileObject{Explanation: pairing.Says(), Caveats: []string{}}
	object.Bridge = &reconcile.Bridge{Pairing: pairing, Lines: []reconcile.Line{}, Likely: []reconcile.Likely{}}
	if !r.options.json {
		for _, sentence := range object.Explanation {
			fmt.Fprintln(r.stdout, oneLine(sentence))
		}
	}
	if !r.onlyProposes {
		outcome, err := runner.Reconcile(ctx, pairing)
		if err != nil {
			return err
		}
		defer outcome.Result.Close()
		object.Bridge, object.Summary = outcome.Bridge, outcome.Sentence
		object.Caveats = append(slices.Clone(outcome.Caveats), outcome.LeftOut...)
		if err := r.detail(ctx, database, runner, &object); err != nil {
			return err
		}
		r.print(object, outcome)
	}
	if r.options.json {
		return r.printJSON(object)
	}
	return nil
}

// detail serves --line and --xlsx, which need the tables' other columns too.
func (r *reconciling) detail(
	ctx context.Context, d *service.Database, runner *query.Runner, object *reconcileObject,
) error {
	if r.line == "" && r.workbook == "" {
		return nil
	} else if r.line != "" && !slices.Contains(reconcile.Classes(), reconcile.Class(r.line)) {
		return problem.New(problem.BadSetting, "--line must be one of %v.", reconcile.Classes())
	}
	paired, err := runner.Pair(ctx, object.Pairing, true)
	if err == nil && r.line != "" {
		begin := func(columns []string) error { object.Columns = columns; return nil }
		err = paired.Rows(reconcile.Class(r.line)).Each(ctx, begin, func(row []source.Value) error {
			if object.Rows = append(object.Rows, row); len(object.Rows) == runner.MaxRows {
				return source.ErrEnough
			}
			return nil
		})
	}
	if err != nil || r.workbook == "" {
		return err
	}
	return export.ToFile(r.workbook, d.Files(), func(out io.Writer) error {
		_, err := export.Workbook(ctx, out, service.SheetsOf(paired))
		return err
	})
}

func (r *reconciling) print(object reconcileObject, bridge *query.Outcome) {
	if r.options.json {
		return
	}
	fmt.Fprintf(r.stdout, "\n%s\n\n", oneLine(object.Summary))
	printRows(r.stdout, bridge)
	for _, caveat := range object.Caveats {
		fmt.Fprintln(r.stdout, "Note:", oneLine(caveat))
	}
	for _, likely := range object.Likely {
		fmt.Fprintln(r.stdout, oneLine(fmt.Sprintf("Perhaps the same: %q and %q. %s To confirm it, give --same.",
			likely.Left, likely.Right, likely.Why)))
	}
	if object.Columns != nil {
		fmt.Fprintln(r.stdout)
		printRows(r.stdout, &query.Outcome{
			Columns: object.Columns, Rows: object.Rows, RowCount: len(object.Rows), Truncated: object.isCut(r.line),
		})
	}
}

func (o reconcileObject) isCut(class string) bool {
	return slices.ContainsFunc(o.Lines, func(line reconcile.Line) bool {
		return string(line.Class) == class && line.LeftRows+line.RightRows > len(o.Rows)
	})
}
