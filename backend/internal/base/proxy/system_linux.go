package proxy

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

// readSettings reads KDE's settings, or else GNOME's, which most other desktops share.
func readSettings(ctx context.Context) settings {
	switch desktop := os.Getenv("XDG_CURRENT_DESKTOP"); {
	case desktop == "":
		return settings{}
	case strings.Contains(desktop, "KDE"):
		folder, _ := os.UserConfigDir()
		file, _ := os.ReadFile(filepath.Join(folder, "kioslaverc"))
		return fromKDE(string(file))
	default:
		output, _ := exec.CommandContext(ctx, "gsettings", "list-recursively", gnomeSchema).Output()
		return fromGnome(string(output))
	}
}

// runScript has GLib's service run the script, as WebKitGTK does. It returns "" for no proxy, or on failure.
func runScript(ctx context.Context, script, site string) string {
	const runner = "org.gtk.GLib.PACRunner"
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(ctx))
	if err != nil {
		return ""
	}
	defer bus.Close()
	var proxies []string
	call := bus.Object(runner, "/org/gtk/GLib/PACRunner").CallWithContext(ctx, runner+".Lookup", 0, script, site)
	if call.Store(&proxies) != nil || len(proxies) == 0 {
		return ""
	}
	// The answer for no proxy is "direct://", which names no host.
	return proxies[0]
}
