package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/result/stats"
)

const askHelp = `Answers one question.

The model is chosen by flags, then the environment, then a .env file in this
folder, then the app's saved settings. Set one of OPENROUTER_API_KEY,
OPENAI_API_KEY, GOOGLE_API_KEY and ANTHROPIC_API_KEY, or run Ollama, LM Studio
or llama.cpp (LOCAL_MODEL_BASE_URL, if it is not at its usual address).
With --provider builtin, an open model is downloaded once and run on this
computer; --model then names a size or a GGUF file of your own.`

func (p *program) askCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   `ask "QUESTION"`,
		Short: "Answer one question",
		Long:  askHelp,
		Args:  oneArgument("the question"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withSession(command, func(s *session) error { return s.ask(command.Context(), args[0]) })
		},
	}
	p.options.declareAsking(command.Flags())
	p.options.declareDoubleCheck(command.Flags())
	return command
}

func askFailure(err error) any { return printedAnswer{Answer: agent.Failure(err)} }

// session is a conversation in the terminal.
type session struct {
	*program
	service      *service.Service
	database     *service.Database
	conversation *service.Conversation
	// last is the latest answer, if it rests on a query.
	last service.Given
	// proposed is what the latest answer would remember.
	proposed []agent.Proposal
}

func (p *program) withSession(command *cobra.Command, use func(*session) error) error {
	return p.withDatabase(command, func(svc *service.Service, database *service.Database) error {
		p.advisePrivacy(command.Context(), database)
		return use(&session{program: p, service: svc, database: database, conversation: database.NewConversation()})
	})
}

// ask prints a question's answer, and then lets the model take a note.
func (s *session) ask(ctx context.Context, question string) error {
	run, progress := rand.Text(), newProgress(s.stderr)
	var printed printedAnswer
	for event := range s.service.Ask(ctx, run, s.conversation, question) {
		s.show(event.What, progress)
		if ended, ok := event.What.(agent.Ended); ok {
			printed.Answer = ended.Answer
		}
	}
	defer printed.Close()

	var checkErr error
	s.last, s.proposed = service.Given{}, printed.Proposals
	if final := printed.FinalQuery(); final != nil && printed.Status == agent.Answered && !final.DryRun {
		s.last = service.Given{
			Run: run, Question: question, SQL: final.SQL, Standalone: printed.Intent.Standalone,
			IsCompiled:  printed.Metrics != nil || printed.Bridge != nil || len(printed.Parts) > 0,
			IncludesAll: printed.IncludesAll,
		}
		if s.options.json || s.options.statistics {
			// If the statistics fail, the answer stands without them.
			printed.Statistics, _ = stats.Of(ctx, final.Result)
		}
		if s.options.doubleCheck {
			progress.show("Double-checking")
			printed.DoubleCheck, checkErr = s.service.DoubleCheck(ctx, s.conversation, s.last, final.Result)
			progress.clear()
		}
	}
	if err := cmp.Or(s.printAnswer(printed), checkErr); err != nil {
		return err
	}
	s.learn(ctx, run, printed.Answer, progress)
	return nil
}

func (s *session) learn(ctx context.Context, run string, answer *agent.Answer, progress *progress) {
	progress.show("Taking a note")
	learnt, err := s.service.Learn(ctx, s.conversation, run, answer)
	progress.clear()
	if s.options.showSent {
		printSent(s.aside(), learnt.Steps)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(s.stderr, plain(problem.From(err).Message))
	}
	if learnt.Note != nil {
		fmt.Fprintln(s.stderr, "Noted, unconfirmed: "+oneLine(learnt.Note.Text))
	}
}
