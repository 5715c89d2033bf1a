package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/sql/metrics"
)

func (p *program) metricCommand() *cobra.Command {
	var request metrics.Request
	command := &cobra.Command{
		Use:     "metric NAME...",
		Short:   "Work out metrics from the definitions, with no model",
		Example: `  sql-agent metric revenue "orders placed" --by accounts.country --by month --from 2026-01-01`,
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New("name at least one metric")
			case command.Flags().Changed("limit") && request.Limit < 1:
				return errors.New("--limit must be 1 or more")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			request.Metrics = args
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				outcome, err := database.Metric(command.Context(), request, p.options.statistics)
				if err != nil {
					return err
				}
				p.statement = outcome.SQL
				return p.printOutcome(command.Context(), outcome)
			})
		},
	}
	flags := command.Flags()
	p.options.declareDatabase(flags)
	p.options.declareQueryLimits(flags)
	p.options.declareJSON(flags)
	p.options.declareRecords(flags)
	p.options.declareIncludeAll(flags)
	flags.BoolVar(&p.options.showSQL, "show-sql", false, "print the query that was run")
	flags.StringArrayVar(&request.By, "by", nil,
		"a `group`: table.column, or day, week, month, quarter or year; may be repeated")
	flags.StringArrayVar(&request.Filters, "filter", nil, "a `test` such as \"accounts.country = US\"; may be repeated")
	flags.StringVar(&request.From, "from", "", "the first `day`, as YYYY-MM-DD")
	flags.StringVar(&request.To, "to", "", "the last `day`, which is included")
	flags.StringVar(&request.Period, "period", "", "a `period` in place of --from and --to: "+calendar.Forms)
	flags.StringVar(&request.Compare, "compare", "", "`what` to compare with: previous or year")
	flags.BoolVar(&request.Share, "shares", false, "add each group's share of the total")
	flags.StringVar(&request.Order, "order", "", "the `column` to sort by, and then asc or desc")
	flags.IntVar(&request.Limit, "limit", 0, "keep only this many `rows`, by default the highest")
	return command
}
