package release_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// page calls `sql-agent ui` as the app's page does. It knows only JSON, so that Go's types are free to change.
type page struct {
	t    *testing.T
	link *url.URL
	// quit ends the program and waits for it. A release's program is killed without warning.
	quit   func()
	socket *websocket.Conn
	calls  int
	events []object
}

func openPage(t *testing.T, flags ...string) *page {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	output, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stdout.Close()
		args := append([]string{"ui", "--json", "--no-open", "--port", "0"}, flags...)
		execute(ctx, args, strings.NewReader(""), stdout, os.Stderr)
	}()
	p := &page{t: t, quit: func() { cancel(); <-ended }}
	t.Cleanup(p.quit)

	var announced object
	check(t, json.NewDecoder(output).Decode(&announced))
	go func() { _, _ = io.Copy(io.Discard, output) }()
	if announced["error"] != "" {
		t.Fatalf("ui printed %v", announced)
	}
	var err error
	p.link, err = url.Parse(text(announced, "url"))
	check(t, err)
	address := "ws://" + p.link.Host + "/bridge?" + p.link.RawQuery
	p.socket, _, err = websocket.Dial(ctx, address, nil) //nolint:bodyclose // The library closes it.
	check(t, err)
	p.socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = p.socket.CloseNow() })
	return p
}

// receive reads one message, and keeps it if it is an event. Its time limit only turns a hang into a failure.
func (p *page) receive() (message object) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	check(p.t, wsjson.Read(ctx, p.socket, &message))
	if event, is := message["event"].(object); is {
		p.events = append(p.events, event)
	}
	return message
}

// try returns the whole reply to a call, which holds either a value or a problem.
func (p *page) try(method string, arguments ...any) object {
	p.t.Helper()
	p.calls++
	check(p.t, wsjson.Write(p.t.Context(), p.socket, object{"id": p.calls, "method": method, "arguments": arguments}))
	for {
		if reply := p.receive(); reply["id"] == float64(p.calls) {
			return reply
		}
	}
}

func (p *page) call(method string, arguments ...any) any {
	p.t.Helper()
	reply := p.try(method, arguments...)
	if reply["problem"] != nil {
		p.t.Fatalf("%s%v: %v", method, arguments, reply["problem"])
	}
	return reply["value"]
}

// await returns a run's first event of a type.
func (p *page) await(run, eventType string) object {
	p.t.Helper()
	for next := 0; ; next++ {
		for next == len(p.events) {
			p.receive()
		}
		if event := p.events[next]; event["run"] == run && event["type"] == eventType {
			return event
		}
	}
}

// open returns the id of the database.
func (p *page) open(path string) string {
	p.t.Helper()
	return text(p.call("OpenDatabase", rand.Text(), path), "id")
}

func job(database string) object { return object{"run": rand.Text(), "database": database} }

func request(database, conversation, question string) object {
	return object{"run": rand.Text(), "database": database, "conversation": conversation, "question": question}
}

// answer starts a run with Ask or Investigate, and waits for its answer.
func (p *page) answer(method string, request object) any {
	p.t.Helper()
	p.call(method, request)
	return p.await(text(request, "run"), "end")["answer"]
}

// export downloads every row of a result as CSV.
func (p *page) export(database, result string) string {
	p.t.Helper()
	saved := p.call("Export", job(database), object{"result": result, "format": "csv", "title": "Rows"})
	status, content := p.fetch(http.MethodGet, text(saved, "link"), "")
	if status != http.StatusOK {
		p.t.Fatalf("the download failed with status %d: %s", status, content)
	}
	return content
}

func (p *page) fetch(method, route, body string) (status int, content string) {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), method, "http://"+p.link.Host+route,
		strings.NewReader(body))
	check(p.t, err)
	response, err := http.DefaultClient.Do(request)
	check(p.t, err)
	defer response.Body.Close()
	received, err := io.ReadAll(response.Body)
	check(p.t, err)
	return response.StatusCode, string(received)
}
