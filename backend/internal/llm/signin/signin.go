// Package signin gets an OpenRouter key through the user's browser, with OAuth's PKCE.
package signin

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/proxy"
)

// patience is how long a sign-in may take. It leaves the user time to make an account.
const patience = 15 * time.Minute

// OpenRouter calls open with the sign-in page of the API at baseURL, waits for the user to come back
// from it, and returns their new key.
func OpenRouter(ctx context.Context, baseURL string, open func(link string) error) (key string, err error) {
	page, err := url.Parse(baseURL)
	if err != nil {
		return "", err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	// The path is a secret, so that no other page can hand in a code.
	verifier, path, codes := rand.Text()+rand.Text(), "/"+rand.Text(), make(chan string, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "You can close this tab, and go back to SQL Query Agent.")
		select {
		case codes <- r.URL.Query().Get("code"):
		default:
		}
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	defer shutDown(server)

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	challenge := sha256.Sum256([]byte(verifier))
	link := url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/auth", RawQuery: url.Values{
		"callback_url": {"http://localhost:" + port + path}, "code_challenge_method": {"S256"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])},
	}.Encode()}
	unopened := make(chan struct{})
	// The call to open may not return until the browser is closed.
	go func() {
		if open(link.String()) != nil {
			close(unopened)
		}
	}()
	select {
	case code := <-codes:
		return exchange(ctx, strings.TrimRight(baseURL, "/")+"/auth/keys", code, verifier)
	case <-unopened:
		return "", problem.New(problem.Unreachable,
			"No browser could be opened. Create a key on OpenRouter’s site, and paste it in Settings.")
	case <-time.After(patience):
		return "", problem.New(problem.OutOfTime, "The sign-in was not finished in time. Start it again.")
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// shutDown lets the last reply reach the browser.
func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = server.Shutdown(ctx), server.Close()
}

func exchange(ctx context.Context, address, code, verifier string) (string, error) {
	if code == "" {
		return "", problem.New(problem.Rejected,
			"OpenRouter did not give this app access. Sign in again, and choose “Authorize”.")
	}
	body, _ := json.Marshal(map[string]string{"code": code, "code_verifier": verifier, "code_challenge_method": "S256"})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	client := &http.Client{
		Transport:     proxy.Transport,
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if problem.Is(err, problem.Unreachable) {
		return "", problem.From(err)
	}
	if err != nil {
		return "", problem.New(problem.Unreachable,
			"OpenRouter could not be reached. Check your internet connection, and sign in again.")
	}
	defer response.Body.Close()
	var reply struct{ Key string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&reply) != nil || reply.Key == "" {
		return "", problem.New(problem.Rejected, "OpenRouter did not accept the sign-in (%s). Try again.",
			response.Status)
	}
	return reply.Key, nil
}
