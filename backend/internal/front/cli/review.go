package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/sql/review"
)

type reviewObject struct {
	Findings []review.Finding `json:"findings"`
	// Definitions is the text of the file as it would be with the proposals, and File where it is kept.
	Definitions string               `json:"definitions"`
	File        string               `json:"file"`
	Broken      []definitions.Broken `json:"broken"`
	Error       string               `json:"error"`
}

func reviewFailure(err error) any {
	return reviewObject{Findings: []review.Finding{}, Broken: []definitions.Broken{}, Error: problem.From(err).Message}
}

func (p *program) reviewCommand() *cobra.Command {
	var withModel bool
	command := &cobra.Command{
		Use:   "review",
		Short: "Find what could throw a total off, and propose definitions",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withDatabase(command, func(svc *service.Service, database *service.Database) error {
				r := &reviewing{program: p, found: []review.Finding{}}
				if err := r.look(command.Context(), database); err != nil {
					return err
				}
				if withModel {
					p.advisePrivacy(command.Context(), database)
					suggested, err := svc.SuggestMetrics(command.Context(), database)
					if err != nil {
						return err
					}
					r.found = append(r.found, suggested.Findings...)
				}
				return r.conclude(command.Context(), database)
			})
		},
	}
	p.options.declareDatabase(command.Flags())
	p.options.declareJSON(command.Flags())
	p.options.declareModel(command.Flags())
	p.options.declarePrivacy(command.Flags())
	command.Flags().BoolVar(&withModel, "with-model", false, "also have the model propose metrics")
	return command
}

// rankingTime is how long findings are held back so that they can be ranked. Later ones are printed as they come.
const rankingTime = 3 * time.Second

type reviewing struct {
	*program
	found []review.Finding
	// shown counts the findings that have been printed.
	shown int
}

func (r *reviewing) look(ctx context.Context, database *service.Database) error {
	findings, ended := make(chan review.Finding), make(chan error)
	go func() { ended <- database.Review(ctx, func(f review.Finding) { findings <- f }) }()
	for isSlow, slow := false, time.After(rankingTime); ; {
		select {
		case f := <-findings:
			r.found = append(r.found, f)
		case <-slow:
			isSlow = true
		case err := <-ended:
			return err
		}
		if isSlow {
			r.showNew(r.aside())
		}
	}
}

func (r *reviewing) showNew(out io.Writer) {
	review.Rank(r.found[r.shown:])
	for _, f := range r.found[r.shown:] {
		fmt.Fprintln(out, oneLine(f.Title))
		for _, line := range []string{f.Evidence, f.Effect} {
			if line != "" {
				fmt.Fprintln(out, "  "+oneLine(line))
			}
		}
		if f.Sampled {
			fmt.Fprintln(out, "  This rests on a sample: the table’s first rows.")
		}
		fmt.Fprintln(out)
	}
	r.shown = len(r.found)
}

func (r *reviewing) conclude(ctx context.Context, database *service.Database) error {
	defined, err := database.Definitions(ctx)
	if err != nil {
		return err
	}
	if !r.options.json {
		r.showNew(r.stdout)
	}
	review.Rank(r.found)
	text, changed := review.Proposed(defined, r.found)
	path := database.DefinitionsFile().Path
	if r.options.json {
		return r.printJSON(reviewObject{r.found, text, path, append([]definitions.Broken{}, defined.Broken...), ""})
	}
	for _, broken := range defined.Broken {
		fmt.Fprintln(r.stdout, "Warning: "+oneLine(broken.Error()))
	}
	if len(r.found) == 0 {
		fmt.Fprintln(r.stdout, "Nothing was found that is likely to throw a total off.")
	}
	if changed {
		fmt.Fprintf(r.stdout, "Proposed definitions. Nothing holds until you save those that you agree with "+
			"as\n%s\n\n%s",
			oneLine(path), plain(text))
	}
	return nil
}
