package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/sample"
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
			cfg, err := p.configure(command)
			if err != nil {
				return err
			}
			path, err := cfg.DatabasePath()
			if err != nil {
				return err
			}
			if err := kind.Write(command.Context(), path, time.Now(), overwrite); err != nil {
				return err
			}
			fmt.Fprintf(p.stdout, "Wrote the sample %s to %s\n", kind.Title, oneLine(path))
			return nil
		},
	}
	p.options.declareDatabase(command.Flags())
	command.Flags().BoolVar(&overwrite, "overwrite", false, "replace the file if it exists")
	command.Flags().StringVar(&name, "kind", "shop", "the sample's `name`: shop, company or finance")
	return command
}
