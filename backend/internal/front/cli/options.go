package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
)

const maxTimeoutSeconds = 24 * 60 * 60

// options are the flags of all commands. Each command declares the groups that it takes.
type options struct {
	overrides      config.Overrides
	databases      []string
	maxRetries     int
	timeoutSeconds float64
	json           bool
	showSQL        bool
	showTable      bool
	showSteps      bool
	showSent       bool
	statistics     bool
	doubleCheck    bool
}

func (o *options) declareDatabase(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.databases, "db", nil,
		"the database: a `file`, a folder of spreadsheets, a URL or a name in DB_URLS (default ./data/sample.db); "+
			"repeat it to join several")
	reading := &o.overrides.Reading
	flags.StringVar((*string)(&reading.DateOrder), "date-order", "",
		"the `order` of a spreadsheet's dates where they do not show it: dmy or mdy")
	flags.StringVar((*string)(&reading.Decimal), "decimal", "",
		"the decimal `mark` of a spreadsheet's numbers where they do not show it: point or comma")
	flags.StringVar(&reading.Encoding, "encoding", "", "the `name` of a CSV file's encoding, such as windows-1250")
	flags.StringVar(&reading.Separator, "separator", "", "the `character` between a CSV file's values, or tab")
	flags.StringVar(&o.overrides.ReadingFile, "reading", "",
		"a `file` of corrections, as the window's preview saves it")
	o.declareDefinitions(flags)
}

func (o *options) declareDefinitions(flags *pflag.FlagSet) {
	flags.StringVar(&o.overrides.Definitions, "definitions", "",
		"the YAML `file` of metrics and standing filters (default <name>.definitions.yaml beside the database)")
}

func (o *options) declareIncludeAll(flags *pflag.FlagSet) {
	flags.BoolVar(&o.overrides.IncludeAll, "include-all", false, "set the standing filters aside this time")
}

func (o *options) declareJSON(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "print one JSON object, also on failure")
}

func (o *options) declareQueryLimits(flags *pflag.FlagSet) {
	flags.IntVar(&o.overrides.MaxRows, "max-rows", 0, "the most `rows` to give from one query (default 100)")
	flags.Float64Var(&o.timeoutSeconds, "timeout", 0, "the time limit for one query, in `seconds` (default 30)")
}

func (o *options) declareModel(flags *pflag.FlagSet) {
	flags.StringVar(&o.overrides.Provider, "provider", "",
		"the provider's `name`: openrouter, openai, gemini, anthropic, local or builtin")
	flags.StringVar(&o.overrides.Model, "model", "", "the model's `name` at that provider")
	flags.StringVar(&o.overrides.BaseURL, "base-url", "", "the `URL` of the provider's API")
	flags.StringVar(&o.overrides.Mode, "mode", "",
		"the `way` to ask: agent (with tools), direct (SQL as text) or auto (default auto)")
	flags.IntVar(&o.maxRetries, "max-retries", 5, "how many failed `queries` go back to the model")
}

// declareAsking declares the flags of every command that asks a model about a database.
func (o *options) declareAsking(flags *pflag.FlagSet) {
	o.declareDatabase(flags)
	o.declareModel(flags)
	o.declareQueryLimits(flags)
	o.declareJSON(flags)
	o.declareRecords(flags)
	flags.BoolVar(&o.showSQL, "show-sql", false, "print each query as it runs")
	flags.BoolVar(&o.showTable, "show-table", false, "print each result")
	flags.BoolVar(&o.showSteps, "show-steps", false, "print how the answer was worked out, step by step")
	flags.BoolVar(&o.showSent, "show-sent", false, "print the exact text that was sent to a model, and to whom")
	flags.StringVar(&o.overrides.MemoryFile, "memory-file", "",
		"the Markdown `file` for notes (default <name>.memory.md beside the database)")
	flags.BoolVar(&o.overrides.NoMemory, "no-memory", false, "load and write no notes")
	flags.BoolVar(&o.overrides.DryRun, "dry-run", false, "show the checked query, and do not run it")
	o.declareIncludeAll(flags)
	o.declarePrivacy(flags)
}

func (o *options) declarePrivacy(flags *pflag.FlagSet) {
	flags.StringVar(&o.overrides.Share, "share", "",
		"`what` the model may see: schema, samples or results (default: the database's own setting, else results)")
	flags.StringSliceVar(&o.overrides.Hide, "hide", nil, "hide this `table.column` from the model; may be repeated")
}

func (o *options) declareRecords(flags *pflag.FlagSet) {
	flags.StringVar(&o.overrides.AuditLog, "audit-log", "", "add a line of JSON to this `file` for each query")
	flags.BoolVar(&o.statistics, "stats", false, "sum up each column of the whole result")
}

func (o *options) declareDoubleCheck(flags *pflag.FlagSet) {
	flags.BoolVar(&o.doubleCheck, "double-check", false, "work the answer out again in other ways, and compare")
}

func (o *options) declarePlanner(flags *pflag.FlagSet) {
	flags.IntVar(&o.overrides.MaxSteps, "max-steps", 0, "the most `questions` for one goal (default 25)")
	flags.StringVar(&o.overrides.PlannerProvider, "planner-provider", "",
		"the `name` of the planner's provider (default: the agent's)")
	flags.StringVar(&o.overrides.PlannerModel, "planner-model", "", "the `name` of the planner's model")
	flags.StringVar(&o.overrides.PlannerBaseURL, "planner-base-url", "", "the `URL` of the planner's provider")
}

// checked returns the flags that were given. It refuses a flag that was given as zero, because a zero in
// Overrides means that the flag was not given.
func (o *options) checked(flags *pflag.FlagSet) (config.Overrides, error) {
	overrides := o.overrides
	overrides.Database, overrides.Added = mainAndAdded(o.databases)
	if flags.Changed("max-rows") && overrides.MaxRows < 1 {
		return overrides, problem.New(problem.BadSetting, "--max-rows must be 1 or more.")
	}
	if flags.Changed("max-steps") && overrides.MaxSteps < 1 {
		return overrides, problem.New(problem.BadSetting, "--max-steps must be 1 or more.")
	}
	if flags.Changed("timeout") {
		if inRange := o.timeoutSeconds >= 0.001 && o.timeoutSeconds <= maxTimeoutSeconds; !inRange {
			return overrides, problem.New(problem.BadSetting,
				"--timeout must be a number of seconds above 0 and at most %d.", maxTimeoutSeconds)
		}
		overrides.Timeout = time.Duration(o.timeoutSeconds * float64(time.Second))
	}
	if flags.Changed("max-retries") {
		overrides.MaxRetries = &o.maxRetries
	}
	return overrides, nil
}

// mainAndAdded picks the last --db that is not a spreadsheet as the main one, or else the first. An earlier file that
// is not there is replaced by it, so that a script can override a default.
func mainAndAdded(locations []string) (main string, added []string) {
	at := 0
	for i, location := range locations {
		if service.KindOf(location) != service.Spreadsheet {
			at = i
		}
	}
	for i, location := range locations {
		_, err := os.Stat(location)
		isMissing := err != nil && filepath.Ext(location) != "" && !strings.Contains(location, "://")
		if i == at {
			main = location
		} else if location != "" && (i > at || !isMissing) {
			added = append(added, location)
		}
	}
	return main, added
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("give %s as one argument, in quotes", what)
		}
		return nil
	}
}
