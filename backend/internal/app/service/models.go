package service

import (
	"context"
	"fmt"
	"net/url"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
)

// smallestLocalContext is how many tokens a local server is assumed to read, until it says otherwise.
const smallestLocalContext = 4096

// model is a model that is in use. It is kept between questions, because its client and its agent learn what
// the server supports.
type model struct {
	endpoint provider.Endpoint
	client   *provider.Client
	agent    *agent.Agent
}

func (s *Service) answeringModel(ctx context.Context) (*model, error) {
	endpoint, err := s.config.Endpoint(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return s.modelAt(ctx, endpoint)
}

// modelAt returns the model at an endpoint. If that is the built-in model, it downloads and starts it first.
func (s *Service) modelAt(ctx context.Context, endpoint provider.Endpoint) (*model, error) {
	watch, callsTools := func(client llm.Model) llm.Model { return client }, true
	if endpoint.Provider == provider.Builtin {
		server, err := s.Builtin.Serve(ctx, endpoint.Model)
		if err != nil {
			return nil, err
		}
		endpoint.Model, endpoint.BaseURL, endpoint.Key = server.Model, server.BaseURL, server.Key
		watch, callsTools = server.Watch, server.CallsTools
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.models[endpoint] == nil {
		client := provider.New(endpoint)
		s.models[endpoint] = &model{endpoint, client, agent.New(watch(client), recipient(endpoint))}
		if !callsTools {
			s.models[endpoint].agent.ForgoTools()
		}
		s.log.Record("model chosen", applog.Kind("provider", endpoint.Provider))
	}
	return s.models[endpoint], nil
}

func recipient(endpoint provider.Endpoint) string {
	if endpoint.Provider == provider.Builtin {
		return "the model on this computer (" + endpoint.Model + ")"
	}
	info, _ := provider.Find(endpoint.Provider)
	address, _ := url.Parse(config.PublicAddress(endpoint.BaseURL))
	return fmt.Sprintf("%s at %s (%s)", info.Name, address.Host, endpoint.Model)
}

func (m *model) isLocal() bool { return m.endpoint.IsLocal() }

// contextSize is how many tokens the model can read.
func (m *model) contextSize(ctx context.Context) int {
	if size := m.client.ContextSize(ctx); size > 0 {
		return size
	}
	if m.isLocal() {
		return smallestLocalContext
	}
	return agent.DefaultLimits().Context
}

// PrepareModel downloads and starts the built-in model if it is the one in use. Otherwise it stops it.
func (s *Service) PrepareModel(ctx context.Context) error {
	if id, _ := s.config.Chosen(); id != provider.Builtin {
		s.Builtin.Stop()
		return nil
	}
	_, err := s.answeringModel(ctx)
	return FitToShow(err)
}

// Warm has the built-in model read the start of a database's prompt, so that the first question finds it
// cached. It downloads nothing, and calls no other model.
func (s *Service) Warm(ctx context.Context, conversation *Conversation) {
	if id, name := s.config.Chosen(); id != provider.Builtin || !s.Builtin.IsDownloaded(name) {
		return
	}
	// A failure is left for the first question to report.
	if asking, err := s.prepare(ctx, conversation, "?"); err == nil {
		asking.model.agent.Warm(ctx, asking.Question)
	}
}
