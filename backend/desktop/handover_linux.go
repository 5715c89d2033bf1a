package desktop

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/wailsapp/wails/v2/pkg/options"
)

// HandOver gives this launch's arguments to a window that is already open, and reports whether one took them. It
// sends the message that Wails would, because on Linux Wails then exits with 1, which launchers show as a failure.
func (p *Program) HandOver() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return false
	}
	folder, _ := os.Getwd()
	message, _ := json.Marshal(options.SecondInstanceData{Args: os.Args[1:], WorkingDirectory: folder})
	name := "org.wails_app_" + strings.ReplaceAll(p.ID, ".", "_") + ".SingleInstance"
	window := bus.Object(name, dbus.ObjectPath("/"+strings.ReplaceAll(name, ".", "/")))
	return window.CallWithContext(ctx, name+".SendMessage", dbus.FlagNoAutoStart, string(message)).Err == nil
}
