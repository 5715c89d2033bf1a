package provider

import (
	"net/http"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
)

// reasoningRoom is added to the cap on tokens, which counts hidden reasoning too.
const reasoningRoom = 8192

// dialect is what a server accepts. It varies with the model and with any proxy in
// between, so it is learnt from refusals instead of from lists of names, which go out of date.
type dialect struct {
	// responses selects /responses, which OpenAI's reasoning models need for tools.
	responses bool
	// mayFallBack is set if the server is not OpenAI's own, and so may have only chat completions.
	mayFallBack bool
	// sealedReasoning asks /responses for encrypted reasoning.
	sealedReasoning bool
	// completionCap sends the cap on tokens as max_completion_tokens rather than max_tokens.
	completionCap bool
	streamUsage   bool
	logprobs      bool
	// shaped sends a request's Shape as a JSON schema.
	shaped       bool
	reasoningOff bool
	// thinks adds reasoningRoom to the cap on tokens. It starts false for a local model, where a loose
	// cap lets a small model ramble for a quarter of an hour.
	thinks bool
	// tightCap is set if the model's limits leave no room to add for reasoning.
	tightCap bool
}

func firstDialect(endpoint Endpoint) dialect {
	info, _ := Find(endpoint.Provider)
	openAI := endpoint.Provider == OpenAI
	return dialect{
		responses:       openAI,
		mayFallBack:     strings.TrimRight(endpoint.BaseURL, "/") != info.BaseURL,
		sealedReasoning: openAI,
		completionCap:   openAI,
		streamUsage:     true,
		logprobs:        endpoint.IsLocal(),
		shaped:          endpoint.IsLocal(),
		thinks:          !endpoint.IsLocal(),
	}
}

func (d *dialect) tokenCap(visible int) int64 {
	if d.thinks && !d.tightCap {
		visible += reasoningRoom
	}
	return int64(visible)
}

// adapt changes the dialect to avoid a refusal, and reports whether it could.
// Each change goes one way only, which bounds the number of tries.
func (d *dialect) adapt(f *fault) bool {
	badRequest := f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
	blames := func(phrases ...string) bool { return badRequest && f.mentions(phrases...) }
	switch {
	case d.responses && d.sealedReasoning && blames("encrypted content", "encrypted_content"):
		d.sealedReasoning = false
	case !d.responses && d.completionCap && blames("max_completion_tokens") &&
		blames("unsupported", "unrecognized", "unknown", "not permitted"):
		d.completionCap = false
	case d.thinks && !d.tightCap &&
		blames("max_tokens", "max_completion_tokens", "max_output_tokens", "in the output", "in the completion"):
		d.tightCap = true
	case d.responses && d.mayFallBack && f.kind == problem.Rejected && f.reason != filtered:
		d.responses = false
	case !d.responses && d.streamUsage && blames("stream_options"):
		d.streamUsage = false
	case d.shaped && blames("response_format", "json_schema", "grammar"):
		d.shaped = false
	case d.logprobs && blames("logprobs"):
		d.logprobs = false
	case !d.responses && !d.reasoningOff && blames("reasoning_effort"):
		// Some OpenAI models accept tools on chat completions only with reasoning turned off.
		d.reasoningOff = true
	default:
		return false
	}
	return true
}
