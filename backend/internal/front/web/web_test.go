package web_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/coder/websocket"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/front/web"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func serve(t *testing.T) *url.URL {
	t.Helper()
	return serveWith(t, llmtest.NewServer(t), 0)
}

func serveWith(t *testing.T, model *llmtest.Server, patience time.Duration) *url.URL {
	t.Helper()
	testkit.Isolate(t, model.URL)
	cfg, err := config.Load(config.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	server := &web.Server{
		Config: cfg, Service: service.New(cfg), Page: fstest.MapFS{"index.html": {Data: []byte("page")}},
		Patience: patience,
	}
	ctx, stop := context.WithCancel(t.Context())
	link, err := server.Listen(ctx, "127.0.0.1", 0)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	t.Cleanup(func() {
		if stop(); <-ended != nil {
			t.Error("the server did not end cleanly")
		}
	})
	address, _ := url.Parse(link)
	return address
}

func TestOnlyItsOwnPageWithTheTokenGetsIn(t *testing.T) {
	link := serve(t)
	token := "?" + link.RawQuery
	for _, c := range []struct {
		method, path, host, origin string
		want                       int
	}{
		{"GET", "/" + token, "", "", 200},
		{"GET", "/" + token, "localhost:" + link.Port(), "", 200},
		{"GET", "/", "", "", 401},
		{"GET", "/bridge?token=guess", "", "", 401},
		{"POST", "/upload?name=a.db", "", "", 401},
		{"GET", "/" + token, "rebound.example:" + link.Port(), "", 403},
		{"GET", "/bridge" + token, "", "http://other.example", 403},
		{"GET", "/bridge" + token, "", "null", 403},
		{"POST", "/upload" + token + "&name=a.db", "", "http://127.0.0.1:1", 403},
		{"POST", "/upload" + token + "&name=../a.db", "", "", 400},
		{"POST", "/upload" + token + "&name=a.db", "", "http://" + link.Host, 200},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, "http://"+link.Host+c.path, nil)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestCallsAreAnsweredOrRefused(t *testing.T) {
	link := serve(t)
	address := "ws://" + link.Host + "/bridge?" + link.RawQuery
	socket, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // Dial closes the body.
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.CloseNow() }()
	for call, want := range map[string]string{
		`{"id":1,"method":"OpenSample","arguments":["company"]}`:     `"name":"Sample company"`,
		`{"id":2,"method":"Stop","arguments":["s"]}`:                 `{"id":2,"value":null}`,
		`{"id":3,"method":"OpenDatabase","arguments":["r","no.db"]}`: `"kind":"bad_file"`,
		`{"id":4,"method":"Exit","arguments":[]}`:                    `"kind":"bad_input"`,
		`{"id":5,"method":"Stop","arguments":[1]}`:                   `"kind":"bad_input"`,
	} {
		if err := socket.Write(t.Context(), websocket.MessageText, []byte(call)); err != nil {
			t.Fatal(err)
		}
		if _, got, err := socket.Read(t.Context()); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s: got %s, %v", call, got, err)
		}
	}
}
