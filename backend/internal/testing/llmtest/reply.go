package llmtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Reply answers one chat request, whose body it may read.
type Reply func(w http.ResponseWriter, r *http.Request)

type object = map[string]any

// Text streams text in word-sized pieces.
func Text(text string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		sendWords(w, text)
		finish(w, r, "stop", len(text))
	}
}

// Truncated streams text, then reports that the cap on tokens was reached.
func Truncated(text string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		sendWords(w, text)
		finish(w, r, "length", len(text))
	}
}

// Call streams one tool call. The arguments are sent as they are, valid or not.
func Call(name, jsonArguments string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		sendDelta(w, object{"tool_calls": []object{{
			"index": 0, "id": "call_" + rand.Text(), "type": "function",
			"function": object{"name": name, "arguments": ""},
		}}})
		for _, piece := range strings.SplitAfter(jsonArguments, " ") {
			sendDelta(w, object{"tool_calls": []object{{"index": 0, "function": object{"arguments": piece}}}})
		}
		finish(w, r, "tool_calls", len(jsonArguments))
	}
}

// Query calls query_database.
func Query(sql string) Reply {
	return Call("query_database", encode(object{"query": sql}))
}

// Fail answers with an HTTP error. After a temporary fault (408, 409, most 429s and 5xx) the client tries
// three times in all, so script such a fault three times. The reply tells the client not to wait between tries.
func Fail(status int, body string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// RefuseTools answers as Ollama does for a model that cannot call tools.
func RefuseTools() Reply {
	return Fail(http.StatusBadRequest,
		`{"error":{"message":"`+Model+` does not support tools","type":"api_error","param":null,"code":null}}`)
}

// Hang streams textSoFar, then blocks until the client goes.
func Hang(textSoFar string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		sendWords(w, textSoFar)
		<-r.Context().Done()
	}
}

// Cut streams textSoFar, then drops the connection. The client tries again
// only if no text had arrived, as it does after Fail.
func Cut(textSoFar string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		sendWords(w, textSoFar)
		panic(http.ErrAbortHandler)
	}
}

// Events streams each string as the data of one server-sent event, and nothing else.
func Events(data ...string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, event := range data {
			send(w, event)
		}
	}
}

func sendWords(w http.ResponseWriter, text string) {
	for _, word := range strings.SplitAfter(text, " ") {
		sendDelta(w, object{"role": "assistant", "content": word})
	}
}

func sendDelta(w http.ResponseWriter, delta object) {
	send(w, encode(object{"choices": []object{{"index": 0, "delta": delta}}}))
}

// finish ends a stream, with a usage of about four bytes to the token.
func finish(w http.ResponseWriter, r *http.Request, reason string, written int) {
	send(w, encode(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": reason}}}))
	send(w, encode(object{
		"choices": []object{},
		"usage":   object{"prompt_tokens": r.ContentLength/4 + 1, "completion_tokens": written/4 + 1},
	}))
	send(w, "[DONE]")
}

func send(w http.ResponseWriter, data string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	_ = http.NewResponseController(w).Flush()
}

func encode(value object) string {
	// Strings, numbers and maps always encode.
	text, _ := json.Marshal(value)
	return string(text)
}

// Answering returns a function to pass to Server.Respond. It answers each question by calling the query tool with
// sql, and then replies with text. A request that offers no tools gets the text at once.
func Answering(sql, text string) func(Request) Reply {
	return func(request Request) Reply {
		if request.Messages[len(request.Messages)-1].Role == "tool" || len(request.Tools) == 0 {
			return Text(text)
		}
		return Query(sql)
	}
}
