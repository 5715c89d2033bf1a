package main

import (
	"context"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"sqlqueryagent/backend/desktop"
)

// App is the part of the page's backend that needs the window itself.
type App struct {
	program *desktop.Program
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
func (a *App) PickFile(title string) (string, error) {
	// No filter: databases go by many endings, and macOS offers no way round one.
	return runtime.OpenFileDialog(a.window(), runtime.OpenDialogOptions{Title: title})
}

func (a *App) chooseFile(name string) (string, error) {
	return runtime.SaveFileDialog(a.window(), runtime.SaveDialogOptions{Title: "Save as", DefaultFilename: name, CanCreateDirectories: true})
}

// KeepSize remembers the window's size for the next start.
func (a *App) KeepSize() {
	ctx, size := a.window(), a.program.Size()
	if runtime.WindowIsMinimised(ctx) || runtime.WindowIsFullscreen(ctx) {
		return
	}
	if size.Maximised = runtime.WindowIsMaximised(ctx); !size.Maximised {
		size.Width, size.Height = runtime.WindowGetSize(ctx)
	}
	a.program.KeepSize(size)
}

// menu sends the page a command for each item. They are listed in frontend/src/bridge/backend.ts.
func (a *App) menu() *menu.Menu {
	command := func(name string) menu.Callback {
		return func(*menu.CallbackData) { runtime.EventsEmit(a.window(), "command", name) }
	}
	bar, isMac := menu.NewMenu(), goruntime.GOOS == "darwin"
	if isMac {
		bar.Append(menu.AppMenu())
	}
	file := bar.AddSubmenu("File")
	file.AddText("New Conversation", keys.CmdOrCtrl("n"), command("new"))
	file.AddText("Open Database…", keys.CmdOrCtrl("o"), command("open"))
	file.AddText("Save Conversation as Report…", keys.CmdOrCtrl("s"), command("report"))
	file.AddText("Close Database", keys.CmdOrCtrl("w"), command("close"))
	file.AddSeparator()
	file.AddText("Settings…", keys.CmdOrCtrl(","), command("settings"))
	if isMac { // without this menu, copy and paste do not work there
		bar.Append(menu.EditMenu())
	} else {
		file.AddText("Quit", keys.CmdOrCtrl("q"), func(*menu.CallbackData) { runtime.Quit(a.window()) })
	}
	view := bar.AddSubmenu("View")
	view.AddText("Board", keys.CmdOrCtrl("b"), command("board"))
	view.AddText("Search Conversations", keys.CmdOrCtrl("f"), command("search"))
	if isMac {
		bar.Append(menu.WindowMenu())
	}
	return bar
}
