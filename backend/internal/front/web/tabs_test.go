package web_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

type page struct {
	*testing.T
	socket *websocket.Conn
}

func load(t *testing.T, link *url.URL, tab string) page {
	t.Helper()
	address := "ws://" + link.Host + "/bridge?" + link.RawQuery + "&tab=" + tab
	socket, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // Dial closes the body.
	if err != nil {
		t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return page{t, socket}
}

// await returns the next message that has something at a path.
func (p page) await(path string) gjson.Result {
	p.Helper()
	for {
		_, message, err := p.socket.Read(p.Context())
		if err != nil {
			p.Fatal(err)
		}
		if gjson.GetBytes(message, path).Exists() {
			return gjson.ParseBytes(message)
		}
	}
}

func (p page) call(method string, arguments ...any) gjson.Result {
	p.Helper()
	call := map[string]any{"id": 1, "method": method, "arguments": arguments}
	if err := wsjson.Write(p.Context(), p.socket, call); err != nil {
		p.Fatal(err)
	}
	reply := p.await("id")
	if reply.Get("problem").Exists() {
		p.Fatalf("%s: %s", method, reply)
	}
	return reply.Get("value")
}

// slowModel holds its first reply back. It reports on asked when the request has come and on dropped if the app
// hangs up, and replies when proceed is closed.
type slowModel struct {
	*llmtest.Server
	asked, dropped, proceed chan struct{}
}

func newSlowModel(t *testing.T) slowModel {
	m := slowModel{llmtest.NewServer(t), make(chan struct{}), make(chan struct{}), make(chan struct{})}
	m.Script(func(w http.ResponseWriter, r *http.Request) {
		close(m.asked)
		select {
		case <-m.proceed:
			llmtest.Query("SELECT name FROM departments")(w, r)
		case <-r.Context().Done():
			close(m.dropped)
		}
	})
	return m
}

// ask starts a question on a sample, and returns the sample's id once the model has the question.
func (p page) ask(model slowModel) string {
	database := p.call("OpenSample", "company").Get("id").Str
	p.call("Ask", map[string]string{"run": "r", "database": database, "conversation": "c", "question": "Which?"})
	<-model.asked
	return database
}

func TestAReloadedTabRejoinsItsQuestion(t *testing.T) {
	model := newSlowModel(t)
	model.Script(llmtest.Text("Here they are."))
	link := serveWith(t, model.Server, time.Hour)
	first := load(t, link, "mine")
	first.call("OpenSample", "finance")
	database := first.ask(model)
	if other := load(t, link, "other").call("Rejoin"); other.Raw != `{"databases":[],"runs":[]}` {
		t.Errorf("another tab was given %s", other)
	}

	// The first reload comes after its socket has closed, and the second before.
	_ = first.socket.CloseNow()
	load(t, link, "mine").call("Rejoin")
	last := load(t, link, "mine")
	ongoing := last.call("Rejoin")
	if ongoing.Get("databases.#.id").Raw != `["`+database+`"]` || ongoing.Get("runs.#.request.run").Raw != `["r"]` {
		t.Fatalf("got %s", ongoing)
	}
	close(model.proceed)
	answer := last.await("event.answer").Get("event.answer")
	rows := last.call("Page", map[string]string{"database": database, "result": answer.Get("result.id").Str}, 0, 1)
	if answer.Get("status").Str != "answered" || rows.Get("rows.#").Int() != 1 {
		t.Errorf("got %s with the rows %s", answer, rows)
	}
}

func TestAQuestionEndsIfItsPageDoesNotComeBack(t *testing.T) {
	for tab, patience := range map[string]time.Duration{"closed": time.Nanosecond, "": time.Hour} {
		t.Run("tab="+tab, func(t *testing.T) {
			model := newSlowModel(t)
			link := serveWith(t, model.Server, patience)
			gone := load(t, link, tab)
			gone.ask(model)
			_ = gone.socket.CloseNow()
			<-model.dropped
			if ongoing := load(t, link, tab).call("Rejoin"); ongoing.Get("runs.#").Int() != 0 {
				t.Errorf("got %s", ongoing)
			}
		})
	}
}
