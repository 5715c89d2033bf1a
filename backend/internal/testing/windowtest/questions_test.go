//go:build window && linux

package windowtest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/testing/windowtest"
)

var appVariable = regexp.MustCompile(
	`^(SQL_AGENT_|SQL_PLANNER_|LOCAL_MODEL_|OPENROUTER_|OPENAI_|GOOGLE_|ANTHROPIC_|GTK_THEME=)`)

// TestQuestions asks the model that the environment names, and saves each answer for a
// person to judge. Each line of the questions file starts a conversation, except that
// a line beginning with "+" follows up on the one before.
func TestQuestions(t *testing.T) {
	questionsFile := os.Getenv("SQL_AGENT_WINDOW_QUESTIONS")
	database := os.Getenv("SQL_AGENT_WINDOW_DATABASE")
	folder := os.Getenv("SQL_AGENT_WINDOW_SCREENSHOTS")
	if questionsFile == "" || database == "" || folder == "" {
		t.Skip("set SQL_AGENT_WINDOW_QUESTIONS, SQL_AGENT_WINDOW_DATABASE and SQL_AGENT_WINDOW_SCREENSHOTS " +
			"to absolute paths")
	}
	questions := readLines(t, questionsFile)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !appVariable.MatchString(variable) })
	w := windowtest.NewDesktop(t, env...).Launch(strings.Split(database, "\n")...)
	// A spreadsheet opens with a preview to confirm.
	if len(w.Texts(dialog)) > 0 {
		w.Click("Looks right")
		w.WaitForAll(dialog)
	}

	for i, line := range questions {
		question, followsUp := strings.CutPrefix(line, "+")
		if !followsUp {
			w.Click("New conversation")
			w.WaitForAll("article")
		}
		turn := len(w.Texts("article")) + 1
		w.Ask(strings.TrimSpace(question))
		status := w.WaitForAnswer(turn, 15*time.Minute)
		t.Logf("%s: %s", status, question)
		saveAnswer(t, w, status, filepath.Join(folder, fmt.Sprintf("%02d", i+1)))
	}
}

func saveAnswer(t *testing.T, w *windowtest.Window, status, name string) {
	t.Helper()
	w.Screenshot(name + ".png")
	if len(w.Texts("article:last-child details")) > 0 {
		w.Click("How this was worked out")
		w.WaitFor("article:last-child details[open]", "")
	}
	text := fmt.Sprintf("%s\n\n%s\n", status, w.Texts("article:last-child")[0])
	if err := os.WriteFile(name+".txt", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readLines(t *testing.T, path string) (lines []string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s holds no questions", path)
	}
	return lines
}
