package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/service"
	"sqlqueryagent/backend/internal/source"
)

func (p *program) queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   `query "SQL"`,
		Short: "Run one read-only statement, with no model",
		Args:  oneArgument("the statement"),
		RunE: func(command *cobra.Command, args []string) error {
			p.statement = args[0]
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				outcome, err := database.Query(command.Context(), p.statement)
				switch {
				case err != nil:
					return err
				case outcome.Error != "":
					return problem.New(problem.BadInput, "%s", outcome.Error)
				case p.options.json:
					return p.printJSON(outcome)
				}
				printRows(p.stdout, outcome)
				printWarnings(p.stdout, outcome.Warnings, outcome.Caveats)
				if !outcome.Checked {
					fmt.Fprintln(p.stderr, "This statement could not be fully checked for common mistakes.")
				}
				return nil
			})
		},
	}
	p.options.declareDatabase(command.Flags())
	p.options.declareQueryLimits(command.Flags())
	p.options.declareJSON(command.Flags())
	return command
}

func (p *program) queryFailure(err error) any {
	return query.Failure(p.statement, source.Failed, problem.From(err).Message)
}
