//go:build window && linux

package windowtest_test

import (
	"bytes"
	"io/fs"
	"os"
	"testing"

	"sqlqueryagent/backend/internal/testing/keyringtest"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

const key = "sk-window-test-7f3a9c"

func TestKeySurvivesARestartInTheKeyringOnly(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Query("SELECT count(*) FROM orders"), llmtest.Text("There are 4."))
	desktop := desktopWith(t, model)
	w := desktop.Launch()
	saveKey(w)
	w.WaitForAll(dialog)
	w.Quit()

	w = desktop.Launch(ordersFile(t))
	w.Ask("How many orders?")
	w.WaitForAll(prose, "There are 4.")
	w.Click("Settings")
	w.WaitFor(dialog, "saved in this computer’s secure password store")
	w.Quit()

	wantKeySent(t, model)
	wantInNoFile(t, desktop.Home, key)
}

func TestWithoutAKeyringTheKeyIsHeldInMemory(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Query("SELECT count(*) FROM orders"), llmtest.Text("There are 4."))
	desktop := desktopWith(t, model, keyringtest.Absent(t)...)
	w := desktop.Launch(ordersFile(t))

	saveKey(w)
	w.WaitFor(dialog, "kept only until you close the app")
	w.WaitFor(dialog+" .notice.caution", "key")

	// A field that was emptied and folded away is shown again, and is not saved as 0.
	w.Click("Advanced")
	w.Fill("Retries", "1")
	w.Press("BackSpace")
	w.Click("Advanced")
	w.WaitForAll("details[open]")
	w.Click("Save")
	w.WaitFor("details[open] input:invalid:focus", "")
	keep(w, "emptied-retries")
	w.Click("Close")
	w.Ask("How many orders?")
	w.WaitForAll(prose, "There are 4.")
	w.Quit()

	wantKeySent(t, model)
	wantInNoFile(t, desktop.Home, key)
}

func saveKey(w *windowtest.Window) {
	w.Click("Settings")
	w.Click("OpenRouter")
	w.Fill("API key", key)
	w.Fill("Model", "test")
	w.Click(llmtest.Model)
	w.WaitForAll("[role=combobox]", llmtest.Model)
	w.Click("Save")
}

func wantKeySent(t *testing.T, model *llmtest.Server) {
	t.Helper()
	request := model.Requests()[0]
	if got := request.Header.Get("Authorization"); got != "Bearer "+key || request.Model != llmtest.Model {
		t.Errorf("the server got %q for the model %q, want the saved key and model", got, request.Model)
	}
}

func wantInNoFile(t *testing.T, folder, key string) {
	t.Helper()
	files := os.DirFS(folder)
	read := 0
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if bytes.Contains(content, []byte(key)) {
			t.Errorf("%s holds the key", path)
		}
		read++
		return err
	})
	if err != nil || read == 0 {
		t.Errorf("read %d files, want at least the settings: %v", read, err)
	}
}
