package agent

import (
	"context"
	"errors"

	"sqlqueryagent/backend/internal/llm"
)

// errPromptCut says that the server read only part of the prompt, and that the limit on the context has been lowered.
var errPromptCut = errors.New("the server cut the prompt short")

// consult makes one model call for the question.
func (r *run) consult(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if request.MaxTokens = r.replyTokens(); !r.direct {
		request.Tools = r.tools()
	}
	draft := draft{emit: r.Emit, hidden: r.Answer.Final == nil || r.Answer.FinalQuery().Empty() || r.gate.IsBlind()}
	request, reply, err := r.gate.Send(ctx, r.Journal, r.thinking(), request, draft.add)
	if err != nil {
		return reply, err
	}
	if len(r.callsIn(reply)) > 0 {
		draft.discard()
	}
	if !r.refitted && len(r.Answer.Queries) == 0 && wasCut(request, reply) {
		r.refitted, r.gate.Context = true, reply.InputTokens
		r.agent.context.Store(int64(reply.InputTokens))
		return reply, errPromptCut
	}
	return reply, nil
}

// wasCut notices a server that silently drops the part of a prompt that does not fit, as Ollama does. Real
// text has fewer than seven bytes to a token, so a higher ratio means that some was dropped. A count below
// 500 tokens is too small to be a context, and is ignored.
func wasCut(request llm.Request, reply llm.Reply) bool {
	sent := 0
	for _, message := range request.Messages {
		sent += len(message.Text())
	}
	return reply.InputTokens >= 500 && sent > 7*reply.InputTokens
}

// thinking words the step that announces the next model call.
func (r *run) thinking() Step {
	step := func(label, reason string) Step { return Step{Label: label, Reason: reason} }
	switch queries := r.Answer.Queries; {
	case r.reworded:
		return step("Checking the figures", "The wording did not agree with the result.")
	case r.Answer.Final != nil:
		return step("Reading the result", "The result has to be put into words.")
	case len(queries) > 0 && queries[len(queries)-1].Error != "":
		return step("Trying another way", "The last query did not work.")
	case len(queries) > 0:
		return step("Trying another way", "There was reason to doubt the last query.")
	case len(r.Answer.Steps) > 0:
		return step("Working out what to look up", "The model has yet to write a query.")
	}
	return step("Reading your question", "The question has to become a query.")
}

// replyTokens caps one reply. A small model that starts to ramble is cut short.
func (r *run) replyTokens() int {
	limit := min(max(r.gate.Context/20, 400), 2000)
	switch {
	case r.direct && r.Answer.Final != nil:
		limit = min(max(r.gate.Context/128, 64), 200)
	case r.direct && r.gate.IsSmall():
		limit = 250
	}
	return min(limit, r.Limits.OutputTokens-r.Answer.Usage.OutputTokens)
}
