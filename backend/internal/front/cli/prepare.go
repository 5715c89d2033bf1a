package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/fastcopy"
)

const prepareHelp = `Makes a fast copy of a SQLite file or of spreadsheets, in the app's cache.

Queries that read many rows then run on the copy, with the same results, until
the data changes. The window and 'sql-agent chat' make the copy of a large
database by themselves.`

type prepared struct {
	Copies []fastcopy.Entry `json:"copies"`
	Error  string           `json:"error"`
}

func prepareFailure(err error) any { return prepared{[]fastcopy.Entry{}, problem.From(err).Message} }

func (p *program) prepareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "prepare",
		Short: "Make a fast copy of a large file",
		Long:  prepareHelp,
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				reported := time.Now()
				copies, err := database.Prepare(command.Context(), func(share float64) {
					if time.Since(reported) > 3*time.Second {
						reported = time.Now()
						fmt.Fprintf(p.stderr, "Copying: %.0f%%\n", 100*share)
					}
				})
				if err != nil {
					return err
				}
				if p.options.json {
					return p.printJSON(prepared{Copies: copies})
				}
				for _, made := range copies {
					fmt.Fprintf(p.stdout, "The fast copy of %s is ready, and takes %.1f MB.\n",
						oneLine(service.TitleOf(made.Of[0])), float64(made.Bytes)/1e6)
				}
				return nil
			})
		},
	}
	p.options.declareDatabase(command.Flags())
	p.options.declareJSON(command.Flags())
	return command
}
