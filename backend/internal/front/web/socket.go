package web

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/front/bridge"
)

// maxCallSize leaves room for a report with its charts.
const maxCallSize = 64 << 20

// call is a page's use of one of the bridge's methods.
type call struct {
	ID        int               `json:"id"`
	Method    string            `json:"method"`
	Arguments []json.RawMessage `json:"arguments"`
}

// message is the reply to the call that has the same ID. A message with no ID is an event.
type message struct {
	ID      int                 `json:"id,omitempty"`
	Value   any                 `json:"value"`
	Problem *problem.Problem    `json:"problem,omitempty"`
	Event   *workspace.RunEvent `json:"event,omitempty"`
}

// tab is what one page can call.
type tab struct {
	*bridge.Bridge
	launchFile string
}

// LaunchFile returns the database that the app was started with, or "".
func (t tab) LaunchFile() (string, error) { return t.launchFile, nil }

// connect serves a tab's calls for as long as its socket is open. The context serving ends with the server.
func (s *Server) connect(serving context.Context, w http.ResponseWriter, r *http.Request) {
	s.tabs.Add(1)
	defer s.tabs.Done()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		// Accept has already sent the browser the reason.
		return
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(maxCallSize)
	ctx, cancel := context.WithCancel(r.Context())
	send := func(m message) {
		if wsjson.Write(ctx, socket, m) != nil {
			cancel()
		}
	}
	v := s.arrive(r.URL.Query().Get("tab"), cancel)
	v.send.Store(&send)
	methods := reflect.ValueOf(tab{bridge.New(ctx, s.Config, s.Service, v.Workspace), s.LaunchFile})
	for {
		var next call
		if wsjson.Read(ctx, socket, &next) != nil {
			break
		}
		v.calls.Go(func() {
			if err := next.reply(methods, send); err != nil {
				send(message{ID: next.ID, Problem: problem.From(err)})
			}
		})
	}
	cancel()
	s.depart(serving, v)
}

// reply carries a call out and sends the reply. It fails only if that panics.
func (c call) reply(methods reflect.Value, send func(message)) (err error) {
	defer applog.Recover(&err)
	send(c.carryOut(methods))
	return nil
}

// carryOut calls the method. Each method must return an error, either alone or after one value.
func (c call) carryOut(methods reflect.Value) message {
	malformed := message{
		ID: c.ID, Problem: problem.New(problem.BadInput, "The page and the app do not match. Reload the page."),
	}
	method := methods.MethodByName(c.Method)
	if !method.IsValid() || method.Type().NumIn() != len(c.Arguments) {
		return malformed
	}
	var arguments []reflect.Value
	for i, encoded := range c.Arguments {
		argument := reflect.New(method.Type().In(i))
		if json.Unmarshal(encoded, argument.Interface()) != nil {
			return malformed
		}
		arguments = append(arguments, argument.Elem())
	}
	returned := method.Call(arguments)
	if err, failed := returned[len(returned)-1].Interface().(error); failed {
		return message{ID: c.ID, Problem: problem.From(err)}
	}
	return message{ID: c.ID, Value: returned[0].Interface()}
}
