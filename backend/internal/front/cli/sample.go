package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/sample"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
)

func (p *program) sampleCommand() *cobra.Command {
	var overwrite bool
	var name string
	command := &cobra.Command{
		Use:   "init-sample",
		Short: "Write a sample database",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			kind, err := sample.Find(name)
			if err != nil {
				return err
			}
			p.options.databases = p.options.databases[max(len(p.options.databases)-1, 0):]
			cfg, err := p.configure(command)
			if err != nil {
				return err
			}
			path, err := cfg.Database()
			if err != nil {
				return err
			}
			if service.KindOf(path) == service.Server {
				return problem.New(problem.BadSetting, "A sample can be written only to a file. Name one with --db.")
			}
			if err := kind.Write(command.Context(), path, time.Now(), overwrite); err != nil {
				return err
			}
			fmt.Fprintf(p.stdout, "Wrote the sample %s to %s\n", kind.Title, oneLine(path))
			return nil
		},
	}
	command.Flags().StringArrayVar(&p.options.databases, "db", nil,
		"the `file` to write: DuckDB if it ends in .duckdb, and else SQLite (default ./data/sample.db)")
	command.Flags().BoolVar(&overwrite, "overwrite", false, "replace the file if it exists")
	command.Flags().StringVar(&name, "kind", "shop", "the sample's `name`: shop, company, finance or messy")
	return command
}
