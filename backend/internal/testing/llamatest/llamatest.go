// Package llamatest stands in for the Hugging Face hub and for llama-server.
package llamatest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

// Hub serves a file as every model, in the hub's way: the checksum comes with a redirect to the storage.
// Unless it is nil, intercept sees each request for the content first, and reports whether it has dealt with it.
func Hub(t testing.TB, weights string, intercept func(http.ResponseWriter, *http.Request) bool) (address string) {
	t.Helper()
	file, err := os.Open(weights)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/{owner}/{repository}/resolve/main/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, hash.Sum(nil)))
		w.Header().Set("X-Linked-Size", strconv.FormatInt(size, 10))
		http.Redirect(w, r, "/storage", http.StatusFound)
	})
	routes.HandleFunc("/storage", func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			http.ServeFile(w, r, weights)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

const magic, savesState = "GGUF", " saves"

// Weights writes a stand-in for a model's file. A stand-in llama-server that loads it passes requests on to modelURL.
func Weights(t testing.TB, modelURL string) (path string) { return weights(t, modelURL, "") }

// SavingWeights is like Weights, but the server can also save and restore its state, which is the last request.
func SavingWeights(t testing.TB, modelURL string) (path string) {
	return weights(t, modelURL, savesState)
}

func weights(t testing.TB, modelURL, ability string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "own.gguf")
	content := magic + strings.TrimSuffix(modelURL, "/v1") + ability + strings.Repeat(" ", 1<<20)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// ServerFolder returns a folder to put on the PATH. Its llama-server is a link to the test program itself.
func ServerFolder(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("skipped: the stand-in for llama-server needs a name without .exe, and signals")
	}
	self, _ := os.Executable()
	folder := t.TempDir()
	if err := os.Symlink(self, filepath.Join(folder, "llama-server")); err != nil {
		t.Skipf("skipped: no link can be made here (%v)", err)
	}
	return folder
}

const dieHeader = "X-Die"

// Die is a model's reply that makes the stand-in llama-server exit with a code or, given "kill", be killed.
func Die(how string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(dieHeader, how) }
}

func dieIfTold(response *http.Response) error {
	how := response.Header.Get(dieHeader)
	if code, err := strconv.Atoi(how); err == nil {
		os.Exit(code)
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && how == "kill" {
		return self.Kill()
	}
	return nil
}

// init turns the test program into the stand-in for llama-server, when it is started under that name.
func init() {
	if filepath.Base(os.Args[0]) != "llama-server" {
		return
	}
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	weights, _ := os.ReadFile(flag("--model"))
	address, saves := strings.CutSuffix(strings.TrimSpace(strings.TrimPrefix(string(weights), magic)), savesState)
	target, err := url.Parse(address)
	if err != nil || target.Host == "" {
		fmt.Fprintln(os.Stderr, "error loading model: these are no weights")
		os.Exit(1)
	}
	var state atomic.Pointer[[]byte]
	serve := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		stateFile := filepath.Join(flag("--slot-save-path"), gjson.GetBytes(body, "filename").Str)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY"):
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/health":
		case r.URL.Path == "/props" && saves:
			fmt.Fprint(w, `{"build_info": "b1"}`)
		case r.URL.Query().Get("action") == "save":
			_ = os.WriteFile(stateFile, *state.Load(), 0o644)
		case r.URL.Query().Get("action") == "restore":
			if saved, _ := os.ReadFile(stateFile); len(saved) == 0 {
				w.WriteHeader(http.StatusBadRequest)
			}
		case r.URL.Path == "/props":
			fmt.Fprintf(w, `{"default_generation_settings": {"n_ctx": %s}}`, flag("--ctx-size"))
		default:
			state.Store(&body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			relay := httputil.NewSingleHostReverseProxy(target)
			relay.ModifyResponse = dieIfTold
			relay.ServeHTTP(w, r)
		}
	}
	_ = http.ListenAndServe(flag("--host")+":"+flag("--port"), http.HandlerFunc(serve))
	os.Exit(1)
}
