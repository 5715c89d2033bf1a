package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/sample"
)

func (p *program) sampleCommand() *cobra.Command {
	var overwrite bool
	command := &cobra.Command{
		Use:   "init-sample",
		Short: "Write a sample shop database",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cfg, err := p.configure(command)
			if err != nil {
				return err
			}
			path, err := cfg.DatabasePath()
			if err != nil {
				return err
			}
			if err := sample.Write(command.Context(), path, time.Now(), overwrite); err != nil {
				return err
			}
			fmt.Fprintf(p.stdout, "Wrote the sample shop to %s\n", oneLine(path))
			return nil
		},
	}
	p.options.declareDatabase(command.Flags())
	command.Flags().BoolVar(&overwrite, "overwrite", false, "replace the file if it exists")
	return command
}
