package agent

import (
	"context"
	"errors"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/problem"
)

// errPromptCut says that the server read only part of the prompt, and that the limit on the context has been lowered.
var errPromptCut = errors.New("the server cut the prompt short")

// consult makes one model call. Every prompt leaves through here.
func (r *run) consult(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if request.MaxTokens = r.replyTokens(); !r.direct {
		request.Tools = tools
	}
	end := r.begin(Step{Kind: ModelStep, Label: r.thinkingLabel()})
	draft := draft{emit: r.emit, hidden: r.answer.Final == nil || r.answer.FinalQuery().Empty()}
	reply, err := r.agent.model.Reply(ctx, request, draft.add)
	if r.mayGoDirect() && problem.Is(err, problem.ToolsRefused) {
		end("")
		return reply, err
	}
	end(reason(err))
	if err != nil {
		return reply, err
	}
	if len(r.callsIn(reply)) > 0 {
		draft.discard()
	}
	r.answer.Usage.Add(Usage{ModelCalls: 1, InputTokens: reply.InputTokens, OutputTokens: max(reply.OutputTokens, llm.EstimateTokens(reply.Text)/2)})
	if !r.refitted && len(r.answer.Queries) == 0 && wasCut(request, reply) {
		r.refitted, r.Limits.Context = true, reply.InputTokens
		r.agent.context.Store(int64(reply.InputTokens))
		return reply, errPromptCut
	}
	return reply, nil
}

// wasCut notices a server that drops what does not fit without saying so, as Ollama does.
// No text packs seven bytes into a token, and no context is smaller than 500 tokens.
func wasCut(request llm.Request, reply llm.Reply) bool {
	sent := 0
	for _, message := range request.Messages {
		sent += len(message.Text())
	}
	return reply.InputTokens >= 500 && sent > 7*reply.InputTokens
}

func (r *run) thinkingLabel() string {
	switch {
	case r.reworded:
		return "Checking the figures"
	case r.answer.Final != nil:
		return "Reading the result"
	case len(r.answer.Queries) > 0:
		return "Trying another way"
	case len(r.answer.Steps) > 0:
		return "Working out what to look up"
	}
	return "Reading your question"
}

// replyTokens caps one reply. A small model that starts to ramble is cut short.
func (r *run) replyTokens() int {
	limit := min(max(r.Limits.Context/20, 400), 2000)
	switch {
	case r.direct && r.answer.Final != nil:
		limit = min(max(r.Limits.Context/128, 64), 200)
	case r.direct && r.isSmall():
		limit = 250
	}
	return min(limit, r.Limits.OutputTokens-r.answer.Usage.OutputTokens)
}
