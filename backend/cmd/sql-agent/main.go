// Command sql-agent answers plain-language questions about a database, in the terminal.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"sqlqueryagent/backend/internal/front/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	status := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
