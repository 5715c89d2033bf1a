package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result/stats"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/query"
)

type printedQuery struct {
	*query.Outcome
	Statistics *stats.Summary `json:"statistics,omitempty"`
}

func (p *program) queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   `query "SQL"`,
		Short: "Run one read-only statement, with no model",
		Args:  oneArgument("the statement"),
		RunE: func(command *cobra.Command, args []string) error {
			p.statement = args[0]
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				outcome, err := database.Query(command.Context(), p.statement, p.options.statistics)
				if err != nil {
					return err
				}
				return p.printOutcome(command.Context(), outcome)
			})
		},
	}
	p.options.declareDatabase(command.Flags())
	p.options.declareQueryLimits(command.Flags())
	p.options.declareJSON(command.Flags())
	p.options.declareRecords(command.Flags())
	return command
}

// printOutcome prints a statement's rows. With --stats the Outcome must have its Result, which this closes.
func (p *program) printOutcome(ctx context.Context, outcome *query.Outcome) (err error) {
	if outcome.Error != "" {
		return problem.New(problem.BadInput, "%s", outcome.ErrorForUser)
	}
	printed := printedQuery{Outcome: outcome}
	if p.options.statistics {
		defer outcome.Result.Close()
		if printed.Statistics, err = stats.Of(ctx, outcome.Result); err != nil {
			return err
		}
	}
	if p.options.showSQL {
		fmt.Fprintf(p.aside(), "%s\n\n", plain(cmp.Or(outcome.Ran, outcome.SQL)))
	}
	if p.options.json {
		return p.printJSON(printed)
	}
	printRows(p.stdout, outcome)
	printWarnings(p.stdout, outcome.Warnings, slices.Concat(outcome.LeftOut, outcome.Caveats))
	printStatistics(p.stdout, printed.Statistics)
	for _, sentence := range outcome.Unchecked {
		fmt.Fprintln(p.stderr, sentence)
	}
	return nil
}

func (p *program) queryFailure(err error) any {
	return query.Failure(p.statement, source.Failed, problem.From(err).Message)
}
