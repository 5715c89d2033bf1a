// Package cli is the command line: flags in, text or JSON out, over the service.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/source/sheet"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// program is one invocation.
type program struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	options        options
	config         *config.Config
	// life is a context that outlasts Ctrl-C, which ends only a command's own context.
	life context.Context
	// statement is the SQL that the query command was given.
	statement string
	// understood is set once the arguments have been accepted, and printed once the JSON has been written.
	understood, printed bool
}

// Run carries out a command line and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	p := &program{stdin: stdin, stdout: stdout, stderr: stderr, life: ctx}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	root := &cobra.Command{
		Use:               "sql-agent",
		Short:             "Ask questions about a database in plain words. Your data is only ever read.",
		Version:           applog.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRun:  func(*cobra.Command, []string) { p.understood = true },
	}
	failureObjects := map[*cobra.Command]func(error) any{
		p.askCommand():       askFailure,
		p.chatCommand():      askFailure,
		p.planCommand():      planFailure,
		p.uiCommand():        plainFailure,
		p.queryCommand():     p.queryFailure,
		p.metricCommand():    p.queryFailure,
		p.prepareCommand():   prepareFailure,
		p.reviewCommand():    reviewFailure,
		p.reconcileCommand(): reconcileFailure,
		p.reportCommand():    reportFailure,
		p.schemaCommand():    schemaFailure,
		p.privacyCommand():   privacyFailure,
		p.benchCommand():     plainFailure,
		p.sampleCommand():    nil,
	}
	for command := range failureObjects {
		root.AddCommand(command)
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	status := exitFailed
	switch {
	case !p.understood:
		status, err = exitUsage, problem.New(problem.BadInput, "%v. See '%s --help'.", err, command.CommandPath())
	case problem.Is(err, problem.BadSetting), problem.Is(err, problem.BrokenDefinition):
		status = exitUsage
	case ctx.Err() != nil:
		err = problem.New(problem.Stopped, "Stopped.")
	}
	// Flag parsing stops at the first mistake, which may come before --json.
	wantsJSON := p.options.json || !p.understood && slices.Contains(args, "--json")
	if object := failureObjects[command]; wantsJSON && object != nil {
		if !p.printed {
			_ = p.printJSON(object(err))
		}
		return status
	}
	fmt.Fprintln(stderr, plain(explain(err)))
	return status
}

func plainFailure(err error) any { return map[string]string{"error": problem.From(err).Message} }

// explain adds to a failure's message the remedy that is particular to the terminal.
func explain(err error) string {
	cause := problem.From(err)
	switch cause.Kind {
	case problem.NoModel, problem.WrongKey:
		return cause.Message +
			"\nKeys and servers are set in the environment or in a .env file: see 'sql-agent ask --help'."
	case problem.ToolsRefused:
		return cause.Message + "\nUse --mode auto or --mode direct with this model."
	}
	return cause.Message
}

func (p *program) printJSON(object any) error {
	p.printed = true
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

// withService gives use the service, and the path of the database that flags and variables name.
func (p *program) withService(command *cobra.Command, use func(svc *service.Service, path string) error) error {
	cfg, err := p.configure(command)
	if err != nil {
		return err
	}
	path, err := cfg.Database()
	if err != nil {
		return err
	}
	svc := p.newService(cfg)
	defer p.closeService(svc)
	return use(svc, path)
}

// newService returns a service that reports each tenth of a model's download.
func (p *program) newService(cfg *config.Config) *service.Service {
	svc, reported := service.New(cfg), int64(-1)
	if notice := svc.Notice(); notice != "" {
		fmt.Fprintln(p.stderr, notice)
	}
	svc.Builtin.Report = func(progress localmodel.Progress) {
		if tenths := 10 * progress.Done / max(progress.Total, 1); tenths != reported {
			reported = tenths
			fmt.Fprintf(p.stderr, "Downloading %s (%.1f GB, once): %d%%\n", progress.Model,
				float64(progress.Total)/1e9, 10*tenths)
		}
	}
	return svc
}

func (p *program) closeService(svc *service.Service) {
	if err := svc.Close(); err != nil {
		fmt.Fprintln(p.stderr, err)
	}
}

// withDatabase opens the database that flags and variables name, and closes it when use returns.
func (p *program) withDatabase(command *cobra.Command, use func(*service.Service, *service.Database) error) error {
	return p.withService(command, func(svc *service.Service, path string) error {
		database, err := p.open(command.Context(), svc, path)
		if problem.Is(err, problem.BadFile) && len(p.options.databases) == 0 {
			return problem.New(problem.BadFile,
				"%s Name a database with --db, or write a sample with 'sql-agent init-sample'.", err)
		}
		if err != nil {
			return err
		}
		return errors.Join(use(svc, database), database.Close())
	})
}

// open opens a database. It shows the progress of a spreadsheet that is slow to read, and then prints the
// database's remarks.
func (p *program) open(ctx context.Context, svc *service.Service, location string) (*service.Database, error) {
	reported := time.Now()
	progress := func(name string, share float64) {
		if time.Since(reported) > 3*time.Second {
			reported = time.Now()
			fmt.Fprintf(p.stderr, "Reading %s: %.0f%%\n", oneLine(name), 100*share)
		}
	}
	database, err := svc.Open(ctx, service.Opening{
		Location: location, Added: p.config.Extras().Added, NotesBeside: true, Progress: progress,
		Definitions: p.config.Extras().Definitions,
	})
	if err == nil {
		for _, remark := range database.Remarks() {
			fmt.Fprintln(p.stderr, "Note:", oneLine(remark))
		}
	}
	if problem.Is(err, problem.Ambiguous) {
		remedy := "--decimal point or --decimal comma"
		if strings.Contains(err.Error(), sheet.DayOrMonth) {
			remedy = "--date-order dmy or --date-order mdy"
		}
		err = problem.New(problem.Ambiguous, "%s Say which with %s.", err, remedy)
	}
	return database, err
}

func (p *program) configure(command *cobra.Command) (*config.Config, error) {
	overrides, err := p.options.checked(command.Flags())
	if err == nil {
		p.config, err = config.Load(overrides)
	}
	return p.config, err
}
