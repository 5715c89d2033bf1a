package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
)

type reportObject struct {
	workspace.Made
	Error string `json:"error"`
}

func reportFailure(err error) any {
	return reportObject{workspace.Made{Alerts: []string{}, Failures: []string{}}, problem.From(err).Message}
}

func (p *program) reportCommand() *cobra.Command {
	var wanted workspace.Wanted
	var scheduled, home string
	command := &cobra.Command{
		Use:     "report",
		Short:   "Write a board as a PDF, a web page, a deck or a workbook, with no model",
		Example: `  sql-agent report --db shop.db --board "Monthly review" --period "last month" --out review.pdf`,
		Args: func(command *cobra.Command, args []string) error {
			if wanted.Path == "" && scheduled == "" {
				return errors.New("name the file to write with --out")
			}
			return cobra.NoArgs(command, args)
		},
		RunE: func(command *cobra.Command, _ []string) error {
			// Not every system's scheduler can set a variable.
			if home != "" {
				if err := os.Setenv("SQL_AGENT_HOME", home); err != nil {
					return err
				}
			}
			return p.withService(command, func(svc *service.Service, path string) error {
				open := workspace.New(p.config, svc, workspace.Screen{Send: func(workspace.RunEvent) {}})
				defer open.Close()
				if wanted.Location = path; scheduled != "" {
					return p.runScheduled(command.Context(), open, scheduled)
				}
				return p.writeReport(command.Context(), open, wanted)
			})
		},
	}
	flags := command.Flags()
	p.options.declareDatabase(flags)
	p.options.declareQueryLimits(flags)
	p.options.declareJSON(flags)
	flags.StringVar(&wanted.Board, "board", "", "the board's `name`, if there are several")
	flags.StringVar(&wanted.Period, "period", "", "a `period` in place of the board's own, such as \"last month\"")
	flags.StringVar(&wanted.Path, "out", "", "the `file` to write, which ends in .pdf, .html, .pptx or .xlsx")
	flags.StringVar(&scheduled, "scheduled", "", "do what the schedule of the board with this `id` says")
	flags.StringVar(&home, "home", "", "the app's own `folder`, in place of SQL_AGENT_HOME")
	return command
}

func (p *program) writeReport(ctx context.Context, open *workspace.Workspace, wanted workspace.Wanted) error {
	made, err := open.Report(ctx, wanted)
	if err != nil {
		return err
	}
	object := reportObject{Made: made}
	if len(made.Failures) > 0 {
		err = problem.New(problem.BadInput, "The report is incomplete. %s", strings.Join(made.Failures, " "))
		object.Error = err.Error()
	}
	if p.options.json {
		return errors.Join(p.printJSON(object), err)
	}
	fmt.Fprintln(p.stdout, oneLine("Wrote "+made.File+". "+made.Notice))
	for _, alert := range made.Alerts {
		fmt.Fprintln(p.stdout, "Alert:", oneLine(alert))
	}
	return err
}

func (p *program) runScheduled(ctx context.Context, open *workspace.Workspace, board string) error {
	run, err := open.RunScheduled(ctx, board)
	switch {
	case err != nil:
		return err
	case p.options.json:
		err = p.printJSON(run)
	case run.Outcome != workspace.RunFailed:
		fmt.Fprintln(p.stdout, oneLine(run.Message))
	}
	if run.Outcome == workspace.RunFailed {
		return problem.New(problem.BadInput, "%s", run.Message)
	}
	return err
}
