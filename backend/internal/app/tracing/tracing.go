// Package tracing sends the steps of a run to LangSmith, through OpenTelemetry.
package tracing

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/proxy"
	"sqlqueryagent/backend/internal/llm"
)

const sendTimeout = 3 * time.Second

// Tracer sends traces in the background. A nil Tracer does nothing.
type Tracer struct {
	provider *sdk.TracerProvider
	exporter *watchedExporter
}

// New returns a Tracer, or nil if settings is nil.
func New(settings *config.Tracing) *Tracer {
	if settings == nil {
		return nil
	}
	exporter := &watchedExporter{SpanExporter: otlptracehttp.NewUnstarted(
		otlptracehttp.WithEndpointURL(tracesURL(settings.Endpoint)),
		otlptracehttp.WithHeaders(map[string]string{"x-api-key": settings.Key, "Langsmith-Project": settings.Project}),
		otlptracehttp.WithTimeout(sendTimeout),
		otlptracehttp.WithProxy(proxy.For),
		otlptracehttp.WithRetry(otlptracehttp.RetryConfig{}),
	)}
	return &Tracer{sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithSampler(sdk.AlwaysSample())), exporter}
}

// tracesURL gives the address that takes traces. LangSmith's own service has it at the root. A self-hosted one
// has it under /api/v1, and its endpoint ends in that or in /api.
func tracesURL(endpoint string) string {
	base := strings.TrimRight(endpoint, "/")
	if strings.HasSuffix(base, "/api") {
		base += "/v1"
	}
	if root := strings.TrimSuffix(base, "/api/v1"); strings.HasSuffix(root, ".smith.langchain.com") {
		base = root
	}
	return base + "/otel/v1/traces"
}

// watchedExporter notes that sending failed, and keeps the error from OpenTelemetry. That would log it, and
// the server's reply may repeat the key.
type watchedExporter struct {
	sdk.SpanExporter
	mu     sync.Mutex
	failed bool
}

func (e *watchedExporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	err := e.SpanExporter.ExportSpans(ctx, spans)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failed = e.failed || err != nil
	return nil
}

// Close sends what is left, and reports whether any trace was lost.
func (t *Tracer) Close() error {
	if t == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	err := t.provider.Shutdown(ctx)
	t.exporter.mu.Lock()
	defer t.exporter.mu.Unlock()
	if err != nil || t.exporter.failed {
		return problem.New(problem.Unreachable,
			"Some traces did not reach LangSmith. Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT.")
	}
	return nil
}

// Run describes a question or a goal.
type Run struct {
	Name, Question                     string
	Database, Provider, Model, BaseURL string
	MaxRows                            int
	Conversation                       string
	Turn                               int
	// Share limits what a trace may hold, just as it limits a prompt.
	Share llm.Tag
}

// Begin starts a run's trace, inside the trace of ctx if there is one. The function that it returns adds the
// answer's steps, and ends the trace.
func (t *Tracer) Begin(ctx context.Context, run Run) (context.Context, func(*agent.Answer)) {
	if t == nil {
		return ctx, func(*agent.Answer) {}
	}
	tracer := t.provider.Tracer("sql-query-agent")
	ctx, span := tracer.Start(ctx, run.Name, trace.WithAttributes(run.metadata()...))
	return ctx, func(answer *agent.Answer) {
		for _, step := range answer.Steps {
			run.addStep(ctx, tracer, step)
		}
		fill(span, "chain", run.Question, run.shared(answer.Text), run.shared(answer.Error))
		span.End()
	}
}

func (r Run) metadata() []attribute.KeyValue {
	const prefix = "langsmith.metadata."
	return []attribute.KeyValue{
		attribute.String(prefix+"database", r.Database),
		attribute.String(prefix+"provider", r.Provider),
		attribute.String(prefix+"model", r.Model),
		attribute.String(prefix+"base_url", r.BaseURL),
		attribute.Int(prefix+"max_rows", r.MaxRows),
		attribute.String(prefix+"conversation", r.Conversation),
		// LangSmith groups a thread by its session_id.
		attribute.String(prefix+"session_id", r.Conversation),
		attribute.Int(prefix+"turn", r.Turn),
	}
}

// shared withholds a text unless results may be shared. It is for text that has not been through the model's
// gate, and so may quote results.
func (r Run) shared(text string) string {
	if text == "" {
		return ""
	}
	return llm.Shared([]llm.Part{{Tag: llm.Result, Text: text, Instead: "(not shared)"}}, r.Share)
}

func (r Run) addStep(ctx context.Context, tracer trace.Tracer, step agent.Step) {
	name := map[agent.StepKind]string{agent.ModelStep: "model", agent.QueryStep: "query_database"}[step.Kind]
	if name == "" {
		name, _, _ = strings.Cut(step.Input, " ")
	}
	_, span := tracer.Start(ctx, name, trace.WithTimestamp(step.Started), trace.WithAttributes(r.metadata()...))
	if step.Kind == agent.ModelStep {
		fill(span, "llm", step.Input, step.Output, step.Error)
		span.SetAttributes(
			attribute.String("gen_ai.system", r.Provider), attribute.String("gen_ai.request.model", r.Model),
			attribute.Int("gen_ai.usage.input_tokens", step.InputTokens),
			attribute.Int("gen_ai.usage.output_tokens", step.OutputTokens))
	} else {
		fill(span, "tool", r.shared(step.Input), r.shared(step.Output), r.shared(step.Error))
		span.SetAttributes(attribute.String("gen_ai.tool.name", name))
	}
	span.End(trace.WithTimestamp(step.Started.Add(time.Duration(step.DurationMS) * time.Millisecond)))
}

func fill(span trace.Span, kind, input, output, failure string) {
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
	span.SetAttributes(attribute.String("langsmith.span.kind", kind), attribute.String("gen_ai.prompt", valid(input)),
		attribute.String("gen_ai.completion", valid(output)))
	if failure != "" {
		span.RecordError(errors.New(valid(failure)))
		span.SetStatus(codes.Error, valid(failure))
	}
}
