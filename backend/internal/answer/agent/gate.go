package agent

import (
	"context"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// Gate is the one way to a model. It holds back what may not be shared, and records what left.
type Gate struct {
	Model llm.Model
	// Recipient says in plain words who reads what is sent.
	Recipient string
	// Share is the most revealing tag that may pass, and Context how many tokens the model can read.
	Share   llm.Tag
	Context int
}

// Send makes one model call as a step of the journal. It also returns the request as it left.
func (g Gate) Send(
	ctx context.Context, journal Journal, step Step, request llm.Request, onText func(string),
) (llm.Request, llm.Reply, error) {
	request = request.Prepared(g.Share, g.Context)
	request.OnSilence = journal.ShowSilence
	step.Kind, step.Input, step.Recipient = ModelStep, request.Transcript(), g.Recipient
	step, end := journal.begin(step)
	reply, err := g.Model.Reply(ctx, request, onText)
	if err == nil {
		step.InputTokens, step.OutputTokens = reply.InputTokens,
			max(reply.OutputTokens, words.ModelTokens(reply.Text)/2)
		journal.Answer.Usage.Add(Usage{ModelCalls: 1, InputTokens: step.InputTokens, OutputTokens: step.OutputTokens})
	}
	if step.Output, step.Error = reply.Transcript(), reason(err); problem.Is(err, problem.ToolsRefused) {
		// This is not shown as a failure, because the question goes on without tools.
		step.Output, step.Error = step.Error, ""
	}
	end(step)
	return request, reply, err
}

// IsSmall takes a short context as the mark of a small model, which reads slowly and is easily distracted.
func (g Gate) IsSmall() bool { return g.Context <= 16_384 }

// IsBlind reports whether the model may not see results.
func (g Gate) IsBlind() bool { return g.Share < llm.Result }

// Said tags the model's own words for sending back to it. They can reveal no more than it was told.
func (g Gate) Said(text string) []llm.Part { return llm.Tagged(g.Share, text) }

// Exchange returns two messages: the model's reply, and what is said back to it.
func (g Gate) Exchange(reply string, back ...llm.Part) []llm.Message {
	return []llm.Message{{Role: llm.Assistant, Parts: g.Said(reply + "\n")}, {Role: llm.User, Parts: back}}
}
