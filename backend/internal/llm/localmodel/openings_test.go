package localmodel_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAnOpeningIsReadOnceAndKeptWithoutItsQuestion(t *testing.T) {
	t.Setenv("PATH", llamatest.ServerFolder(t))
	model, dir := llmtest.NewServer(t), t.TempDir()
	model.Respond(func(llmtest.Request) llmtest.Reply { return llmtest.Text("ok") })
	weights := llamatest.SavingWeights(t, model.URL)
	// ask runs a new server, and returns what the model was asked.
	ask := func(opening string) (asked []string) {
		manager, before := localmodel.NewManager(dir, model.URL), len(model.Requests())
		defer manager.Stop()
		server, err := manager.Serve(t.Context(), weights)
		if err != nil {
			t.Fatal(err)
		}
		client := provider.New(provider.Endpoint{Provider: provider.Builtin, BaseURL: server.BaseURL, Key: server.Key})
		request := llm.Request{Messages: []llm.Message{
			{Role: llm.System, Parts: llm.Tagged(llm.Words, opening)},
			{Role: llm.User, Parts: llm.Tagged(llm.Words, "secret")},
		}}
		if _, err := server.Watch(client).Reply(t.Context(), request, func(string) {}); err != nil {
			t.Fatal(err)
		}
		for _, request := range model.Requests()[before:] {
			asked = append(asked, request.Messages[1].Content)
		}
		return asked
	}
	kept := func(pattern string) []string {
		files, _ := filepath.Glob(filepath.Join(dir, "openings", pattern))
		return files
	}
	tables, read, loaded := strings.Repeat("table ", 100), []string{"?", "secret"}, []string{"secret"}
	for i, step := range []struct {
		opening string
		want    []string
	}{{tables, read}, {tables, loaded}, {tables + "more", read}, {tables, loaded}, {"short", loaded}} {
		if got := ask(step.opening); !slices.Equal(got, step.want) {
			t.Errorf("step %d asked %q, want %q", i, got, step.want)
		}
	}
	for _, file := range kept("*") {
		content, _ := os.ReadFile(file)
		if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 || strings.Contains(string(content), "secret") {
			t.Errorf("%s has the mode %v, and holds %q", file, info.Mode(), content)
		}
	}
	for _, state := range kept("*.state") {
		_ = os.Truncate(state, 0)
	}
	if got := ask(tables); len(kept("*")) != 4 || !slices.Equal(got, read) {
		t.Errorf("with damaged states, %q was asked and %q is kept", got, kept("*"))
	}
}
