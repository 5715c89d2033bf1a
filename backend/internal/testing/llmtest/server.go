// Package llmtest is a scripted OpenAI-compatible model server for tests.
package llmtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Model is the one model that a Server lists.
const Model = "test-model"

// Server answers each chat request with the next Reply of its script.
// It is safe for concurrent use.
type Server struct {
	// URL is the base URL, which ends in /v1.
	URL string

	t        testing.TB
	mu       sync.Mutex
	script   []Reply
	respond  func(Request) Reply
	requests []Request
}

// Request is a chat request as the Server received it.
type Request struct {
	Header   http.Header
	Body     string
	Model    string
	Messages []Message
	// Tools holds the names of the tools on offer.
	Tools []string
}

// Message is one turn of a Request.
type Message struct {
	Role       string
	Content    string
	ToolCalls  []ToolCall
	ToolCallID string
}

// ToolCall is a call that an assistant's Message repeats.
type ToolCall struct {
	ID        string
	Name      string
	Arguments string
}

// NewServer starts a Server that lasts as long as the test.
// A chat request beyond the end of the script fails the test.
func NewServer(t testing.TB, replies ...Reply) *Server {
	t.Helper()
	s := &Server{t: t, script: slices.Clone(replies)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"object":"list","data":[{"id":"`+Model+`","object":"model"}]}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		// Close waits for every reply, and a Hang only ends when its connection does.
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Script appends replies to the script.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Respond sets a function that chooses the Reply to each request that comes after the end of the script.
func (s *Server) Respond(respond func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.respond = respond
}

// Requests returns the chat requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		// The client has gone, so there is nobody to answer.
		return
	}
	request, err := parseRequest(r.Header, body)
	if err != nil {
		s.t.Errorf("llmtest: unreadable chat request: %v\n%s", err, body)
		Fail(http.StatusBadRequest, `{"error":{"message":"unreadable request"}}`)(w, r)
		return
	}
	reply := s.record(request)
	if reply == nil {
		s.t.Errorf("llmtest: unscripted chat request:\n%s", body)
		reply = Fail(http.StatusBadRequest, `{"error":{"message":"unscripted request"}}`)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply(w, r)
}

// record notes a request and takes its Reply, if any, off the script.
func (s *Server) record(request Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if len(s.script) == 0 && s.respond != nil {
		return s.respond(request)
	}
	if len(s.script) == 0 {
		return nil
	}
	reply := s.script[0]
	s.script = s.script[1:]
	return reply
}

func parseRequest(header http.Header, body []byte) (Request, error) {
	type call struct {
		ID       string
		Function struct{ Name, Arguments string }
	}
	var wire struct {
		Model    string
		Tools    []call
		Messages []struct {
			Role, Content string
			ToolCalls     []call `json:"tool_calls"`
			ToolCallID    string `json:"tool_call_id"`
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	request := Request{Header: header.Clone(), Body: string(body), Model: wire.Model}
	for _, tool := range wire.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, m := range wire.Messages {
		message := Message{Role: m.Role, Content: m.Content, ToolCallID: m.ToolCallID}
		for _, c := range m.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, ToolCall{c.ID, c.Function.Name, c.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, nil
}
