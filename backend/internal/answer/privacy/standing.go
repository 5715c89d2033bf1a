package privacy

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Part is one of the files or servers that are open together, as it is now.
type Part struct {
	Source
	// Folder is where its Record is kept.
	Folder string
	// Kin are the folders of sources that are known, by other means than their records, to be versions of it.
	Kin []string
}

// Standing is how the user's choices apply to the parts that are open.
type Standing struct {
	// Policy is what was chosen, together with what the Doubts suggest.
	Policy
	// Doubts say why a choice may have missed its column. They last until the user decides.
	Doubts []string
	// Unreadable is the error of a part's record that cannot be used. Nothing may be sent while it is set.
	Unreadable error
}

// Enforced is the policy for a model. While there is a doubt, it shares only names.
func (s Standing) Enforced() Policy {
	if len(s.Doubts) > 0 {
		s.Share = Schema
	}
	return s.Policy
}

// assessment works out a Standing.
type assessment struct {
	Standing
	parts   []Part
	records []Record
}

// Assess applies every record to the parts. A part's own record binds it, and so do those of other connections to
// its server. Any other record can only raise a doubt.
func Assess(parts []Part, records []Record) Standing {
	a := assessment{Standing{Policy: Policy{Share: Results}}, parts, records}
	for _, part := range parts {
		for _, record := range records {
			if record.binds(part) {
				a.apply(part, record)
			}
		}
	}
	for _, part := range parts {
		undecided := a.undecided(part)
		for _, record := range records {
			a.compare(part, undecided, record)
		}
	}
	a.Policy = a.With(Policy{Share: Results})
	return a.Standing
}

func (r Record) binds(part Part) bool {
	return r.Folder == part.Folder || part.Server != "" && r.Seen != nil && r.Seen.Server == part.Server
}

// own returns the part's own record, or nil if the user has never chosen for it.
func (a *assessment) own(part Part) *Record {
	if at := slices.IndexFunc(a.records, func(r Record) bool { return r.Folder == part.Folder }); at >= 0 {
		return &a.records[at]
	}
	return nil
}

// apply enforces a record that binds a part. A column that cannot be found stays listed as hidden, so that it is
// hidden if it comes back.
func (a *assessment) apply(part Part, record Record) {
	a.Share, a.Unreadable = stricter(a.Share, record.Share), cmp.Or(a.Unreadable, record.Unreadable)
	for _, hidden := range record.Hidden {
		now, _ := record.locate(hidden, part)
		a.Hidden = append(a.Hidden, now)
	}
	if lost := a.lost(part, record); len(lost) > 0 {
		a.doubt("You hid %s, which can no longer be found in %s.", listed(lost), words.Quoted(part.Name))
	}
}

// lost lists the hidden columns that are not in a part, though the user may think that they are.
func (a *assessment) lost(part Part, record Record) []source.ColumnName {
	return slices.DeleteFunc(slices.Clone(record.Hidden), func(hidden source.ColumnName) bool {
		_, found := record.locate(hidden, part)
		return found || !a.isExpected(part, record, hidden)
	})
}

func (a *assessment) isExpected(part Part, record Record, hidden source.ColumnName) bool {
	switch {
	case record.Folder != part.Folder:
		// Another connection to the server may show other tables, so the user is asked only once.
		return a.own(part) == nil
	case record.Seen == nil:
		// The first release kept the choices for all the joined files in the first file's record.
		return !slices.ContainsFunc(a.parts, func(other Part) bool { return other.Has(hidden) })
	}
	return record.Seen.Has(hidden)
}

// locate returns the name that one of the record's hidden columns has in a part now. If the column is not there,
// it returns the name as it was.
func (r Record) locate(hidden source.ColumnName, part Part) (source.ColumnName, bool) {
	table := part.named(hidden.Table)
	if seen := r.Seen.named(hidden.Table); seen != nil {
		table = part.counterpart(r.Seen, seen)
	} else if table == nil && part.Spreadsheet {
		// A sheet's table gets a longer name if another open file has taken its own.
		table = part.first(func(t *Table) bool {
			return strings.Contains(t.Name, hidden.Table) && t.has(hidden.Column)
		})
	}
	if column, found := table.column(hidden.Column); found {
		return source.ColumnName{Table: table.Name, Column: column}, true
	}
	return hidden, false
}

// Decide returns the records to save when the user chooses a policy for the parts, as they are now. Each hidden
// column goes into the record of its own file. One that no part has goes into every record that held it before, or
// else into the first part's.
func Decide(parts []Part, records []Record, chosen Policy) (decided []Record) {
	placed := map[source.ColumnName]bool{}
	stillHidden := func(record Record, part Part) []source.ColumnName {
		return slices.DeleteFunc(slices.Clone(record.Hidden), func(hidden source.ColumnName) bool {
			now, _ := record.locate(hidden, part)
			return !slices.Contains(chosen.Hidden, now)
		})
	}
	for _, part := range parts {
		own := Record{Policy: Policy{Share: chosen.Share}, Seen: &part.Source, Folder: part.Folder}
		for _, hidden := range chosen.Hidden {
			wasOwn := func(r Record) bool { return r.Folder == part.Folder && slices.Contains(r.Hidden, hidden) }
			isElsewhere := slices.ContainsFunc(parts, func(other Part) bool { return other.Has(hidden) })
			if part.Has(hidden) || !isElsewhere && slices.ContainsFunc(records, wasOwn) {
				own.Hidden, placed[hidden] = append(own.Hidden, hidden), true
			}
		}
		decided = append(decided, own)
		for _, record := range records {
			if record.binds(part) && record.Folder != part.Folder {
				record.Policy = Policy{chosen.Share, stillHidden(record, part)}
				decided = append(decided, record)
			}
		}
	}
	for _, hidden := range chosen.Hidden {
		if !placed[hidden] {
			decided[0].Hidden = append(decided[0].Hidden, hidden)
		}
	}
	return decided
}
