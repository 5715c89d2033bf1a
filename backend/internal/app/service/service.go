// Package service is what every front door calls: the window, the browser, the terminal and the Go API.
package service

import (
	"path/filepath"
	"sync"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/tracing"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
)

// Service answers questions with the configured models. It is safe for concurrent use.
type Service struct {
	// Builtin manages the model that the app runs itself.
	Builtin *localmodel.Manager

	config  *config.Config
	tracer  *tracing.Tracer
	log     *applog.Log
	standIn config.StandIn

	mu     sync.Mutex
	models map[provider.Endpoint]*model
}

// New returns a service that follows cfg as it changes. The caller closes it.
func New(cfg *config.Config) *Service {
	// Models stay in the real cache, where one may already be. They are too large to fetch for each start.
	builtin := localmodel.NewManager(filepath.Join(cfg.CacheDir(), "models"), cfg.ModelHub())
	standIn := cfg.UseStandIn()
	return &Service{
		Builtin: builtin,
		standIn: standIn,
		config:  cfg,
		tracer:  tracing.New(cfg.Extras().Tracing),
		log:     applog.Open(filepath.Join(cfg.DataDir(), "logs")),
		models:  map[provider.Endpoint]*model{},
	}
}

// Close stops the built-in model and sends the last traces. An error means only that some traces were lost.
func (s *Service) Close() error {
	s.Builtin.Stop()
	s.standIn.Remove()
	return s.tracer.Close()
}

// Notice says that nothing is kept, because the app's folder cannot be written to. It is usually empty.
func (s *Service) Notice() string { return s.standIn.Notice }

// ScratchDir is the folder for temporary files.
func (s *Service) ScratchDir() string { return filepath.Join(s.config.CacheDir(), "scratch") }
