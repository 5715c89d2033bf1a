package localmodel_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func setUp(
	t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool,
) (manager *localmodel.Manager, weights string) {
	t.Helper()
	t.Setenv("PATH", llamatest.ServerFolder(t))
	weights = llamatest.Weights(t, llmtest.NewServer(t).URL)
	manager = localmodel.NewManager(t.TempDir(), llamatest.Hub(t, weights, intercept))
	t.Cleanup(manager.Stop)
	return manager, weights
}

func isListening(baseURL string) bool {
	address, _ := url.Parse(baseURL)
	connection, err := net.Dial("tcp", address.Host)
	return err == nil && connection.Close() == nil
}

func TestADownloadIsContinuedAndChecked(t *testing.T) {
	var mu sync.Mutex
	var ranges []string
	var content []byte
	manager, weights := setUp(t, func(w http.ResponseWriter, r *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		switch ranges = append(ranges, r.Header.Get("Range")); len(ranges) {
		case 1:
			_, _ = w.Write(make([]byte, len(content)))
		case 2:
			_, _ = w.Write(content[:5000])
		}
		return len(ranges) <= 2
	})
	content, _ = os.ReadFile(weights)
	var last localmodel.Progress
	manager.Report = func(progress localmodel.Progress) { last = progress }
	for _, want := range []string{"arrived damaged", "interrupted", "<nil>", "<nil>"} {
		if _, err := manager.Serve(t.Context(), "qwen3-1.7b"); !strings.Contains(fmt.Sprint(err), want) ||
			manager.IsDownloaded("qwen3-1.7b") != (err == nil) {
			t.Fatalf("got %v, want %s", err, want)
		}
	}
	if fmt.Sprintf("%q", ranges) != `["" "" "bytes=5000-"]` || last.Done != int64(len(content)) ||
		last.Total != last.Done {
		t.Errorf("asked for %q, and reported %+v", ranges, last)
	}
	if server, _ := manager.Serve(t.Context(), ""); server.Model != "qwen3-1.7b" {
		t.Errorf("with no name, %s was taken over the one that is there", server.Model)
	}
}

func TestOnlyAModelThatWasMeasuredInDirectModeForgoesTools(t *testing.T) {
	manager, _ := setUp(t, nil)
	for id, want := range map[string]bool{"smollm3-3b": false, "qwen3-4b": true} {
		server, err := manager.Serve(t.Context(), id)
		if err != nil || server.CallsTools != want {
			t.Fatalf("%s: got %+v (%v)", id, server, err)
		}
	}
	if server, err := manager.Serve(t.Context(), ""); err != nil || server.Model != "qwen3-4b" {
		t.Errorf("with no name, a downloaded Qwen model gave way to %+v (%v)", server, err)
	}
}

func TestEachObstacleIsNamed(t *testing.T) {
	manager, weights := setUp(t, func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	if err := os.WriteFile(weights, []byte("GGUF"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"qwen3-4b": "refused the download (403", "nothing": "no model or file", os.Args[0]: "not a GGUF file",
		weights: "(exit code 1). It may be too large for this computer, or its file may be damaged. " +
			"Try again, or choose another. llama-server said: error loading model: these are no weights",
	} {
		if _, err := manager.Serve(t.Context(), name); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	t.Setenv("PATH", "")
	if _, err := manager.Serve(t.Context(), ""); err == nil || err.Error() != manager.Status().Obstacle {
		t.Errorf("with no llama-server: got %v", err)
	}
}

func TestAServerThatDiesInACallSaysHowAndIsStartedAgain(t *testing.T) {
	manager, _ := setUp(t, nil)
	model := llmtest.NewServer(t)
	weights := llamatest.Weights(t, model.URL)
	for _, c := range []struct {
		reply llmtest.Reply
		want  string
	}{
		{llamatest.Die("7"), "The model on this computer stopped (exit code 7)."},
		{llamatest.Die("kill"), "(exit code 137, signal: killed). The computer may have run out of memory."},
		{llmtest.RefuseTools(), "The model on this computer refused the request"},
		{llmtest.Text("ok"), "<nil>"},
	} {
		model.Script(c.reply)
		server, err := manager.Serve(t.Context(), weights)
		if err != nil {
			t.Fatal(err)
		}
		client := provider.New(provider.Endpoint{Provider: provider.Builtin, BaseURL: server.BaseURL, Key: server.Key})
		_, err = server.Watch(client).Reply(t.Context(), llm.Request{}, nil)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTheServerEndsWithItsProgram(t *testing.T) {
	const variable = "TEST_WEIGHTS"
	if weights := os.Getenv(variable); weights != "" {
		server, _ := localmodel.NewManager("", "").Serve(t.Context(), weights)
		fmt.Println(server.BaseURL)
		time.Sleep(time.Hour)
	}
	manager, weights := setUp(t, nil)
	server, err := manager.Serve(t.Context(), weights)
	if err != nil || !isListening(server.BaseURL) {
		t.Fatal(err)
	}
	if manager.Stop(); isListening(server.BaseURL) {
		t.Error("the server outlived Stop")
	}

	program := exec.Command(os.Args[0], "-test.run", t.Name())
	program.Env = append(os.Environ(), variable+"="+weights)
	output, _ := program.StdoutPipe()
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	var address string
	_, _ = fmt.Fscanln(output, &address)
	wasListening := isListening(address)
	_, _ = program.Process.Kill(), program.Wait()
	for deadline := time.Now().Add(time.Minute); isListening(address) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if !wasListening || isListening(address) {
		t.Errorf("listening before the kill: %v; after it: %v", wasListening, isListening(address))
	}
}
