package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/stats"
)

// aside is where everything but the outcome is printed, so that standard output stays clean for JSON.
func (p *program) aside() io.Writer {
	if p.options.json {
		return p.stderr
	}
	return p.stdout
}

// show prints what the flags ask to see of a run as it goes.
func (p *program) show(event agent.Event, progress *progress) {
	progress.clear()
	out := p.aside()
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
		if p.options.showTable && !event.Query.DryRun {
			printRows(out, event.Query)
			fmt.Fprintln(out)
		}
	}
}

type printedAnswer struct {
	*agent.Answer
	Statistics  *stats.Summary     `json:"statistics"`
	DoubleCheck *agent.DoubleCheck `json:"double_check,omitempty"`
}

func (p *program) printAnswer(answer printedAnswer) error {
	if check := answer.DoubleCheck; check != nil && check.Agreement == agent.Differs {
		answer.Warn(agent.LowConfidence, check.Message)
	}
	if p.options.json {
		if err := p.printJSON(answer); err != nil {
			return err
		}
		return failureOf(answer.Answer)
	}
	p.printWords(answer)
	p.printWorkings(answer.Answer)
	if answer.DoubleCheck != nil && p.options.showSent {
		printSent(p.stdout, answer.DoubleCheck.Steps)
	}
	return failureOf(answer.Answer)
}

func failureOf(answer *agent.Answer) error {
	if answer.Status == agent.Failed {
		return &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
	}
	return nil
}

func printList(out io.Writer, lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(out, "- "+oneLine(line))
	}
}

func (p *program) printWords(answer printedAnswer) {
	if answer.Status == agent.Failed {
		return
	}
	fmt.Fprintln(p.stdout, plain(answer.Text))
	printList(p.stdout, answer.Choices...)
	printWarnings(p.stdout, answer.Warnings, answer.Caveats)
	if check := answer.DoubleCheck; check != nil {
		if check.Agreement != agent.Differs {
			fmt.Fprintln(p.stdout, check.Message)
		}
		for _, way := range check.Ways {
			printList(p.stdout, way.Summary)
		}
	}
	switch final := answer.FinalQuery(); {
	case final == nil:
	case final.DryRun:
		fmt.Fprintf(p.stdout, "\n%s\n", plain(final.SQL))
	case len(answer.Parts) > 0:
		for _, part := range answer.Parts {
			fmt.Fprintf(p.stdout, "\n%s\n", oneLine(part.Title))
			printRows(p.stdout, answer.Queries[part.Query])
		}
	case final.RowCount > 1 && !p.options.showTable:
		// A sentence cannot hold a list, so the rows are printed below it.
		fmt.Fprintln(p.stdout)
		printRows(p.stdout, final)
	}
	printStatistics(p.stdout, answer.Statistics)
	printKnowledge(p.stdout, answer.Answer)
	printDefinitions(p.stdout, answer.Answer)
}

func printDefinitions(out io.Writer, answer *agent.Answer) {
	if answer.Metrics != nil {
		fmt.Fprintln(out, "Uses your definition of "+oneLine(words.List(answer.Metrics.Metrics, "and"))+".")
	}
	if len(answer.Proposals) > 0 {
		fmt.Fprintln(out, "Proposed, and not saved. In 'sql-agent chat', /save keeps it:")
	}
	for _, proposal := range answer.Proposals {
		printList(out, proposal.Says...)
		for _, effect := range proposal.Effects {
			if effect.Before != "" {
				effect.After += ", where it is now " + effect.Before
			}
			fmt.Fprintln(out, "  "+oneLine(words.Capitalize(effect.Name)+" would be "+effect.After+"."))
		}
	}
}

func printKnowledge(out io.Writer, answer *agent.Answer) {
	const most = 3
	var given []string
	for _, name := range answer.Skills {
		given = append(given, "the skill card "+words.Quoted(name))
	}
	for _, note := range answer.Notes[:min(len(answer.Notes), most)] {
		if given = append(given, words.Quoted(note.String())); note.Unconfirmed {
			given[len(given)-1] += " (unconfirmed)"
		}
	}
	if len(answer.Notes) > most {
		given = append(given, words.Count(len(answer.Notes)-most, "more note"))
	}
	if len(given) > 0 {
		fmt.Fprintln(out, "Notes given: "+oneLine(words.List(given, "and")))
	}
}

func printStatistics(out io.Writer, summary *stats.Summary) {
	if summary == nil {
		return
	}
	rows := map[bool]string{true: "all ", false: "the first "}[summary.Whole] + words.Count(summary.Rows, "row")
	fmt.Fprintf(out, "\nStatistics of %s:\n", rows)
	for _, column := range summary.Columns {
		printList(out, column.String())
	}
}

// printWorkings prints what --show-steps and --show-sent ask for, also of an answer that failed.
func (p *program) printWorkings(answer *agent.Answer) {
	if p.options.showSteps && len(answer.Steps) > 0 {
		fmt.Fprintln(p.stdout, "\nHow this was worked out:")
		printList(p.stdout, answer.Explanation...)
		for i, step := range answer.Steps {
			printStep(p.stdout, i+1, step)
		}
	}
	if p.options.showSent {
		printSent(p.stdout, answer.Steps)
	}
}

func printStep(out io.Writer, number int, step agent.Step) {
	const maxLength = 400
	fmt.Fprintf(out, "%d. %s (%s)\n", number, oneLine(step.Label), time.Duration(step.DurationMS)*time.Millisecond)
	input := step.Input
	// Only a prompt's last message is shown. The rest is as in the step before, and --show-sent prints it
	// all.
	if at := strings.LastIndex(input, "\n\n["); step.Kind == agent.ModelStep && at >= 0 {
		input = "…" + input[at:]
	}
	for _, field := range [][2]string{
		{"Reason", step.Reason}, {"Input", input}, {"Output", step.Output}, {"Error", step.Error},
	} {
		if text := strings.Join(strings.Fields(plain(field[1])), " "); text != "" {
			fmt.Fprintf(out, "   %-7s %s\n", field[0]+":", words.Clip(text, maxLength))
		}
	}
}

func printSent(out io.Writer, steps []agent.Step) {
	for _, step := range steps {
		if step.Kind == agent.ModelStep {
			fmt.Fprintf(out, "\n--- Sent to %s ---\n%s\n", oneLine(step.Recipient), plain(step.Input))
		}
	}
}
