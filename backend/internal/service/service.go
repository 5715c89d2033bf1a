// Package service is what every front door calls: the window, the browser, the terminal and the Go API.
package service

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"

	"sqlqueryagent/backend/internal/agent"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/tracing"
)

// smallestLocalContext is what a local server is taken to have until it says otherwise.
const smallestLocalContext = 4096

// Service answers questions with the configured models. It is safe for concurrent use.
type Service struct {
	config *config.Config
	tracer *tracing.Tracer

	mu     sync.Mutex
	models map[provider.Endpoint]*model
}

// model is kept between questions, because client and agent learn what the server supports.
type model struct {
	endpoint provider.Endpoint
	client   *provider.Client
	agent    *agent.Agent
}

// New returns a service that follows cfg as it changes. The caller closes it.
func New(cfg *config.Config) *Service {
	return &Service{config: cfg, tracer: tracing.New(cfg.Extras().Tracing), models: map[provider.Endpoint]*model{}}
}

// Close sends the last traces. Its error says only that some were lost.
func (s *Service) Close() error { return s.tracer.Close() }

func (s *Service) answeringModel(ctx context.Context) (*model, error) {
	endpoint, err := s.config.Endpoint(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return s.modelAt(endpoint), nil
}

func (s *Service) modelAt(endpoint provider.Endpoint) *model {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.models[endpoint] == nil {
		client := provider.New(endpoint)
		s.models[endpoint] = &model{endpoint, client, agent.New(client, recipient(endpoint))}
	}
	return s.models[endpoint]
}

func recipient(endpoint provider.Endpoint) string {
	info, _ := provider.Find(endpoint.Provider)
	address, _ := url.Parse(config.PublicAddress(endpoint.BaseURL))
	return fmt.Sprintf("%s at %s (%s)", info.Name, address.Host, endpoint.Model)
}

// contextSize is how many tokens the model can read.
func (m *model) contextSize(ctx context.Context) int {
	if size := m.client.ContextSize(ctx); size > 0 {
		return size
	}
	if m.endpoint.Provider == provider.Local {
		return smallestLocalContext
	}
	return agent.DefaultLimits().Context
}

func (s *Service) scratchDir() string { return filepath.Join(s.config.CacheDir(), "scratch") }

// Recover, deferred, turns a panic into an error, so that a bug ends one call and not the program.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}
