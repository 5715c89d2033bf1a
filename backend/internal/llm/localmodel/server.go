package localmodel

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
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

	path string
	// openings is nil if the server cannot save its state.
	openings *openings
	ready    bool
	stop     io.Closer
	ended    chan struct{}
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
		if server, err = start(program, model, path, filepath.Join(m.dir, "openings")); err != nil {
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

func start(program string, model Model, path, openingsDir string) (*Server, error) {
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
	args := []string{
		"--model", path, "--host", "127.0.0.1", "--port", port, "--ctx-size", strconv.Itoa(contextSize),
		"--parallel", "1", "--jinja",
	}
	if info, err := os.Stat(path); err == nil && os.MkdirAll(openingsDir, 0o700) == nil {
		args = append(args, "--slot-save-path", openingsDir)
		s.openings = &openings{
			server: s, dir: openingsDir, model: fmt.Sprint(info.Name(), info.Size(), info.ModTime().Unix()),
			turn: make(chan struct{}, 1),
		}
	}
	command := subprocess.Guarded(program, args...)
	// These settings are variables rather than flags, so that a llama-server that lacks one ignores it, and
	// the key does not show in the list of processes. With reasoning off, the chat template is given
	// enable_thinking=false, which keeps SmolLM3 and Qwen3 from thinking aloud. A request can be cancelled only between
	// batches of its prompt, so those are small.
	command.Env = append(command.Env, "LLAMA_API_KEY="+s.Key, "LLAMA_ARG_REASONING=off", "LLAMA_ARG_CACHE_RAM=2048",
		"LLAMA_ARG_ENDPOINT_SLOTS=0", "LLAMA_ARG_BATCH=256")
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

// askProperties reports whether the model has loaded. It learns whether its chat template has tools, and which
// build the server is.
func (s *Server) askProperties(ctx context.Context) bool {
	var properties []byte
	properties, s.ready = s.get(ctx, "props")
	if gjson.GetBytes(properties, "chat_template_caps.supports_tools").Type == gjson.False {
		s.CallsTools = false
	}
	if build := gjson.GetBytes(properties, "build_info"); build.Exists() && s.openings != nil {
		s.openings.model += build.Str
	} else if s.ready {
		s.openings = nil
	}
	return s.ready
}

func (s *Server) get(ctx context.Context, path string) (body []byte, ok bool) {
	return s.send(ctx, http.MethodGet, path, nil, 5*time.Second)
}

func (s *Server) send(
	ctx context.Context, method, path string, content io.Reader, timeout time.Duration,
) (body []byte, ok bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(s.BaseURL, "v1")+path, content)
	request.Header.Set("Authorization", "Bearer "+s.Key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, false
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return body, err == nil && response.StatusCode == http.StatusOK
}
