// SQL Query Agent answers plain-language questions about a database, in a window.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"sqlqueryagent/backend/desktop"
	"sqlqueryagent/frontend"
)

const title = "SQL Query Agent"

// icon is smaller than build/appicon.png, which GTK would take long to decode at each launch.
//
//go:embed build/windowicon.png
var icon []byte

func main() {
	app := newApp(os.Args[1:])
	app.program = desktop.Start(desktop.Window{
		SendRunEvent: app.sendRunEvent, ChooseFile: app.chooseFile, ChooseFolder: app.chooseFolder,
	})
	if app.program.HandOver() {
		app.program.Stop()
		return
	}
	size, state := app.program.Size(), options.Normal
	if size.Maximised {
		state = options.Maximised
	}
	err := wails.Run(&options.App{
		Title:              title,
		Width:              size.Width,
		Height:             size.Height,
		WindowStartState:   state,
		Menu:               app.menu(),
		MinWidth:           820,
		MinHeight:          560,
		AssetServer:        &assetserver.Options{Assets: frontend.Files(), Middleware: desktop.KeepAssetsFromChildren},
		DragAndDrop:        &options.DragAndDrop{EnableFileDrop: true},
		Bind:               []any{app, app.program.Methods},
		SingleInstanceLock: &options.SingleInstanceLock{UniqueId: app.program.ID, OnSecondInstanceLaunch: app.takeOver},
		ErrorFormatter:     desktop.FormatError,
		Logger:             silentLogger{},
		OnStartup:          app.start,
		OnShutdown:         func(context.Context) { app.program.Stop() },
		Mac: &mac.Options{
			OnFileOpen: func(path string) { app.openFiles(path) }, About: &mac.AboutInfo{Title: title, Icon: icon},
		},
		Linux: &linux.Options{
			Icon: icon, ProgramName: "sql-query-agent", WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "The window could not be opened:", err)
		os.Exit(1)
	}
}

// silentLogger drops Wails' log, which repeats the arguments of calls and so may hold a key.
type silentLogger struct{}

func (silentLogger) Print(string)   {}
func (silentLogger) Trace(string)   {}
func (silentLogger) Debug(string)   {}
func (silentLogger) Info(string)    {}
func (silentLogger) Warning(string) {}
func (silentLogger) Error(string)   {}

func (silentLogger) Fatal(message string) { fmt.Fprintln(os.Stderr, message) }
