package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
)

const maxLineSize = 1 << 20

// input reads the lines of a conversation. At a terminal they can be edited, and otherwise they are read as
// they come.
type input struct {
	editor      *liner.State
	historyFile string
	scanner     *bufio.Scanner
}

func (p *program) openInput() *input {
	if !isTerminal(p.stdin) || !isTerminal(p.stdout) {
		scanner := bufio.NewScanner(p.stdin)
		scanner.Buffer(nil, maxLineSize)
		return &input{scanner: scanner}
	}
	in := &input{editor: liner.NewLiner(), historyFile: filepath.Join(p.config.DataDir(), "typed-history.txt")}
	in.editor.SetMultiLineMode(true)
	// There may be no history yet.
	history, _ := os.ReadFile(in.historyFile)
	for line := range strings.Lines(string(history)) {
		in.editor.AppendHistory(strings.TrimSpace(line))
	}
	return in
}

func (in *input) isTerminal() bool { return in.editor != nil }

// read returns io.EOF at the end of the input.
func (in *input) read(ctx context.Context, prompt string) (string, error) {
	type outcome struct {
		line string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		var got outcome
		defer func() { done <- got }()
		defer applog.Recover(&got.err)
		got.line, got.err = in.next(prompt)
	}()
	select {
	case got := <-done:
		return got.line, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (in *input) next(prompt string) (string, error) {
	if in.isTerminal() {
		line, err := in.editor.Prompt(prompt)
		if strings.TrimSpace(line) != "" {
			in.remember(line)
		}
		return line, err
	}
	switch {
	case in.scanner.Scan():
		return strings.TrimPrefix(in.scanner.Text(), "\ufeff"), nil
	case errors.Is(in.scanner.Err(), bufio.ErrTooLong):
		return "", problem.New(problem.BadInput,
			"A line of the input is longer than %d MB. Give one question on each line.", maxLineSize>>20)
	case in.scanner.Err() != nil:
		return "", in.scanner.Err()
	}
	return "", io.EOF
}

// remember adds a line to the history. It ignores a failure, since a conversation can do without its history.
func (in *input) remember(line string) {
	in.editor.AppendHistory(line)
	_ = sharedfile.Update(in.historyFile, func(old []byte) ([]byte, error) {
		lines := append(slices.Collect(bytes.Lines(old)), []byte(line+"\n"))
		return slices.Concat(lines[max(len(lines)-liner.HistoryLimit, 0):]...), nil
	})
}

func (in *input) close() {
	if in.isTerminal() {
		_ = in.editor.Close()
	}
}
