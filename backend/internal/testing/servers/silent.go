//go:build unix

package servers

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Silent starts a server that takes connections and never replies. called is closed at its first connection.
func Silent(t testing.TB) (port int, called <-chan struct{}) {
	signal := make(chan struct{})
	first := sync.OnceFunc(func() { close(signal) })
	return listen(t, func(client net.Conn) {
		first()
		_, _ = io.Copy(io.Discard, client)
	}), signal
}

// listen serves each connection to a new loopback port, until the test ends.
func listen(t testing.TB, serve func(net.Conn)) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				serve(client)
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}
