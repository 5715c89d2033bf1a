package definitions

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
)

// With returns the definitions as they would be after a change. It saves nothing.
func (b *Bound) With(change Change) (*Bound, error) {
	text, err := change.Apply(b.text)
	if err != nil {
		return nil, err
	}
	file, err := Parse(text)
	return Bind(file, b.Schema), err
}

// MainTotal guesses the sum of money that matters most in a table. It reports false if there is none.
func (b *Bound) MainTotal(table *source.Table) (Metric, bool) {
	fields := table.Fields()
	at := slices.IndexFunc(fields, func(field source.Field) bool {
		return (roles.IsMoney(field) || roles.IsLevel(field)) && b.Schema.IsMeasure(field) &&
			!roles.Has(field.Column.Name, "price", "rate", "tax", "unit")
	})
	if at < 0 || table.View {
		return Metric{}, false
	}
	field := fields[at]
	name, unit := words.Plain(field.Column.Name), roles.Hundredths(field.Column.Name)
	m := Metric{
		Table: table.Name, Value: "sum(" + b.Schema.Dialect.QuoteName(field.Column.Name) + ")", Date: b.MainDate(table),
	}
	if unit != "" {
		name, m.Value = strings.TrimSpace(strings.Replace(name, unit, "", 1)), m.Value+" / 100.0"
	}
	if asOf := slices.IndexFunc(fields, roles.IsAsOf); asOf >= 0 && roles.IsLevel(field) {
		m.Name, m.Date, m.OverTime = name, fields[asOf].Column.Name, "last"
		return m, name != ""
	}
	m.Name = strings.TrimSpace(words.Singular(words.Plain(table.Bare())) + " " + name)
	return m, true
}

// RowCount is the metric that counts a table's rows.
func (b *Bound) RowCount(table *source.Table) Metric {
	return Metric{
		Name: "number of " + words.Plural(words.Plain(table.Bare())), Table: table.Name, Value: "count(*)",
		Date: b.MainDate(table),
	}
}

// MainDate names a table's first column that is known to hold dates, or returns "".
func (b *Bound) MainDate(table *source.Table) string {
	for _, field := range table.Fields() {
		if known := b.Schema.Profile.Column(field); known.Dates.Kind != "" && known.NullShare < 0.5 &&
			!roles.Has(field.Column.Name, "birth", "born", "dob") {
			return field.Column.Name
		}
	}
	return ""
}
