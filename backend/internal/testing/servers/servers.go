//go:build unix

// Package servers starts real database servers for tests, each on a loopback port and in a folder of its own.
package servers

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// Password is every account's password. It holds characters that break a URL unless they are escaped.
const Password = "s3cr@t/#word"

// These are read at the start, because testkit.Isolate empties every variable that begins with SQL_AGENT_.
var (
	required   = os.Getenv("SQL_AGENT_TEST_NEEDS_SERVERS") != ""
	mySQLTools = os.Getenv("SQL_AGENT_TEST_MYSQL")
)

// Server is a running database server. It ends with its test.
type Server struct {
	Port int
	// Authority is the file of the private authority that signed the server's certificate, which is for localhost.
	Authority string
	// Exec runs a script as an administrator, in the database "shop".
	Exec func(script string) error

	t       testing.TB
	folder  string
	account *syscall.Credential
	command []string
	signal  syscall.Signal
	process *exec.Cmd
	// These are the files of the server's certificate and its key.
	certificate, key string
}

// program finds a server's program. If it is not installed, the test is skipped, or fails if
// SQL_AGENT_TEST_NEEDS_SERVERS is set, as it is under build/test.
func program(t testing.TB, name string, patterns ...string) string {
	t.Helper()
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(filepath.Join(pattern, name)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	found, err := exec.LookPath(name)
	if err != nil && !required {
		t.Skipf("skipped: %s is not installed; build/test installs it", name)
	}
	check(t, err)
	return found
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare makes a folder that the server's account owns. Under root that account is "nobody",
// because PostgreSQL refuses to run as root.
func prepare(t testing.TB) *Server {
	// The folder is directly in /tmp, because a socket's path must be short.
	folder, err := os.MkdirTemp("/tmp", "server-")
	check(t, err)
	s := &Server{t: t, folder: folder, Port: FreePort(t), signal: syscall.SIGKILL}
	t.Cleanup(func() { s.Stop(); _ = os.RemoveAll(folder) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		check(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		s.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	s.own(folder)
	s.writeCertificates()
	return s
}

// FreePort returns a port on which nothing listens.
func FreePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (s *Server) own(path string) {
	if s.account != nil {
		check(s.t, os.Chown(path, int(s.account.Uid), int(s.account.Gid)))
	}
}

func (s *Server) write(name, content string) string {
	path := filepath.Join(s.folder, name)
	check(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(s.t, os.WriteFile(path, []byte(content), 0o600))
	s.own(path)
	return path
}

// Folder returns a folder in which the server may write.
func (s *Server) Folder() string { return s.folder }

func (s *Server) as(command ...string) *exec.Cmd {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.SysProcAttr = s.folder, &syscall.SysProcAttr{Credential: s.account}
	return cmd
}

func (s *Server) run(command ...string) {
	if output, err := s.as(command...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", command[0], err, output)
	}
}

// Start returns once the server answers. A new server is already running, so tests need this only after Stop.
func (s *Server) Start() {
	log, err := os.Create(filepath.Join(s.folder, "log"))
	check(s.t, err)
	defer log.Close()
	s.process = s.as(s.command...)
	s.process.Stdout, s.process.Stderr = log, log
	check(s.t, s.process.Start())
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err = s.Exec(""); err == nil {
			return
		}
		if time.Now().After(deadline) {
			written, _ := os.ReadFile(log.Name())
			s.t.Fatalf("the server did not start: %v\n%s", err, written[max(len(written)-3000, 0):])
		}
	}
}

// Stop ends the server at once, as a crash would.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Signal(s.signal)
		_ = s.process.Wait()
		s.process = nil
	}
}

// URL returns the server's address with the password unescaped, as people paste it.
func (s *Server) URL(scheme, account string) string {
	return fmt.Sprintf("%s://%s:%s@localhost:%d/shop", scheme, account, Password, s.Port)
}
