//go:build window && linux

package windowtest

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// inspector evaluates JavaScript in the page, through WebKit's remote inspector.
type inspector struct {
	socket *websocket.Conn
	target string
	lastID int
}

// targetEvent is the envelope in which the page's own messages travel.
type targetEvent struct {
	Method string
	Params struct {
		TargetInfo struct{ TargetID, Type string }
		Message    string
	}
}

type evaluation struct {
	ID     int
	Error  *struct{ Message string }
	Result struct {
		WasThrown bool
		Result    struct {
			Value       json.RawMessage
			Description string
		}
	}
}

func dialInspector(ctx context.Context, address string) (*inspector, error) {
	socket, _, err := websocket.Dial(ctx, "ws://"+address+"/socket/1/1/WebPage", nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	for {
		var event targetEvent
		if err := wsjson.Read(ctx, socket, &event); err != nil {
			_ = socket.CloseNow()
			return nil, err
		}
		if event.Method == "Target.targetCreated" && event.Params.TargetInfo.Type == "page" {
			return &inspector{socket: socket, target: event.Params.TargetInfo.TargetID}, nil
		}
	}
}

// evaluate decodes the expression's value into value.
func (i *inspector) evaluate(ctx context.Context, expression string, value any) error {
	params := map[string]any{"expression": expression, "returnByValue": true}
	if err := i.send(ctx, "Runtime.evaluate", params); err != nil {
		return err
	}
	reply, err := i.receive(ctx)
	switch {
	case err != nil:
		return err
	case reply.Error != nil:
		return fmt.Errorf("evaluate %s: %s", expression, reply.Error.Message)
	case reply.Result.WasThrown:
		return fmt.Errorf("evaluate %s: %s", expression, reply.Result.Result.Description)
	}
	return json.Unmarshal(reply.Result.Result.Value, value)
}

func (i *inspector) send(ctx context.Context, method string, params any) error {
	i.lastID++
	message, err := json.Marshal(map[string]any{"id": i.lastID, "method": method, "params": params})
	if err != nil {
		return err
	}
	return wsjson.Write(ctx, i.socket, map[string]any{
		"id":     i.lastID,
		"method": "Target.sendMessageToTarget",
		"params": map[string]any{"targetId": i.target, "message": string(message)},
	})
}

func (i *inspector) receive(ctx context.Context) (reply evaluation, err error) {
	for reply.ID != i.lastID {
		var event targetEvent
		if err := wsjson.Read(ctx, i.socket, &event); err != nil {
			return reply, err
		}
		if event.Method == "Target.dispatchMessageFromTarget" {
			reply = evaluation{}
			if err := json.Unmarshal([]byte(event.Params.Message), &reply); err != nil {
				return reply, err
			}
		}
	}
	return reply, nil
}
