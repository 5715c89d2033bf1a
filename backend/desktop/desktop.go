// Package desktop connects the window to the rest of the program, which the
// main package cannot import. It serves that package alone: other programs
// should use sqlagent.
package desktop

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/sharedfile"
	"sqlqueryagent/backend/internal/front/bridge"
)

const appID = "sqlqueryagent"

// Window is what only the window can do.
type Window struct {
	SendRunEvent func(event any)
	// ChooseFile shows the dialog for saving, and returns "" when that is cancelled.
	ChooseFile func(name string) (path string, err error)
	// ChooseFolder shows the dialog for a folder in the same way.
	ChooseFolder func() (path string, err error)
}

// Program is all that stands behind the window.
type Program struct {
	// ID is the same for all launches that share the app's own folder, so that they share one window.
	ID string
	// Methods are for the page to call.
	Methods any
	// Stop shuts down whatever the page has opened.
	Stop func()

	window      Window
	writeReport func(io.Writer) error
	sizeFile    string
}

// Start sets the program up. If a setting cannot be used, each of the page's calls fails with the reason,
// because a program that was started by a double-click has nowhere else to say it.
func Start(window Window) *Program {
	cfg, err := config.Load(config.Overrides{})
	if err != nil {
		var noLog *applog.Log // Without settings, the log's folder is not known.
		return &Program{
			ID: appID, Methods: bridge.Broken(err), Stop: func() {}, window: window, writeReport: noLog.WriteReport,
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	// This comes first, because the service may put a temporary folder in the place of the app's own.
	id := fmt.Sprintf("%s.h%.6x", appID, sha256.Sum256([]byte(cfg.DataDir())))
	svc := service.New(cfg)
	open := workspace.New(cfg, svc, workspace.Screen{
		Send:         func(event workspace.RunEvent) { window.SendRunEvent(event) },
		ChooseFolder: window.ChooseFolder,
		ChooseFile: func(name string) (workspace.Destination, error) {
			path, err := window.ChooseFile(name)
			return workspace.Destination{Path: withEnding(path, filepath.Ext(name))}, err
		},
	})
	return &Program{
		ID:      id,
		Methods: bridge.New(ctx, cfg, svc, open),
		Stop: func() {
			cancel()
			_, _ = open.Close(), svc.Close()
		},
		window:      window,
		writeReport: svc.WriteProblemReport,
		sizeFile:    filepath.Join(cfg.DataDir(), "window.json"),
	}
}

// Locations picks the files and servers among a launch's arguments. A relative path starts from folder, or
// from the working folder if folder is empty.
func Locations(args []string, folder string) []string {
	locations := []string{}
	for _, arg := range args {
		if link, err := url.Parse(arg); err == nil && link.Scheme == "file" {
			arg = filepath.FromSlash(link.Path)
		}
		if strings.HasPrefix(arg, "-") || arg == "" {
			continue
		}
		if !strings.Contains(arg, "://") && !filepath.IsAbs(arg) {
			arg, _ = filepath.Abs(filepath.Join(folder, arg))
		}
		locations = append(locations, arg)
	}
	return locations
}

// withEnding adds an ending that the user left off. It does not if a file of the longer name exists, because
// the dialog has not asked about replacing that file.
func withEnding(path, ending string) string {
	if _, err := os.Lstat(path + ending); path == "" || filepath.Ext(path) != "" || err == nil {
		return path
	}
	return path + ending
}

// Size is the window's size. Width and Height are those that it has when it is not maximised.
type Size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

// Size returns the size that was kept, or else the default size.
func (p *Program) Size() Size {
	var size Size
	content, err := os.ReadFile(p.sizeFile)
	if err != nil || json.Unmarshal(content, &size) != nil || size.Width <= 0 || size.Height <= 0 {
		return Size{Width: 1240, Height: 820}
	}
	return size
}

// KeepSize remembers a size for the next start. It ignores a failure, since the default size will do.
func (p *Program) KeepSize(size Size) {
	if content, _ := json.Marshal(size); p.sizeFile != "" {
		_ = sharedfile.Replace(p.sizeFile, content)
	}
}

// FormatError gives the page a failure as a string of JSON: Wails flattens anything else.
func FormatError(err error) any {
	encoded, _ := json.Marshal(problem.From(err))
	return string(encoded)
}
