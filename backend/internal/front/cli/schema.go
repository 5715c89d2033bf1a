package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

type schemaObject struct {
	Tables []source.Table `json:"tables"`
	// Notes say what was left out of a spreadsheet, or that a server's account could write.
	Notes       []string       `json:"notes"`
	Definitions []metrics.Line `json:"definitions"`
	Error       string         `json:"error"`
}

func (p *program) schemaCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "schema",
		Short: "List the tables, their columns and their keys",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				schema, err := database.Schema(command.Context())
				if err != nil {
					return err
				}
				lines := []metrics.Line{}
				defined, unread := database.Definitions(command.Context())
				if unread == nil {
					lines = metrics.Lines(defined, defined.File)
				} else {
					fmt.Fprintln(p.stderr, plain(explain(unread)))
				}
				if p.options.json {
					return p.printJSON(schemaObject{
						Tables: schema.Tables, Notes: database.Remarks(), Definitions: lines,
					})
				}
				if len(schema.Tables) == 0 {
					fmt.Fprintln(p.stdout, "This database has no tables.")
				}
				for _, table := range schema.Tables {
					printTable(p.stdout, table)
				}
				for _, line := range lines {
					if line.Broken != "" {
						line.Text += " Broken: " + line.Broken
					}
					printList(p.stdout, line.Text)
				}
				return nil
			})
		},
	}
	p.options.declareDatabase(command.Flags())
	p.options.declareJSON(command.Flags())
	return command
}

func schemaFailure(err error) any {
	return schemaObject{
		Tables: []source.Table{}, Notes: []string{}, Definitions: []metrics.Line{}, Error: problem.From(err).Message,
	}
}

func printTable(out io.Writer, table source.Table) {
	heading := oneLine(table.Name)
	if table.View {
		heading += " (view)"
	}
	if table.Comment != "" {
		heading += ": " + oneLine(table.Comment)
	}
	fmt.Fprintln(out, heading)
	if table.Error != "" {
		fmt.Fprintln(out, "  "+oneLine(table.Error))
	}
	var lines [][]string
	for _, column := range table.Columns {
		var notes []string
		if column.PrimaryKey {
			notes = append(notes, "primary key")
		}
		for _, key := range table.ForeignKeys {
			if i := slices.Index(key.Columns, column.Name); i >= 0 {
				notes = append(notes, "-> "+key.Table+"."+key.References[i])
			}
		}
		if column.Comment != "" {
			notes = append(notes, column.Comment)
		}
		lines = append(lines,
			[]string{"", oneLine(column.Name), oneLine(column.Type), oneLine(strings.Join(notes, ", "))})
	}
	printAligned(out, lines, make([]bool, 4))
	fmt.Fprintln(out)
}
