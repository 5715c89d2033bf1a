//go:build unix

package servers

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
)

// CleartextGate stands before a MariaDB server, and asks each client for its password as a server does whose
// accounts are in LDAP or PAM. Neither of those can be set up without changing the computer.
type CleartextGate struct {
	Port int

	mu        sync.Mutex
	passwords []string
}

// CleartextGate starts a gate to this server, with the server's certificate. It ends with the test.
func (s *Server) CleartextGate() *CleartextGate {
	certificate, err := tls.LoadX509KeyPair(s.certificate, s.key)
	check(s.t, err)
	gate := &CleartextGate{}
	gate.Port = listen(s.t, func(client net.Conn) {
		if server, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", s.Port)); err == nil {
			defer server.Close()
			// A client that hangs up is one of the outcomes under test.
			_ = gate.pass(client, server, &tls.Config{Certificates: []tls.Certificate{certificate}})
		}
	})
	return gate
}

// TakePasswords returns the passwords that clients have sent since it was last called.
func (g *CleartextGate) TakePasswords() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	taken := g.passwords
	g.passwords = nil
	return taken
}

// pass relays a connection, unencrypted on the server's side, and adds the request for the password to its sign-in.
func (g *CleartextGate) pass(client, server net.Conn, encryption *tls.Config) error {
	const wantsTLS = 0x08
	greeting, _, err := readPacket(server)
	if err := errors.Join(err, writePacket(client, 0, greeting)); err != nil {
		return err
	}
	signIn, number, err := readPacket(client)
	if err == nil && signIn[1]&wantsTLS != 0 {
		client = tls.Server(client, encryption)
		signIn, number, err = readPacket(client)
	}
	if err := errors.Join(err, writePacket(client, number+1, []byte("\xfemysql_clear_password\x00"))); err != nil {
		return err
	}
	password, number, err := readPacket(client)
	if err != nil {
		return err
	}
	g.mu.Lock()
	g.passwords = append(g.passwords, strings.TrimSuffix(string(password), "\x00"))
	g.mu.Unlock()

	signIn[1] &^= wantsTLS
	if err := writePacket(server, 1, signIn); err != nil {
		return err
	}
	verdict, _, err := readPacket(server)
	if err := errors.Join(err, writePacket(client, number+1, verdict)); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(client, server) }()
	_, err = io.Copy(server, client)
	return err
}

func readPacket(from io.Reader) (content []byte, number byte, err error) {
	var head [4]byte
	if _, err := io.ReadFull(from, head[:]); err != nil {
		return nil, 0, err
	}
	content = make([]byte, int(head[0])|int(head[1])<<8|int(head[2])<<16)
	_, err = io.ReadFull(from, content)
	return content, head[3], err
}

func writePacket(to io.Writer, number byte, content []byte) error {
	size := len(content)
	_, err := to.Write(append([]byte{byte(size), byte(size >> 8), byte(size >> 16), number}, content...))
	return err
}
