// Package keyringtest gives tests a real Secret Service of their own: gnome-keyring-daemon
// on a private D-Bus session, with its files in a temporary folder.
//
// A process connects to the session bus once and for all, so give the variables that
// these functions return to a child process.
package keyringtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	password = "test password"

	secretsName     = "org.freedesktop.secrets"
	secretsPath     = "/org/freedesktop/secrets"
	loginCollection = dbus.ObjectPath(secretsPath + "/collection/login")
)

// busConfig names no service folders, so that the bus starts nothing by itself.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:path=SOCKET</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>`

// Keyring is a running keyring, which ends with the test.
type Keyring struct {
	// Env holds the NAME=value pairs that lead a process to this keyring.
	Env []string

	t   testing.TB
	bus *dbus.Conn
}

// Absent returns the variables for a session that has no keyring. It skips the test
// on systems whose keyring no variable can hide.
func Absent(t testing.TB) []string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds its keyring through a variable")
	}
	return []string{"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(t.TempDir(), "no-bus")}
}

// Start runs an empty, unlocked keyring. It skips the test where the programs are missing.
func Start(t testing.TB) *Keyring {
	t.Helper()
	for _, program := range []string{"dbus-daemon", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS != "linux" {
			t.Skipf("needs Linux with %s", program)
		}
	}
	// The name of a t.TempDir can be too long for a socket's path.
	home, err := os.MkdirTemp("", "keyring")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })

	address := startBus(t, home)
	k := &Keyring{Env: []string{"DBUS_SESSION_BUS_ADDRESS=" + address}, t: t}
	k.bus, err = dbus.Connect(address)
	check(t, err)
	t.Cleanup(func() { _ = k.bus.Close() })

	daemon := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Env = append([]string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}, k.Env...)
	daemon.Stdin = strings.NewReader(password)
	start(t, daemon)
	k.awaitLocked(false)
	return k
}

// Lock locks the keyring. A program that then asks for a secret waits, as it would
// at a prompt that nobody answers.
func (k *Keyring) Lock() {
	k.t.Helper()
	check(k.t, k.bus.Export(prompter{}, prompterPath, prompterInterface))
	_, err := k.bus.RequestName(prompterName, dbus.NameFlagDoNotQueue)
	check(k.t, err)
	check(k.t, k.service().Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{loginCollection}).Err)
	k.awaitLocked(true)
}

const (
	prompterName      = "org.gnome.keyring.SystemPrompter"
	prompterPath      = "/org/gnome/keyring/Prompter"
	prompterInterface = "org.gnome.keyring.internal.Prompter"
)

// prompter stands in for the desktop's password dialog, and never answers.
// With none at all, the daemon would refuse at once instead of blocking.
type prompter struct{}

func (prompter) BeginPrompting(dbus.ObjectPath) *dbus.Error { return nil }

func (k *Keyring) service() dbus.BusObject { return k.bus.Object(secretsName, secretsPath) }

func (k *Keyring) awaitLocked(want bool) {
	k.t.Helper()
	var err error
	collection := k.bus.Object(secretsName, loginCollection)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var locked bool
		err = collection.StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked)
		if err == nil && locked == want {
			return
		}
	}
	k.t.Fatalf("keyringtest: the keyring did not come to locked=%v: %v", want, err)
}

func startBus(t testing.TB, folder string) (address string) {
	t.Helper()
	config := filepath.Join(folder, "bus.conf")
	check(t, os.WriteFile(config, []byte(strings.Replace(busConfig, "SOCKET", filepath.Join(folder, "bus"), 1)), 0o600))
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file="+config)
	output, err := daemon.StdoutPipe()
	check(t, err)
	start(t, daemon)
	address, err = bufio.NewReader(output).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(address)
}

func start(t testing.TB, command *exec.Cmd) {
	t.Helper()
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("keyringtest: %v", err)
	}
}
