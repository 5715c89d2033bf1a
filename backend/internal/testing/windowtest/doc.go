// Package windowtest drives the built app as a user would, on a private X display:
// xdotool gives it mouse and keyboard input, and WebKit's inspector reads its page.
//
// It needs Linux with Xvfb, openbox, xdotool, dbus-daemon, gnome-keyring-daemon,
// ImageMagick, a C compiler and GTK's headers:
//
//	SQL_AGENT_WINDOW_BINARY=/path/to/app go test -tags window ./backend/internal/testing/windowtest
package windowtest
