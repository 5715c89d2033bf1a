package main

import (
	"context"
	"os"
	goruntime "runtime"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"sqlqueryagent/backend/desktop"
)

// App is the part of the page's backend that needs the window itself.
type App struct {
	program *desktop.Program
	ctx     context.Context
	started chan struct{}

	mu sync.Mutex
	// waiting holds the files that were handed over before the page was ready for them.
	waiting   []string
	pageReady bool
}

func newApp(args []string) *App {
	return &App{started: make(chan struct{}), waiting: desktop.Locations(args, "")}
}

func (a *App) start(ctx context.Context) {
	a.ctx = ctx
	close(a.started)
}

// window returns Wails' context. It waits for start, which Wails calls while the page is already loading.
func (a *App) window() context.Context {
	<-a.started
	return a.ctx
}

func (a *App) sendRunEvent(event any) { runtime.EventsEmit(a.window(), "run", event) }

// openFiles takes files from macOS or from a second launch.
func (a *App) openFiles(paths ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pageReady {
		runtime.EventsEmit(a.window(), "files", paths)
	} else {
		a.waiting = append(a.waiting, paths...)
	}
}

// takeOver brings the window to the front, and opens the files of a second launch. That launch then ends.
func (a *App) takeOver(second options.SecondInstanceData) {
	runtime.WindowUnminimise(a.window())
	runtime.WindowShow(a.window())
	a.openFiles(desktop.Locations(second.Args, second.WorkingDirectory)...)
}

// LaunchFiles returns the files that the app was started with.
func (a *App) LaunchFiles() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pageReady = true
	return a.waiting
}

// PickFiles shows the system's dialog for opening files. It has no filter, because databases have many
// endings, and macOS gives the user no way round a filter.
func (a *App) PickFiles() ([]string, error) {
	return runtime.OpenMultipleFilesDialog(a.window(), runtime.OpenDialogOptions{Title: "Open a database"})
}

// pickFolder opens the folder that the user chooses. A dialog that fails is taken as cancelled.
func (a *App) pickFolder() {
	options := runtime.OpenDialogOptions{Title: "Open a folder of spreadsheets"}
	if folder, err := runtime.OpenDirectoryDialog(a.window(), options); err == nil && folder != "" {
		a.openFiles(folder)
	}
}

// PickFile shows the dialog for opening one file. It returns "" when the user cancels.
func (a *App) PickFile(title string) (string, error) {
	return runtime.OpenFileDialog(a.window(), runtime.OpenDialogOptions{Title: title})
}

func (a *App) chooseFile(name string) (string, error) {
	return runtime.SaveFileDialog(a.window(),
		runtime.SaveDialogOptions{Title: "Save as", DefaultFilename: name, CanCreateDirectories: true})
}

func (a *App) chooseFolder() (string, error) {
	// With no folder to start in, GTK shows "Recent", where a typed path cannot be chosen.
	home, _ := os.UserHomeDir()
	return runtime.OpenDirectoryDialog(a.window(), runtime.OpenDialogOptions{
		Title: "Folder for the reports", DefaultDirectory: home, CanCreateDirectories: true,
	})
}

// saveProblemReport does without the page, so that it works when the page is what has gone wrong.
func (a *App) saveProblemReport() {
	if err := a.program.SaveProblemReport(); err != nil {
		_, _ = runtime.MessageDialog(a.window(), runtime.MessageDialogOptions{
			Type: runtime.ErrorDialog, Title: "The report was not saved", Message: err.Error(),
		})
	}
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

// menu builds the menu bar. Most items send the page a command, and those commands are listed in
// frontend/src/bridge/backend.ts.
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
	file.AddText("Open…", keys.CmdOrCtrl("o"), command("open"))
	file.AddText("Open a Folder of Spreadsheets…", nil, func(*menu.CallbackData) { a.pickFolder() })
	file.AddText("Connect to a Server…", nil, command("connect"))
	file.AddText("Save Conversation as Report…", keys.CmdOrCtrl("s"), command("report"))
	file.AddText("Close Database", keys.CmdOrCtrl("w"), command("close"))
	file.AddSeparator()
	file.AddText("Settings…", keys.CmdOrCtrl(","), command("settings"))
	if isMac {
		// Copy and paste do not work on macOS without this menu.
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
	// Saving waits for a dialog, which must not block the thread that runs the menu.
	help := bar.AddSubmenu("Help")
	help.AddText("Save a report of this problem…", nil, func(*menu.CallbackData) { go a.saveProblemReport() })
	return bar
}
