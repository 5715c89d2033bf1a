package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/query"
	"sqlqueryagent/backend/internal/service"
)

const askHelp = `Answers one question.

The model is chosen by flags, then the environment, then a .env file in this
folder, then the app's saved settings. Set one of OPENROUTER_API_KEY,
OPENAI_API_KEY, GOOGLE_API_KEY and ANTHROPIC_API_KEY, or run Ollama, LM Studio
or llama.cpp (LOCAL_MODEL_BASE_URL, if it is not at its usual address).`

func (p *program) askCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   `ask "QUESTION"`,
		Short: "Answer one question",
		Long:  askHelp,
		Args:  oneArgument("the question"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withDatabase(command, func(svc *service.Service, database *service.Database) error {
				progress := newProgress(p.stderr)
				var answer *agent.Answer
				conversation := database.NewConversation()
				for event := range svc.Ask(command.Context(), rand.Text(), conversation, args[0]) {
					progress.clear()
					p.show(event.What, progress)
					if ended, ok := event.What.(agent.Ended); ok {
						answer = ended.Answer
					}
				}
				defer answer.Close()
				printed := printedAnswer{Answer: answer}
				var checkErr error
				if p.options.doubleCheck && answer.Status == agent.Answered && answer.Final != nil {
					progress.show("Double-checking")
					printed.DoubleCheck, checkErr = svc.DoubleCheck(command.Context(), conversation, args[0], answer.FinalQuery().SQL)
					progress.clear()
				}
				return cmp.Or(p.printAnswer(printed), checkErr)
			})
		},
	}
	flags := command.Flags()
	p.options.declareDatabase(flags)
	p.options.declareModel(flags)
	p.options.declareQueryLimits(flags)
	p.options.declareJSON(flags)
	flags.BoolVar(&p.options.showSQL, "show-sql", false, "print each query as it runs")
	flags.BoolVar(&p.options.showTable, "show-table", false, "print each result")
	flags.BoolVar(&p.options.showSteps, "show-steps", false, "say in plain words how the answer was worked out")
	flags.BoolVar(&p.options.doubleCheck, "double-check", false, "work the answer out again in other ways, and compare")
	flags.Bool("no-memory", false, "load and write no notes (none are kept in any case)")
	return command
}

func askFailure(err error) any { return agent.Failure(err) }

// show prints what the flags ask to see of a run, keeping standard output clean for JSON.
func (p *program) show(event agent.Event, progress *progress) {
	out := p.stdout
	if p.options.json {
		out = p.stderr
	}
	switch event := event.(type) {
	case agent.StepChanged:
		step := event.Step
		if p.options.showSQL && step.Kind == agent.QueryStep {
			switch step.Status {
			case agent.StepRunning:
				fmt.Fprintf(out, "%s\n\n", plain(step.SQL))
			case agent.StepFailed:
				fmt.Fprintf(out, "That query failed: %s\n\n", plain(step.Error))
			}
		}
		if step.Status == agent.StepRunning {
			progress.show(step.Label)
		}
	case agent.Drafted:
		progress.show("Writing the answer")
	case agent.Found:
		if p.options.showTable {
			printRows(out, event.Query)
			fmt.Fprintln(out)
		}
	}
}

type printedAnswer struct {
	*agent.Answer
	DoubleCheck *agent.DoubleCheck `json:"double_check,omitempty"`
}

func (p *program) printAnswer(answer printedAnswer) error {
	if check := answer.DoubleCheck; check != nil && check.Agreement == agent.Differs {
		answer.Warnings = append(answer.Warnings, query.Warning{Kind: agent.LowConfidence, Message: check.Message})
	}
	if p.options.json {
		if err := p.printJSON(answer); err != nil {
			return err
		}
	} else if answer.Status != agent.Failed {
		p.printWords(answer)
	}
	if answer.Status == agent.Failed {
		return &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
	}
	return nil
}

func (p *program) printWords(answer printedAnswer) {
	list := func(lines []string) {
		for _, line := range lines {
			fmt.Fprintln(p.stdout, "- "+oneLine(line))
		}
	}
	fmt.Fprintln(p.stdout, plain(answer.Text))
	list(answer.Choices)
	printWarnings(p.stdout, answer.Warnings, answer.Caveats)
	if check := answer.DoubleCheck; check != nil {
		if check.Agreement != agent.Differs {
			fmt.Fprintln(p.stdout, check.Message)
		}
		for _, way := range check.Ways {
			list([]string{way.Summary})
		}
	}
	// A sentence cannot hold a list.
	if final := answer.FinalQuery(); final != nil && final.RowCount > 1 && !p.options.showTable {
		fmt.Fprintln(p.stdout)
		printRows(p.stdout, final)
	}
	if p.options.showSteps && len(answer.Explanation) > 0 {
		fmt.Fprintln(p.stdout, "\nHow this was worked out:")
		list(answer.Explanation)
	}
}
