package service

import (
	"context"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

// TestOutcome is what a test call to a model showed.
type TestOutcome struct {
	CallsTools bool   `json:"calls_tools"`
	Message    string `json:"message"`
}

// ListModels asks a provider, which need not be saved yet, for its models.
func (s *Service) ListModels(ctx context.Context, connection config.Connection) ([]provider.ModelChoice, error) {
	endpoint, err := s.config.EndpointFor(ctx, connection)
	if err != nil {
		return nil, err
	}
	models, err := provider.New(endpoint).Models(ctx)
	return append([]provider.ModelChoice{}, models...), err
}

// TestModel finds out whether the key works and the model can call tools. It sends none of the user's data.
func (s *Service) TestModel(ctx context.Context, connection config.Connection) (TestOutcome, error) {
	endpoint, err := s.config.EndpointFor(ctx, connection)
	if err != nil {
		return TestOutcome{}, err
	}
	if endpoint.Provider == provider.Local && endpoint.Model == "" {
		models, err := provider.New(endpoint).Models(ctx)
		if err != nil {
			return TestOutcome{}, err
		}
		if len(models) == 0 {
			return TestOutcome{}, problem.New(problem.UnknownModel,
				"The server is running, but has no chat model. Download one in it and test again.")
		}
		endpoint.Model = models[0].ID
	}
	callsTools, err := agent.CallsTools(ctx, provider.New(endpoint))
	if err != nil {
		return TestOutcome{}, err
	}
	message := "The key works"
	if endpoint.Provider == provider.Local {
		message = "The server answers"
	}
	if callsTools {
		return TestOutcome{true, message + ", and this model can call tools to look things up by itself."}, nil
	}
	message += ", but this model did not call tools. It can still answer, in a simpler way."
	return TestOutcome{false, message}, nil
}
