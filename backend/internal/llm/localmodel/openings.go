package localmodel

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/llm"
)

const (
	// minOpening is the length of the shortest opening that is worth keeping, in bytes.
	minOpening = 400
	// These bound the kept openings: their size together, and how long after their last use they stay.
	openingsBudget = 1 << 30
	openingsLast   = 30 * 24 * time.Hour

	stateEnding, textEnding = ".state", ".text"
)

// openings keeps on disk what the model has made of each prompt's opening: its instructions and its tables. A
// processor takes up to minutes to read those, and a fraction of a second to load them again. A question is never kept.
//
// The server reuses only as much of a loaded state as a prompt really shares with it, so a wrong choice of state
// costs time and nothing else.
type openings struct {
	server *Server
	dir    string
	// model tells the weights and the server's build apart, because a state suits only those that made it.
	model string
	// turn is held while the server's state is loaded or saved. It guards last, which is the opening that the server
	// has read most recently.
	turn chan struct{}
	last string
}

// prepare has the server hold a request's opening, by loading as much of it as was kept and reading the rest. If
// anything fails the request simply takes longer.
func (o *openings) prepare(ctx context.Context, client llm.Model, request llm.Request) {
	if o == nil || len(request.Messages) < 2 || len(request.Messages[0].Text()) < minOpening {
		return
	}
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return
	}
	text := fmt.Sprintln(o.model, request.Tools) + request.Messages[0].Text()
	if text == o.last {
		return
	}
	name, kept := o.closest(text)
	shared := sharedLength(text, kept)
	isLoaded := shared >= minOpening && shared > sharedLength(text, o.last) && o.call(ctx, "restore", name)
	if o.last = text; isLoaded && kept == text {
		_ = os.Chtimes(filepath.Join(o.dir, name+textEnding), time.Time{}, time.Now())
		return
	}
	request.Messages = []llm.Message{request.Messages[0], {Role: llm.User, Parts: llm.Tagged(llm.Words, "?")}}
	request.MaxTokens, request.Shape, request.Scored = 1, nil, false
	if _, err := client.Reply(ctx, request, func(string) {}); err != nil {
		// The server has read some of it, and keeps that.
		o.last = text[:len(text)-1]
		return
	}
	name = fmt.Sprintf("%.12x", sha256.Sum256([]byte(text)))
	// The text is written last, so a state that was cut short is never chosen.
	if o.call(ctx, "save", name) && os.Chmod(filepath.Join(o.dir, name+stateEnding), 0o600) == nil {
		_ = os.WriteFile(filepath.Join(o.dir, name+textEnding), []byte(text), 0o600)
	}
	o.trim()
}

// closest finds the kept opening that shares the longest start with text.
func (o *openings) closest(text string) (name, kept string) {
	for _, file := range o.files(textEnding) {
		content, _ := os.ReadFile(filepath.Join(o.dir, file.Name()))
		if other := string(content); other == text || sharedLength(text, other) > sharedLength(text, kept) {
			name, kept = strings.TrimSuffix(file.Name(), textEnding), other
		}
	}
	return name, kept
}

func sharedLength(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// files lists the folder's files with an ending, the newest first.
func (o *openings) files(ending string) (found []os.FileInfo) {
	entries, _ := os.ReadDir(o.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ending) {
			found = append(found, info)
		}
	}
	slices.SortFunc(found, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return found
}

// trim deletes the openings that were used longest ago, and the states that have no text.
func (o *openings) trim() {
	room, wanted := int64(openingsBudget), map[string]bool{}
	for _, text := range o.files(textEnding) {
		state := strings.TrimSuffix(text.Name(), textEnding) + stateEnding
		if info, err := os.Stat(filepath.Join(o.dir, state)); err == nil && time.Since(text.ModTime()) < openingsLast {
			room -= info.Size()
			wanted[text.Name()], wanted[state] = room >= 0, room >= 0
		}
	}
	for _, file := range o.files("") {
		if !wanted[file.Name()] {
			_ = os.Remove(filepath.Join(o.dir, file.Name()))
		}
	}
}

// call has the server save its state under a name, or restore it. It reports whether that worked.
func (o *openings) call(ctx context.Context, action, name string) bool {
	body, _ := json.Marshal(map[string]string{"filename": name + stateEnding})
	_, ok := o.server.send(ctx, http.MethodPost, "slots/0?action="+action, bytes.NewReader(body), time.Minute)
	return ok
}
