// Package mailtest gives a test an SMTP server of its own, on this computer.
package mailtest

import (
	"errors"
	"io"
	"net"
	"net/mail"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// User and Password are the only ones that the server takes.
const (
	User     = "analyst"
	Password = "a-mail-password"
)

// Server takes mail from whoever has signed in, and offers no encryption.
type Server struct {
	Port     int
	Received chan Received
}

// Received is one message, with the recipients that its envelope named.
type Received struct {
	To []string
	*mail.Message
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{listener.Addr().(*net.TCPAddr).Port, make(chan Received, 16)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return &session{server: s}, nil
	}))
	server.AllowInsecureAuth = true
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

type session struct {
	server   *Server
	signedIn bool
	to       []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == User && password == Password; !s.signedIn {
			return errors.New("wrong password")
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	message, err := mail.ReadMessage(strings.NewReader(string(text)))
	if err == nil {
		s.server.Received <- Received{s.to, message}
	}
	return err
}

func (s *session) Reset() { s.to = nil }

func (*session) Logout() error { return nil }
