package service

import (
	"context"
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/tracing"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/query"
)

// MaxQuestionLength is the length of the longest question that is accepted, in characters.
const MaxQuestionLength = 10_000

// Ask starts to answer a question and returns the run's events, to be read once
// and to the end. Ending ctx stops the run. The reader closes the Answer.
func (s *Service) Ask(ctx context.Context, run string, conversation *Conversation, question string) iter.Seq[Event] {
	return s.stream(run, questionRun, func(send func(Event)) {
		emit := func(what agent.Event) { send(Event{Run: run, What: what}) }
		answer, err := s.answer(ctx, run, conversation, strings.TrimSpace(question), emit)
		if err != nil {
			answer = agent.Failure(err)
		}
		emit(agent.Ended{Answer: answer})
	})
}

func (s *Service) answer(
	ctx context.Context, run string, conversation *Conversation, question string, emit func(agent.Event),
) (answer *agent.Answer, err error) {
	defer applog.Recover(&err)
	defer conversation.database.beginQuestion()()
	asking, err := s.prepare(ctx, conversation, question)
	if err != nil {
		return nil, err
	}
	asking.Corrects = conversation.correctedBy(question)
	answer = asking.ask(ctx, emit)
	if answer.Status != agent.Failed {
		conversation.add(Recap{answer.Turn(question), run, asking.policy})
	}
	asking.tellOfDoubts(answer)
	return answer, nil
}

// asking is a question that is ready to be asked, with the model and the settings for it.
type asking struct {
	agent.Question
	model  *model
	policy privacy.Policy
	// doubts say why the policy shares less than the user chose.
	doubts []string
	// unread says why the notes or skill cards could not be read, or is nil.
	unread error
	tracer *tracing.Tracer
	traced tracing.Run
}

func (s *Service) prepare(ctx context.Context, conversation *Conversation, question string) (*asking, error) {
	if question == "" {
		return nil, problem.New(problem.BadInput, "The question is empty. Type what you would like to know.")
	}
	if utf8.RuneCountInString(question) > MaxQuestionLength {
		return nil, problem.New(problem.BadInput,
			"The question is longer than %s characters. Shorten it and ask again.", words.Number(MaxQuestionLength))
	}
	database := conversation.database
	log := database.auditLog()
	shared, err := database.share(ctx, log)
	if err != nil {
		return nil, err
	}
	policy, runner := shared.policy, shared.runner
	if len(runner.Schema.Readable()) == 0 {
		return nil, problem.New(problem.BadFile,
			"This database has no tables that can be read, so there is nothing to ask about. Open another file.")
	}
	model, err := s.answeringModel(ctx)
	if err != nil {
		return nil, err
	}
	extras, settings := s.config.Extras(), s.config.Limits()
	log.Provider, log.Model = string(model.endpoint.Provider), model.endpoint.Model
	runner.Record, runner.DryRun = log.Record, extras.DryRun
	runner.Definitions.IncludesAll = extras.IncludeAll

	limits := agent.DefaultLimits()
	limits.Retries = settings.MaxRetries
	limits.Time = max(limits.Time, 2*settings.Timeout)
	limits.Context = model.contextSize(ctx)
	known, unread := database.knowledge(shared.screen)
	earlier, count := conversation.turnsUnder(policy, shared.screen)
	return &asking{
		Question: agent.Question{
			Text: question, Earlier: earlier, Today: time.Now(), Runner: runner,
			Mode: agent.Mode(settings.Mode), Limits: limits, Share: policy.Share.Tag(), Knowledge: known,
		},
		model: model, policy: policy, doubts: shared.doubts, unread: unread, tracer: s.tracer,
		traced: tracing.Run{
			Database: database.Location, MaxRows: settings.MaxRows, Conversation: conversation.id, Turn: count + 1,
			Share: policy.Share.Tag(),
		},
	}, nil
}

func (a *asking) trace(ctx context.Context, name string, by *model) (context.Context, func(*agent.Answer)) {
	run := a.traced
	run.Name, run.Question = name, a.Text
	run.Provider, run.Model = string(by.endpoint.Provider), by.endpoint.Model
	run.BaseURL = config.PublicAddress(by.endpoint.BaseURL)
	return a.tracer.Begin(ctx, run)
}

func (a *asking) ask(ctx context.Context, emit func(agent.Event)) *agent.Answer {
	ctx, endTrace := a.trace(ctx, "sql_agent", a.model)
	answer := a.model.agent.Ask(ctx, a.Question, emit)
	answer.Model = a.model.endpoint.Model
	if a.unread != nil {
		answer.Warn(agent.NotesUnread, "This was answered without some of your notes. "+a.unread.Error())
		answer.KeepGravest()
	}
	endTrace(answer)
	return answer
}

// tellOfDoubts says on an answer why the model saw only names. The doubts name hidden columns, so they are added
// only when no model or trace will see the answer again.
func (a *asking) tellOfDoubts(answer *agent.Answer) {
	tellOfBroken(answer, a.Runner)
	if len(a.doubts) > 0 {
		answer.Warn(agent.PrivacyUndecided,
			"The model saw only names, because you have yet to decide what it may see. "+strings.Join(a.doubts, " "))
		answer.KeepGravest()
	}
}

// tellOfBroken warns of the definitions that no longer fit the data, which may name hidden columns too.
func tellOfBroken(answer *agent.Answer, runner *query.Runner) {
	if broken := runner.Broken(); len(broken) > 0 && answer.Status != agent.Failed {
		answer.Warnings = append(answer.Warnings, broken...)
		answer.KeepGravest()
	}
}
