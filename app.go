package main

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// App is the part of the page's backend that needs the window itself.
type App struct {
	ctx     context.Context
	started chan struct{}

	mu         sync.Mutex
	launchFile string
	pageReady  bool
}

func newApp(args []string) *App {
	app := &App{started: make(chan struct{})}
	if i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
		app.launchFile = args[i]
	}
	return app
}

func (a *App) start(ctx context.Context) {
	a.ctx = ctx
	close(a.started)
}

// window waits for start, which Wails calls while the page is already loading.
func (a *App) window() context.Context {
	<-a.started
	return a.ctx
}

func (a *App) sendRunEvent(event any) { runtime.EventsEmit(a.window(), "run", event) }

// openFile takes a file from macOS, which may hand it over before the page listens.
func (a *App) openFile(path string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pageReady {
		runtime.EventsEmit(a.window(), "files", []string{path})
	} else {
		a.launchFile = path
	}
}

// LaunchFile returns the file that the app was started with, or "".
func (a *App) LaunchFile() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pageReady = true
	return a.launchFile
}

// PickFile shows the system's file dialog. It returns "" when that is cancelled.
func (a *App) PickFile() (string, error) {
	// No filter: databases go by many endings, and macOS offers no way round one.
	return runtime.OpenFileDialog(a.window(), runtime.OpenDialogOptions{Title: "Open a database"})
}
