package cli

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/planner"
)

func (p *program) planCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   `plan ["GOAL"]`,
		Short: "Investigate broad goals, such as why revenue fell in March",
		Long: "Breaks a goal into questions, asks them and reports. " +
			"With no goal it is a conversation, in which each line is one.",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneArgument("the goal")(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			return p.withSession(command, func(s *session) error {
				if len(args) == 0 {
					return s.converse("goal", s.plan)
				}
				return s.plan(command.Context(), args[0])
			})
		},
	}
	p.options.declareAsking(command.Flags())
	p.options.declarePlanner(command.Flags())
	return command
}

func planFailure(err error) any { return planner.Failure(err) }

// plan prints each finding as it arrives, and then the report.
func (s *session) plan(ctx context.Context, goal string) error {
	progress, headings := newProgress(s.stderr), map[string]string{}
	var report *planner.Report
	speaking := ""
	for event := range s.service.Plan(ctx, rand.Text(), s.conversation, goal) {
		if asked, ok := event.What.(agent.Asked); ok {
			headings[event.Run] = fmt.Sprintf("[%d] %s", len(headings)+1, oneLine(asked.Question))
			continue
		}
		// Questions run side by side, so each piece of output is headed by its question.
		if event.Parent != "" && event.Run != speaking && s.prints(event.What) {
			progress.clear()
			fmt.Fprintln(s.aside(), headings[event.Run])
			speaking = event.Run
		}
		s.show(event.What, progress)
		if ended, ok := event.What.(agent.Ended); ok && event.Parent != "" {
			s.printFinding(ended.Answer)
		}
		report = event.Report
	}
	defer report.Close()
	if s.options.json {
		if err := s.printJSON(report); err != nil {
			return err
		}
		return failureOf(report.Answer)
	}
	if report.Status != agent.Failed {
		fmt.Fprintln(s.stdout, "Report\n------")
	}
	s.printWords(printedAnswer{Answer: report.Answer})
	s.printWorkings(report.Answer)
	return failureOf(report.Answer)
}

// prints reports whether an event of a question leads to any output.
func (s *session) prints(event agent.Event) bool {
	switch event := event.(type) {
	case agent.StepChanged:
		return s.options.showSQL && event.Step.Kind == agent.QueryStep && event.Step.Status != agent.StepDone
	case agent.Found:
		return s.options.showTable
	case agent.Ended:
		return true
	}
	return false
}

func (s *session) printFinding(answer *agent.Answer) {
	if s.options.json {
		return
	}
	if answer.Status == agent.Failed {
		fmt.Fprintln(s.stdout, plain(answer.Error))
	}
	s.printWords(printedAnswer{Answer: answer})
	s.printWorkings(answer)
	fmt.Fprintln(s.stdout)
}
