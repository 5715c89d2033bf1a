package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

// assessment is how the user's privacy choices apply to a database as it is now.
type assessment struct {
	privacy.Standing
	// records holds the choices for every source, not only for this one.
	records []privacy.Record
	// guarded is set if anything is kept from a model, here or elsewhere.
	guarded bool
	// whole has every column, and parts outlines it. Both may be nil unless guarded is set.
	whole *source.Catalog
	parts []privacy.Part
}

// assess combines the stored choices with the flags. It reads the choices and the tables each time, because
// either may have changed. Where nothing is guarded, it reads the tables only if withParts is set.
func (d *Database) assess(ctx context.Context, withParts bool) (a assessment, err error) {
	if a.records, err = privacy.LoadAll(filepath.Dir(d.Folder())); err != nil {
		return a, err
	}
	d.mu.Lock()
	flagged, kin := d.flagged, d.kin
	d.mu.Unlock()
	a.guarded = slices.ContainsFunc(slices.Concat(a.records, flagged.hidden), privacy.Record.Restricts)
	if a.guarded || withParts {
		if a.whole, err = d.source.Catalog(ctx); err != nil {
			return a, err
		}
		a.parts = d.parts(a.whole, a.records, kin)
	}
	a.Standing = privacy.Assess(a.parts, a.records)
	if len(a.Doubts) == 0 {
		a.completeRecords()
	}
	if flagged.share != "" {
		a.Share = flagged.share
	}
	byFlags := privacy.Assess(a.parts, flagged.hidden)
	a.Policy, a.Doubts = a.With(byFlags.Policy), append(a.Doubts, byFlags.Doubts...)
	return a, nil
}

// completeRecords adds the tables to the parts' records from the first release, so that later changes can be seen.
func (a assessment) completeRecords() {
	for _, part := range a.parts {
		if record, found := a.recordOf(part); found && record.Seen == nil && record.Unreadable == nil {
			// A record that cannot be completed still binds.
			_ = privacy.Update(part.Folder, func(r *privacy.Record) {
				if r.Seen == nil && r.Equal(record.Policy) {
					r.Seen = &part.Source
				}
			})
		}
	}
}

func (a assessment) recordOf(part privacy.Part) (privacy.Record, bool) {
	at := slices.IndexFunc(a.records, func(r privacy.Record) bool { return r.Folder == part.Folder })
	if at < 0 {
		return privacy.Record{}, false
	}
	return a.records[at], true
}

// basis changes whenever the tables or the choices that a user was shown have changed.
func (a assessment) basis() string {
	shown := fmt.Sprint(a.Policy)
	for _, part := range a.parts {
		shown += fmt.Sprint(part.Tables)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(shown)))
}

// PrivacyChoice is a policy that the user has chosen.
type PrivacyChoice struct {
	privacy.Policy `tstype:",extends"`
	// Basis is that of the PrivacyReview which the user saw. If it is empty, the choice stands whatever has changed.
	Basis string `json:"basis"`
}

// PrivacyReview is what the user needs in order to choose. While it has Doubts, its choice is only a suggestion,
// and a model sees only names.
type PrivacyReview struct {
	PrivacyChoice `tstype:",extends"`
	Doubts        []string `json:"doubts"`
	// Personal lists the columns that look personal, in the files for which the user has never chosen.
	Personal []source.ColumnName `json:"personal"`
	// Tables has every column that can be hidden.
	Tables []privacy.Table `json:"tables"`
}

// Privacy reviews the choices for the database as it is now.
func (d *Database) Privacy(ctx context.Context) (PrivacyReview, error) {
	a, err := d.assess(ctx, true)
	if err != nil {
		return PrivacyReview{}, err
	}
	review := PrivacyReview{
		PrivacyChoice{a.Policy, a.basis()}, append([]string{}, a.Doubts...), []source.ColumnName{}, []privacy.Table{},
	}
	if a.Unreadable != nil {
		review.Doubts = append(review.Doubts, a.Unreadable.Error())
	}
	for _, part := range a.parts {
		review.Tables = append(review.Tables, part.Tables...)
		if _, chosen := a.recordOf(part); !chosen && a.Share != privacy.Schema {
			review.Personal = append(review.Personal, part.Personal()...)
		}
	}
	review.Personal = slices.DeleteFunc(review.Personal, func(name source.ColumnName) bool {
		return slices.Contains(a.Hidden, name)
	})
	return review, nil
}

// IsInDoubt reports whether the user has something to decide before a model may see more than names.
func (d *Database) IsInDoubt(ctx context.Context) bool {
	a, err := d.assess(ctx, false)
	return err != nil || a.Unreadable != nil || len(a.Doubts) > 0
}

// SetPrivacy stores a choice, which settles every doubt. From then on it applies in place of any flag.
func (d *Database) SetPrivacy(ctx context.Context, choice PrivacyChoice) error {
	a, err := d.assess(ctx, true)
	if err != nil {
		return err
	}
	if choice.Basis != "" && choice.Basis != a.basis() {
		return problem.New(problem.BadSetting,
			"The data or its privacy choices have just changed, so nothing was saved. Look again, and then save.")
	}
	for _, record := range privacy.Decide(a.parts, a.records, choice.Policy) {
		if err := record.Save(); err != nil {
			return err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.flagged = privacyFlags{}
	return nil
}

// privacyFlags is what --share and --hide choose for one run of the program.
type privacyFlags struct {
	share privacy.Level
	// hidden is kept as records that are never stored, so that a column which is renamed meanwhile is noticed.
	hidden []privacy.Record
}

func (d *Database) readPrivacyFlags(ctx context.Context) error {
	extras := d.service.config.Extras()
	if d.flagged.share = extras.Share; len(extras.Hide) == 0 {
		return nil
	}
	whole, err := d.source.Catalog(ctx)
	if err != nil {
		return err
	}
	parts := d.parts(whole, nil, nil)
	var tables []privacy.Table
	for _, part := range parts {
		tables = append(tables, part.Tables...)
	}
	hidden, err := ColumnsNamed(tables, "--hide", extras.Hide)
	d.flagged.hidden = privacy.Decide(parts, nil, privacy.Policy{Share: privacy.Results, Hidden: hidden})
	return err
}

// ColumnsNamed finds the columns that a flag names: table.column, or a bare name in every table. A name that
// matches nothing is an error, because the user would believe that it had taken effect.
func ColumnsNamed(tables []privacy.Table, flag string, names []string) (columns []source.ColumnName, err error) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		before := len(columns)
		for _, table := range tables {
			for _, column := range table.Columns {
				if strings.EqualFold(name, column) || strings.EqualFold(name, table.Name+"."+column) {
					columns = append(columns, source.ColumnName{Table: table.Name, Column: column})
				}
			}
		}
		if len(columns) == before {
			return nil, problem.New(problem.BadSetting,
				"%s names %q, which is no column of this database. "+
					"Write table.column; 'sql-agent schema' lists them.", flag, name)
		}
	}
	return columns, nil
}
