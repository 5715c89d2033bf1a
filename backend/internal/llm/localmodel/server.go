package localmodel

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/subprocess"
)

const (
	serverName  = "llama-server"
	contextSize = 8192
	loadTime    = 5 * time.Minute
)

// Server is a running model. Its fields do not change once it has been handed out.
type Server struct {
	// Model is the name to show. Key keeps other programs and web pages out.
	Model, BaseURL, Key string
	// CallsTools is false if the model's chat template has no tools, or if the model was measured without them.
	CallsTools bool

	path  string
	ready bool
	stop  io.Closer
	ended chan struct{}
	// log and ending are read only once ended is closed.
	log    lastLines
	ending string
}

func findServer() (string, error) {
	path, err := subprocess.Find(serverName)
	if err != nil {
		return "", problem.New(problem.NoModel,
			"Running a model here needs the program llama-server, from llama.cpp. "+
				"Put it beside this app or on your PATH.")
	}
	return path, nil
}

// Serve returns a running server for the model, in place of any other. It first downloads and starts
// the model if that is needed.
func (m *Manager) Serve(ctx context.Context, name string) (*Server, error) {
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	program, missing := findServer()
	model, path, err := m.choose(name)
	if err = cmp.Or(missing, err); err == nil && !model.Downloaded {
		err = m.download(ctx, model, path)
	}
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	server := m.server
	m.mu.Unlock()
	if server == nil || server.path != path || server.hasEnded() {
		m.Stop()
		if server, err = start(program, model, path); err != nil {
			return nil, err
		}
		m.mu.Lock()
		m.server = server
		m.mu.Unlock()
	}
	return server, server.await(ctx)
}

// Stop ends the model that is running, if any, and frees its memory.
func (m *Manager) Stop() {
	m.mu.Lock()
	server := m.server
	m.server = nil
	m.mu.Unlock()
	if server != nil {
		_ = server.stop.Close()
		<-server.ended
	}
}

func start(program string, model Model, path string) (*Server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(free.Addr().String())
	_ = free.Close()
	s := &Server{
		Model: model.ID, BaseURL: "http://127.0.0.1:" + port + "/v1", Key: rand.Text(), CallsTools: !model.direct,
		path: path, ended: make(chan struct{}),
	}
	command := subprocess.Guarded(program, "--model", path, "--host", "127.0.0.1", "--port", port, "--ctx-size",
		strconv.Itoa(contextSize), "--parallel", "1", "--jinja")
	// These settings are variables rather than flags, so that a llama-server that lacks one ignores it, and
	// the key does not show in the list of processes. With reasoning off, the chat template is given
	// enable_thinking=false, which keeps SmolLM3 and Qwen3 from thinking aloud.
	command.Env = append(command.Env, "LLAMA_API_KEY="+s.Key, "LLAMA_ARG_REASONING=off", "LLAMA_ARG_CACHE_RAM=2048",
		"LLAMA_ARG_ENDPOINT_SLOTS=0")
	command.Stderr, command.WaitDelay = &s.log, time.Second
	if s.stop, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, problem.New(problem.Unreachable,
			"The model could not be started (%v). Install the app again, or choose an online service.", err)
	}
	go func() {
		_ = command.Wait()
		s.ending = subprocess.Ending(command.ProcessState)
		close(s.ended)
	}()
	return s, nil
}

func (s *Server) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *Server) await(ctx context.Context) error {
	for deadline := time.After(loadTime); !s.ready && !s.askProperties(ctx); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			return problem.New(problem.Stalled,
				"The model is taking too long to load. Close other programs, or choose a smaller one.")
		case <-s.ended:
			return s.whyEnded("The model could not be loaded")
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// askProperties reports whether the model has loaded, and learns whether its chat template has tools.
func (s *Server) askProperties(ctx context.Context) bool {
	var properties []byte
	properties, s.ready = s.get(ctx, "props")
	if gjson.GetBytes(properties, "chat_template_caps.supports_tools").Type == gjson.False {
		s.CallsTools = false
	}
	return s.ready
}

func (s *Server) get(ctx context.Context, path string) (body []byte, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(s.BaseURL, "v1")+path, nil)
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, false
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return body, err == nil && response.StatusCode == http.StatusOK
}
