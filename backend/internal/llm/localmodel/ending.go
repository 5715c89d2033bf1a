package localmodel

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
)

// Watch returns a client of the server as a model that keeps the openings of its prompts, and that says how the
// server ended if it dies during a call. A server that has frozen is ended, so that the next question starts a
// new one.
func (s *Server) Watch(client llm.Model) llm.Model { return watched{client, s} }

type watched struct {
	client llm.Model
	server *Server
}

func (w watched) Reply(ctx context.Context, request llm.Request, onText func(string)) (llm.Reply, error) {
	w.server.openings.prepare(ctx, w.client, request)
	reply, err := w.client.Reply(ctx, request, onText)
	switch {
	case problem.Is(err, problem.Stalled):
		if _, healthy := w.server.get(context.WithoutCancel(ctx), "health"); !healthy {
			_ = w.server.stop.Close()
			<-w.server.ended
		}
	case problem.Is(err, problem.CutOff), problem.Is(err, problem.Unreachable):
		// The connection breaks a moment before the process is seen to end.
		select {
		case <-w.server.ended:
			return reply, w.server.whyEnded("The model on this computer stopped")
		case <-time.After(3 * time.Second):
		case <-ctx.Done():
		}
	}
	return reply, err
}

// whyEnded words the end of the server: what happened, its exit code, the next step and its own last words.
func (s *Server) whyEnded(what string) error {
	said := s.log.cause()
	if said != "" {
		said = " llama-server said: " + said
	}
	return problem.New(problem.Unreachable, "%s (%s). %s%s", what, s.ending, adviceOn(s.ending+said), said)
}

func adviceOn(clues string) string {
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(clues, phrase) })
	}
	switch {
	case mentions("0xC0000135", "0xC0000139", "shared libraries", "Library not loaded"):
		return "A library that llama-server needs is missing. Install the app again, or choose an online service."
	case mentions("0xC000001D", "illegal instruction", "Symbol not found", "GLIBC"):
		return "This computer or its system is too old for llama-server. Choose an online service or a local server."
	case mentions("signal: killed"):
		return "The computer may have run out of memory. Close other programs and try again, or choose a smaller model."
	default:
		return "It may be too large for this computer, or its file may be damaged. Try again, or choose another."
	}
}

// lastLines keeps the end of a log in memory.
type lastLines struct{ text []byte }

func (l *lastLines) Write(data []byte) (int, error) {
	const kept = 4096
	l.text = append(l.text[max(len(l.text)-kept, 0):], data...)
	return len(data), nil
}

var failureLine = regexp.MustCompile(`(?im)^.*(?:error|failed|denied|not found|not loaded|no such file).*$`)

// cause returns the first line that tells of a failure, or "".
func (l *lastLines) cause() string {
	failure := failureLine.Find(l.text)
	return words.Clip(strings.TrimSpace(string(failure)), 200)
}
