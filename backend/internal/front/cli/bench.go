package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/bench"
	"sqlqueryagent/backend/internal/base/problem"
)

const benchHelp = `Scores a model on a set of questions whose answers are known.

DIR holds questions.jsonl and db/<name>.sqlite. Each line has "id", "db",
"question" and "sql", and may have "evidence" and "sql_alternatives". Run the
same command again to resume; delete the results folder to start afresh.`

type benchOptions struct {
	ids, out string
	sample   int
	seed     uint64
}

func (p *program) benchCommand() *cobra.Command {
	var options benchOptions
	command := &cobra.Command{
		Use:   "bench DIR",
		Short: "Score a model on a question set",
		Long:  benchHelp,
		Args:  oneArgument("the question set's folder"),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("sample") && options.sample < 1 {
				return problem.New(problem.BadSetting, "--sample must be 1 or more.")
			}
			return p.bench(command, args[0], options)
		},
	}
	flags := command.Flags()
	p.options.declareModel(flags)
	p.options.declareQueryLimits(flags)
	p.options.declareJSON(flags)
	p.options.declareDefinitions(flags)
	flags.StringVar(&options.ids, "ids", "", "ask only the questions whose ids this `file` lists")
	flags.IntVar(&options.sample, "sample", 0, "ask only this many `questions`, chosen at random")
	flags.Uint64Var(&options.seed, "seed", 1, "the `number` that decides the sample")
	flags.StringVar(&options.out, "out", "",
		"the `folder` for results and failures (default bench-results/<set>-<model>)")
	return command
}

func (p *program) bench(command *cobra.Command, path string, options benchOptions) error {
	p.options.overrides.NoMemory = true
	cfg, err := p.configure(command)
	if err != nil {
		return err
	}
	path, _ = filepath.Abs(path)
	set, err := bench.Load(path)
	if err == nil && options.ids != "" {
		err = set.Keep(options.ids)
	}
	if err != nil {
		return err
	}
	if set.Definitions = cfg.Extras().Definitions; options.sample > 0 {
		set.Sample(options.sample, options.seed)
	}
	endpoint, err := cfg.Endpoint(command.Context())
	if err != nil {
		return err
	}
	if options.out == "" {
		options.out = filepath.Join("bench-results",
			strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(filepath.Base(path)+"-"+endpoint.Model))
	}
	log, err := bench.OpenLog(options.out,
		fmt.Sprintf("%s\n%s %s\n%+v\n%s", path, endpoint.Provider, endpoint.Model, cfg.Limits(), set.Definitions))
	if err != nil {
		return err
	}
	svc := p.newService(cfg)
	defer p.closeService(svc)
	records, err := bench.Run(command.Context(), svc, set, log, func(done int, record bench.Record) {
		line := fmt.Sprintf("[%d/%d] %s: %s in %.0f s  %s",
			done, len(set.Questions), record.ID, record.Verdict, record.Seconds, strings.Join(record.Warnings, " "))
		fmt.Fprintln(p.stderr, oneLine(strings.TrimSpace(line)))
	})
	if err != nil {
		fmt.Fprintf(p.stderr, "%d of %d done. Run the same command to resume.\n", len(records), len(set.Questions))
		return err
	}
	summary := bench.Summarise(records)
	if p.options.json {
		return p.printJSON(summary)
	}
	printSummary(p.stdout, summary, log.Dir)
	return nil
}

func printSummary(out io.Writer, s bench.Summary, dir string) {
	each := func(total float64) float64 { return total / float64(s.Questions) }
	right := fmt.Sprintf("%d of %d, %.0f%% (95%% interval %.0f%% to %.0f%%)",
		s.Right, s.Questions, 100*s.Accuracy, 100*s.Interval[0], 100*s.Interval[1])
	tokens := fmt.Sprintf("%.0f in, %.0f out", each(float64(s.Usage.InputTokens)), each(float64(s.Usage.OutputTokens)))
	printAligned(out, [][]string{
		{"Right", right},
		{"  with a warning", fmt.Sprint(s.RightWarned)},
		{"Wrong", fmt.Sprint(s.Wrong)},
		{"  with no warning", fmt.Sprintf("%d, %.0f%% of the wrong", s.WrongUnwarned, 100*s.UnwarnedShare)},
		{"No result", fmt.Sprint(s.NoResult)},
		{"Valid tool calls", fmt.Sprintf("%d of %d", s.Usage.ValidToolCalls, s.Usage.ToolCalls)},
		{"Model calls each", fmt.Sprintf("%.1f", each(float64(s.Usage.ModelCalls)))},
		{"Tokens each", tokens},
		{"Seconds each", fmt.Sprintf("%.1f", each(s.Seconds))},
		{"Failures", plain(filepath.Join(dir, "failures"))},
	}, []bool{false, false})
}
