package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/front/web"
	"sqlqueryagent/frontend"
)

func (p *program) uiCommand() *cobra.Command {
	var host string
	var port int
	var noOpen bool
	command := &cobra.Command{
		Use:   "ui",
		Short: "Open the app in a browser",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if port < 0 || port > 65535 || host == "" {
				return problem.New(problem.BadSetting, "--port must be from 0 to 65535, and --host must not be empty.")
			}
			return p.withService(command, func(svc *service.Service, path string) error {
				server := &web.Server{Config: p.config, Service: svc, Page: frontend.Files()}
				// With no database named, the page offers to open one.
				if _, err := os.Stat(path); err == nil || path != config.DefaultDatabase {
					// An ambiguous spreadsheet is no failure here, because the page can ask how to read it.
					database, err := p.open(command.Context(), svc, path)
					if err == nil {
						// This was only a trial, since each tab opens the database for itself.
						_ = database.Close()
					} else if !problem.Is(err, problem.Ambiguous) {
						return err
					}
					server.LaunchFile, _ = svc.Locate(path)
				}
				link, err := server.Listen(command.Context(), host, port)
				if err != nil {
					return err
				}
				p.announce(link, server.IsLocal())
				if !noOpen {
					browser.Stdout, browser.Stderr = io.Discard, io.Discard
					// If no browser opens, the user still has the printed link.
					go func() { _ = browser.OpenURL(link) }()
				}
				return server.Serve(command.Context())
			})
		},
	}
	flags := command.Flags()
	p.options.declareAsking(flags)
	p.options.declarePlanner(flags)
	flags.StringVar(&host, "host", "127.0.0.1", "the `address` to listen on")
	flags.IntVar(&port, "port", 8000, "the `port` to listen on; 0 takes any free one")
	flags.BoolVar(&noOpen, "no-open", false, "print the link, and open no browser")
	return command
}

func (p *program) announce(link string, isLocal bool) {
	if p.options.json {
		_ = p.printJSON(map[string]string{"url": link, "error": ""})
	} else {
		fmt.Fprintf(p.stdout, "The app is at %s\nKeep that link to yourself. Ctrl-C stops the app.\n", link)
	}
	if !isLocal {
		fmt.Fprintln(p.stderr,
			"Warning: other computers can reach this port, and nothing is encrypted. "+
				"Whoever has the link can read your files.")
	}
}
