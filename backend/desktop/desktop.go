// Package desktop connects the window to the rest of the program, which the
// main package cannot import. It serves that package alone: other programs
// should use sqlagent.
package desktop

import (
	"context"
	"encoding/json"

	"sqlqueryagent/backend/internal/bridge"
	"sqlqueryagent/backend/internal/config"
	"sqlqueryagent/backend/internal/problem"
	"sqlqueryagent/backend/internal/service"
	"sqlqueryagent/backend/internal/workspace"
)

// Start returns the methods for the page to call, and the function that shuts
// down what they opened. A setting that cannot be used fails each call with its
// reason, because a program started by double-click has nowhere else to say it.
func Start(sendRunEvent func(event any)) (methods any, stop func()) {
	cfg, err := config.Load(config.Overrides{})
	if err != nil {
		return bridge.Broken(err), func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	svc := service.New(cfg)
	open := workspace.New(cfg, svc, func(event workspace.RunEvent) { sendRunEvent(event) })
	return bridge.New(ctx, cfg, svc, open), func() {
		cancel()
		_, _ = open.Close(), svc.Close()
	}
}

// FormatError gives the page a failure as a string of JSON: Wails flattens anything else.
func FormatError(err error) any {
	encoded, _ := json.Marshal(problem.From(err))
	return string(encoded)
}
