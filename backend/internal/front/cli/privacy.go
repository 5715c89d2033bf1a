package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/source"
)

type privacyObject struct {
	privacy.Policy
	Doubts   []string            `json:"doubts"`
	Personal []source.ColumnName `json:"personal"`
	Error    string              `json:"error"`
}

// privacyChange is what the privacy command's flags ask for.
type privacyChange struct {
	share      string
	hide, show []string
	accept     bool
}

func (p *program) privacyCommand() *cobra.Command {
	var change privacyChange
	command := &cobra.Command{
		Use:   "privacy",
		Short: "Show or change what a model may see of a database",
		Long: "Shows what a model may see of a database. With any flag below, it changes those choices and stores " +
			"them,\nas Privacy does in the window.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withDatabase(command, func(_ *service.Service, database *service.Database) error {
				review, err := change.apply(command.Context(), database)
				if err != nil {
					return err
				}
				return p.printPrivacy(review)
			})
		},
	}
	flags := command.Flags()
	p.options.declareDatabase(flags)
	p.options.declareJSON(flags)
	flags.StringVar(&change.share, "share", "", "`what` a model may see: schema, samples or results")
	flags.StringSliceVar(&change.hide, "hide", nil, "hide this `table.column`; may be repeated")
	flags.StringSliceVar(&change.show, "show", nil, "stop hiding this `table.column`; may be repeated")
	flags.BoolVar(&change.accept, "accept", false, "store the suggested choices as they are")
	return command
}

func (c privacyChange) apply(ctx context.Context, database *service.Database) (service.PrivacyReview, error) {
	review, err := database.Privacy(ctx)
	if err != nil || !c.accept && c.share == "" && len(c.hide)+len(c.show) == 0 {
		return review, err
	}
	choice := review.PrivacyChoice
	if c.share != "" {
		choice.Share = privacy.Level(strings.ToLower(c.share))
	}
	hide, err := service.ColumnsNamed(review.Tables, "--hide", c.hide)
	if err != nil {
		return review, err
	}
	// A hidden column can be shown again even if it is no longer there.
	showable := slices.Clone(review.Tables)
	for _, name := range review.Hidden {
		showable = append(showable, privacy.Table{Name: name.Table, Columns: []string{name.Column}})
	}
	show, err := service.ColumnsNamed(showable, "--show", c.show)
	if err != nil {
		return review, err
	}
	isShown := func(name source.ColumnName) bool { return slices.Contains(show, name) }
	choice.Hidden = append(slices.DeleteFunc(choice.Hidden, isShown), hide...)
	if err := database.SetPrivacy(ctx, choice); err != nil {
		return review, err
	}
	return database.Privacy(ctx)
}

func (p *program) printPrivacy(review service.PrivacyReview) error {
	if p.options.json {
		return p.printJSON(privacyObject{Policy: review.Policy, Doubts: review.Doubts, Personal: review.Personal})
	}
	if len(review.Doubts) > 0 {
		fmt.Fprintln(p.stdout, "A model sees only names until you decide.")
		for _, doubt := range review.Doubts {
			fmt.Fprintln(p.stdout, "  "+oneLine(doubt))
		}
		fmt.Fprintln(p.stdout, "Store this suggestion with --accept, or change it with --share, --hide and --show.")
	}
	fmt.Fprintf(p.stdout, "Shared: %s\nHidden: %s\n", review.Share, columnList(review.Hidden))
	if len(review.Personal) > 0 {
		fmt.Fprintln(p.stdout, "Not hidden, but may be personal:", columnList(review.Personal))
	}
	return nil
}

func columnList(columns []source.ColumnName) string {
	if len(columns) == 0 {
		return "nothing"
	}
	var names []string
	for _, name := range columns {
		names = append(names, name.Table+"."+name.Column)
	}
	return oneLine(strings.Join(names, ", "))
}

func privacyFailure(err error) any {
	return privacyObject{
		Policy: privacy.Policy{Hidden: []source.ColumnName{}}, Doubts: []string{}, Personal: []source.ColumnName{},
		Error: problem.From(err).Message,
	}
}

// advisePrivacy tells of the privacy command before the first question, if there is something to decide. Columns
// that only look personal are mentioned to a person at a terminal, and not to a script.
func (p *program) advisePrivacy(ctx context.Context, database *service.Database) {
	id, _ := p.config.Chosen()
	offers := isTerminal(p.stderr) && id != provider.Builtin && id != provider.Local
	if !offers && !database.IsInDoubt(ctx) {
		return
	}
	// A failure is left for the first question to report.
	review, _ := database.Privacy(ctx)
	if len(review.Doubts) > 0 {
		fmt.Fprintln(p.stderr,
			"Note: The model sees only names until you decide what it may see, with 'sql-agent privacy'.")
	} else if len(review.Personal) > 0 {
		fmt.Fprintf(p.stderr, "Note: These columns may be personal: %s. To keep them from the model, "+
			"use 'sql-agent privacy --hide'.\n", columnList(review.Personal))
	}
}
