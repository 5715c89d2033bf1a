// Package web serves the app's page to a browser, for whoever has its token.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/scratch"
)

// Server is one run of the app in a browser.
type Server struct {
	Config  *config.Config
	Service *service.Service
	// Page is the built frontend, and LaunchFile the database that it opens at once, if any.
	Page       fs.FS
	LaunchFile string
	// Patience is how long questions go on once their page has gone. Zero means a minute.
	Patience time.Duration

	host     string
	token    string
	listener net.Listener
	tabs     sync.WaitGroup
	// visits holds the latest *visit of each tab, by the tab's name.
	visits sync.Map
	// transit holds each export until the browser has fetched it, and each upload until it is whole.
	transit *scratch.Folder
}

// Listen takes the port, and returns the link that lets a browser in. Port 0 is any free one.
func (s *Server) Listen(ctx context.Context, host string, port int) (link string, err error) {
	s.host, s.token = host, rand.Text()
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return "", problem.New(problem.Unreachable,
			"The app cannot be served there (%v). Choose another --port or --host.", err)
	}
	address, _ := s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port)) + "/?token=" + s.token, nil
}

// IsLocal reports whether only this computer can reach the port.
func (s *Server) IsLocal() bool {
	address, _ := s.listener.Addr().(*net.TCPAddr)
	return address.IP.IsLoopback()
}

// Serve returns once ctx has ended and every tab's databases are closed.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.Handle("GET /assets/", http.FileServerFS(s.Page))
	routes.Handle("GET /{$}", s.withToken(s.page))
	routes.Handle("GET /bridge", s.withToken(func(w http.ResponseWriter, r *http.Request) { s.connect(ctx, w, r) }))
	routes.Handle("POST /upload", s.withToken(s.upload))
	routes.Handle("GET /download", s.withToken(s.download))
	s.transit = scratch.New(s.Service.ScratchDir(), "transit-")
	defer s.transit.Remove()
	server := &http.Server{
		Handler: s.guarded(routes), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	err := server.Serve(s.listener)
	if s.tabs.Wait(); errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// guarded turns away requests from other sites. A site that points its own name at this computer is caught
// too, because the browser still sends that name as Host.
func (s *Server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		name, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			name = strings.Trim(r.Host, "[]")
		}
		address := net.ParseIP(name)
		ownName := strings.EqualFold(name, s.host) || strings.EqualFold(name, "localhost") || address.IsLoopback() ||
			address != nil && !s.IsLocal()
		if origin := r.Header.Get("Origin"); !ownName || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "This app answers only its own page, at the address that 'sql-agent ui' printed.",
				http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// withToken lets in only a request that has the token in its address. A cookie would not do, because it would
// also go to every other server on this computer.
func (s *Server) withToken(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1 {
			http.Error(w, "Open the whole link that 'sql-agent ui' printed, with its token. "+
				"It changes each time the app starts.", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func (s *Server) page(w http.ResponseWriter, _ *http.Request) {
	page, err := fs.ReadFile(s.Page, "index.html")
	if err != nil {
		http.Error(w, "This program was built without its page. Start it with: build/run ui",
			http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page)
}
