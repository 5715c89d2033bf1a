package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
)

const chatHelp = `Ctrl-C stops an answer. Ctrl-D or /quit leaves.
  /right        keep the last answer as an example for similar questions
  /wrong WHAT   say what was wrong with it; it is asked again, and remembered
  /save         save what the last answer proposed to remember
  /notes        list the notes on this database
  /new          forget the conversation so far`

func (p *program) chatCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "chat",
		Short: "Ask questions one after another, each in the light of those before",
		Long:  "A conversation about a database.\n\n" + chatHelp,
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withSession(command, func(s *session) error { return s.converse("question", s.ask) })
		},
	}
	p.options.declareAsking(command.Flags())
	p.options.declareDoubleCheck(command.Flags())
	return command
}

type turnTaker func(ctx context.Context, line string) error

// converse takes a turn for each line of input. A turn that fails or is interrupted does not end the conversation.
func (s *session) converse(noun string, take turnTaker) error {
	ctx := s.life
	input := s.openInput()
	defer input.close()
	s.database.Study(ctx)
	s.database.KeepCopy()
	warming, endWarming := context.WithCancel(ctx)
	var warmed sync.WaitGroup
	defer warmed.Wait()
	defer endWarming()
	if input.isTerminal() {
		warmed.Go(func() {
			defer applog.Recover(nil)
			s.service.Warm(warming, s.database.NewConversation())
		})
		fmt.Fprintf(s.stderr, "Type a %s, or /help.\n", noun)
	}
	for {
		line, err := input.read(ctx, noun+"> ")
		switch line = strings.TrimSpace(line); {
		case errors.Is(err, io.EOF),
			slices.Contains([]string{"exit", "quit", "/exit", "/quit", ":q"}, strings.ToLower(line)):
			return nil
		case err != nil:
			return err
		case line == "":
			continue
		}
		endWarming()
		turn, stop := signal.NotifyContext(ctx, os.Interrupt)
		s.printed = false
		if err = s.obey(turn, line, take); err != nil && !s.printed {
			fmt.Fprintln(s.stderr, plain(explain(err)))
		}
		if stop(); !s.options.json {
			fmt.Fprintln(s.stdout)
		}
	}
}

func (s *session) obey(ctx context.Context, line string, take turnTaker) error {
	command, rest, _ := strings.Cut(line, " ")
	switch command = strings.ToLower(command); {
	case !strings.HasPrefix(command, "/"):
		return take(ctx, line)
	case command == "/new":
		s.conversation, s.last.SQL = s.database.NewConversation(), ""
		fmt.Fprintln(s.aside(), "This is a new conversation.")
	case command == "/save":
		return s.save(ctx)
	case command == "/notes":
		return s.listNotes()
	case command != "/right" && command != "/wrong":
		fmt.Fprintln(s.aside(), chatHelp)
	case s.last.SQL == "":
		return problem.New(problem.BadInput, "There is no answer to mark. Ask a question in 'sql-agent chat' first.")
	case command == "/right":
		if err := s.conversation.MarkRight(s.last); err != nil {
			return err
		}
		fmt.Fprintln(s.aside(), "Kept as an example for similar questions.")
	default:
		question, err := s.conversation.MarkWrong(ctx, s.last, rest)
		if err != nil {
			return err
		}
		return s.ask(ctx, question)
	}
	return nil
}

func (s *session) save(ctx context.Context) error {
	if len(s.proposed) == 0 {
		return problem.New(problem.BadInput, "Nothing has been proposed. Say “Remember that…” first.")
	}
	for ; len(s.proposed) > 0; s.proposed = s.proposed[1:] {
		if _, err := s.database.Accept(ctx, s.proposed[0]); err != nil {
			return err
		}
	}
	fmt.Fprintln(s.aside(), "Saved. It holds from the next question on.")
	return nil
}

func (s *session) listNotes() error {
	memory, err := s.database.Memory()
	if err != nil {
		return err
	}
	entries, err := memory.Entries()
	if err != nil {
		return err
	}
	fmt.Fprintf(s.aside(), "Notes are kept in %s, which you can edit.\n", oneLine(memory.Path))
	for _, entry := range entries {
		label := string(entry.Kind)
		if entry.Unconfirmed {
			label = "unconfirmed"
		}
		printList(s.aside(), "("+label+") "+entry.String())
	}
	return nil
}
