// Package service is what every front door calls: the window, the terminal and the Go API.
package service

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/words"
)

const (
	maxQuestionLength = 10_000
	// smallestLocalContext is what a local server is taken to have until it says otherwise.
	smallestLocalContext = 4096
)

// Service answers questions with the configured model. It is safe for concurrent use.
type Service struct {
	config *config.Config

	mu      sync.Mutex
	current *model
}

// model is kept between questions, because client and agent learn what the server supports.
type model struct {
	endpoint provider.Endpoint
	client   *provider.Client
	agent    *agent.Agent
}

// New returns a service that follows cfg as it changes.
func New(cfg *config.Config) *Service { return &Service{config: cfg} }

// Event is one event of a run. Exactly one, the last, is an agent.Ended.
type Event struct {
	Run string
	// Parent is the run on whose behalf this one works, or empty.
	Parent   string
	Sequence int
	What     agent.Event
}

// Ask starts to answer a question and returns the run's events, to be read once
// and to the end. A slow reader never holds the run up; ending ctx stops it. The
// reader closes the Answer.
func (s *Service) Ask(ctx context.Context, run string, conversation *Conversation, question string) iter.Seq[Event] {
	events := newQueue[Event]()
	sequence := 0
	emit := func(what agent.Event) {
		events.push(Event{Run: run, Sequence: sequence, What: what})
		sequence++
	}
	go func() {
		defer events.close()
		answer, err := s.answer(ctx, conversation, strings.TrimSpace(question), emit)
		if err != nil {
			answer = agent.Failure(err)
		}
		emit(agent.Ended{Answer: answer})
	}()
	return events.all
}

func (s *Service) answer(ctx context.Context, conversation *Conversation, question string, emit func(agent.Event)) (answer *agent.Answer, err error) {
	defer Recover(&err)
	if question == "" {
		return nil, problem.New(problem.BadInput, "The question is empty. Type what you would like to know.")
	}
	if utf8.RuneCountInString(question) > maxQuestionLength {
		return nil, problem.New(problem.BadInput, "The question is longer than %s characters. Shorten it and ask again.", words.Number(maxQuestionLength))
	}
	model, asked, err := s.prepare(ctx, conversation.database, question, conversation.turns())
	if err != nil {
		return nil, err
	}
	answer = model.agent.Ask(ctx, asked, emit)
	answer.Model = model.endpoint.Model
	if answer.Status != agent.Failed {
		conversation.add(answer.Turn(question))
	}
	return answer, nil
}

// prepare gathers all that the agent needs for one question.
func (s *Service) prepare(ctx context.Context, database *Database, question string, earlier []agent.Turn) (*model, agent.Question, error) {
	runner, err := database.runner(ctx, database.profiler.Current(ctx))
	if err != nil {
		return nil, agent.Question{}, err
	}
	if len(runner.Schema.Readable()) == 0 {
		return nil, agent.Question{}, problem.New(problem.BadFile, "This database has no tables that can be read, so there is nothing to ask about. Open another file.")
	}
	model, err := s.model(ctx)
	if err != nil {
		return nil, agent.Question{}, err
	}

	settings, limits := s.config.Limits(), agent.DefaultLimits()
	limits.Retries = settings.MaxRetries
	limits.Time = max(limits.Time, 2*settings.Timeout)
	if size := model.client.ContextSize(ctx); size > 0 {
		limits.Context = size
	} else if model.endpoint.Provider == provider.Local {
		limits.Context = smallestLocalContext
	}
	return model, agent.Question{Text: question, Earlier: earlier, Today: time.Now(), Runner: runner, Mode: agent.Mode(settings.Mode), Limits: limits}, nil
}

func (s *Service) model(ctx context.Context) (*model, error) {
	endpoint, err := s.config.Endpoint(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil || s.current.endpoint != endpoint {
		client := provider.New(endpoint)
		s.current = &model{endpoint, client, agent.New(client)}
	}
	return s.current, nil
}

func (s *Service) scratchDir() string { return filepath.Join(s.config.CacheDir(), "scratch") }

// Recover, deferred, turns a panic into an error, so that a bug ends one call and not the program.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}
