package agent

import (
	"context"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
)

// CallsTools makes one small call, with nothing of any database in it, to see whether a model calls tools.
func CallsTools(ctx context.Context, model llm.Model) (bool, error) {
	reply, err := model.Reply(ctx, llm.Request{
		Messages: []llm.Message{
			{Role: llm.User, Parts: llm.Tagged(llm.Words, "Call "+queryTool+" with the query SELECT 1.")},
		},
		Tools:     allTools[:1],
		MaxTokens: 100,
	}, func(string) {})
	if problem.Is(err, problem.ToolsRefused) {
		return false, nil
	}
	return len(reply.Calls) > 0, err
}
