package signin_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/signin"
)

func visit(link string) error {
	response, err := http.Get(link)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestSigningIn(t *testing.T) {
	challenges, code := make(chan string, 3), "?code=right"
	routes := http.NewServeMux()
	routes.HandleFunc("GET /auth", func(w http.ResponseWriter, r *http.Request) {
		challenges <- r.FormValue("code_challenge_method") + r.FormValue("code_challenge")
		callback, _ := url.Parse(r.FormValue("callback_url"))
		_ = visit("http://" + callback.Host + "/?code=forged")
		http.Redirect(w, r, callback.String()+code, http.StatusFound)
	})
	routes.HandleFunc("POST /api/v1/auth/keys", func(w http.ResponseWriter, r *http.Request) {
		var given map[string]string
		_ = json.NewDecoder(r.Body).Decode(&given)
		sum := sha256.Sum256([]byte(given["code_verifier"]))
		if given["code"] == "right" && len(given["code_verifier"]) >= 43 &&
			<-challenges == "S256"+base64.RawURLEncoding.EncodeToString(sum[:]) {
			fmt.Fprint(w, `{"key": "new-key"}`)
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	base := server.URL + "/api/v1"

	if key, err := signin.OpenRouter(t.Context(), base, visit); key != "new-key" || err != nil {
		t.Errorf("got %q, %v", key, err)
	}
	for _, code = range []string{"?code=stale", ""} {
		if _, err := signin.OpenRouter(t.Context(), base, visit); !problem.Is(err, problem.Rejected) {
			t.Errorf("with %q: got %v", code, err)
		}
	}
	noBrowser := func(string) error { return errors.New("no browser") }
	if _, err := signin.OpenRouter(t.Context(), base, noBrowser); !problem.Is(err, problem.Unreachable) {
		t.Errorf("with no browser: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	giveUp := func(string) error { cancel(); return nil }
	if _, err := signin.OpenRouter(ctx, base, giveUp); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
