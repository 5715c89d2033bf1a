// Package llamatest stands in for the Hugging Face hub and for llama-server.
package llamatest

import (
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
	"testing"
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

const magic = "GGUF"

// Weights writes a stand-in for a model's file. A stand-in llama-server that loads it passes requests on to modelURL.
func Weights(t testing.TB, modelURL string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "own.gguf")
	content := magic + strings.TrimSuffix(modelURL, "/v1") + strings.Repeat(" ", 1<<20)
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
	target, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(string(weights), magic)))
	if err != nil || target.Host == "" {
		fmt.Fprintln(os.Stderr, "error loading model: these are no weights")
		os.Exit(1)
	}
	serve := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY"):
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/health":
		case r.URL.Path == "/props":
			fmt.Fprintf(w, `{"default_generation_settings": {"n_ctx": %s}}`, flag("--ctx-size"))
		default:
			// Otherwise the server closes the request's body as the reply begins, which can break the proxy's stream.
			_ = http.NewResponseController(w).EnableFullDuplex()
			relay := httputil.NewSingleHostReverseProxy(target)
			relay.ModifyResponse = dieIfTold
			relay.ServeHTTP(w, r)
		}
	}
	_ = http.ListenAndServe(flag("--host")+":"+flag("--port"), http.HandlerFunc(serve))
	os.Exit(1)
}
