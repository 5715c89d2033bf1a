//go:build window && linux

package windowtest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

func TestSigningInLeadsToAnAnswerInThreeClicks(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Query("SELECT count(*) FROM products"), llmtest.Text("Here it is."))
	target, _ := url.Parse(strings.TrimSuffix(model.URL, "/v1"))
	routes := http.NewServeMux()
	routes.Handle("/v1/", httputil.NewSingleHostReverseProxy(target))
	routes.HandleFunc("/v1/auth/keys", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"key": "signed-in"}`)
	})
	routes.HandleFunc("/auth", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("callback_url")+"?code=1", http.StatusFound)
	})
	openRouter := httptest.NewServer(routes)
	defer openRouter.Close()
	browser := t.TempDir()
	const followLink = "#!/bin/sh\nexec curl --silent --location \"$1\"\n"
	if err := os.WriteFile(filepath.Join(browser, "xdg-open"), []byte(followLink), 0o700); err != nil {
		t.Fatal(err)
	}
	w := windowtest.NewDesktop(t, "PATH="+browser+":"+os.Getenv("PATH"), "OPENROUTER_BASE_URL="+openRouter.URL+"/v1",
		"SQL_AGENT_LOCAL_SERVERS="+openRouter.URL+"/none", "SQL_AGENT_MEMORY_ENABLED=false").Launch()

	w.Click("Try a sample")
	// This card comes a moment later, and moves the questions.
	w.WaitFor("main", "may not be meant to count")
	w.Click("How many orders were placed")
	w.WaitFor("article", "as soon as you have chosen")
	w.Click("Sign in with OpenRouter")
	w.WaitFor(prose, "Here it is.")
	if key := model.Requests()[0].Header.Get("Authorization"); key != "Bearer signed-in" {
		t.Errorf("got %q", key)
	}
}

func TestADownloadIsPausedAndTheModelReadsAheadOfTheQuestion(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Text(""))
	model.Respond(answeringInEitherMode("SELECT count(*) FROM orders", "There are 4."))
	weights := llamatest.Weights(t, model.URL)
	content, _ := os.ReadFile(weights)
	var stalled atomic.Bool
	hub := llamatest.Hub(t, weights, func(w http.ResponseWriter, r *http.Request) bool {
		if stalled.Swap(true) {
			return false
		}
		_, _ = w.Write(content[:400_000])
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		return true
	})
	w := windowtest.NewDesktop(t, "PATH="+llamatest.ServerFolder(t), "HF_ENDPOINT="+hub, "SQL_AGENT_LOCAL_SERVERS="+hub,
		"SQL_AGENT_MEMORY_ENABLED=false").Launch(ordersFile(t))

	w.Click("Download (")
	w.WaitFor(".download", "400 kB of 1 MB")
	keep(w, "download")
	w.Click("Pause")
	w.Click("Continue")
	w.WaitForAll(".download")

	w.Fill("Your question", "How many?")
	w.Await("the model to be given the schema", func() bool { return len(model.Requests()) == 1 })
	w.Press("Return")
	w.WaitFor(prose, "There are 4.")
	ahead, asked := model.Requests()[0], model.Requests()[1]
	if !strings.Contains(ahead.Messages[0].Content, "orders") || strings.Contains(ahead.Body, "How many?") ||
		!strings.HasPrefix(asked.Messages[0].Content, ahead.Messages[0].Content) {
		t.Errorf("read ahead: %s\nasked: %s", ahead.Body, asked.Body)
	}
}
