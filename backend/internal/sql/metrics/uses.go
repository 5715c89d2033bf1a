package metrics

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/standing"
)

// Use records how a metric or a table was defined when an answer was worked out. Scripts depend on its JSON.
type Use struct {
	Kind string `json:"kind" tstype:"'metric' | 'table'"`
	Name string `json:"name"`
	// Digest changes whenever the definition does in a way that could change a figure. It is empty for a table of
	// which nothing is defined. Digests are stored, so the way in which they are made must not change.
	Digest string `json:"digest"`
}

func digest(parts ...any) string {
	encoded, _ := json.Marshal(parts) // Strings, numbers and lists of them always encode.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// UseOf records a metric.
func UseOf(defined *definitions.Bound, m *definitions.Measure) Use {
	parts := []any{m.Table, m.Value, m.Where, m.Date, m.OverTime, m.Formula}
	if m.Date != "" {
		parts = append(parts, defined.File.Calendar)
	}
	for i := 0; m.Err == nil && i < len(m.Parts); i++ {
		parts = append(parts, UseOf(defined, m.Parts[i]).Digest)
	}
	return Use{"metric", m.Name, digest(parts...)}
}

// UseOfTable records which of a table's rows count, and what its columns mean.
func UseOfTable(defined *definitions.Bound, table *source.Table) Use {
	var parts []any
	if condition, _ := standing.Condition(defined, table); condition != "" {
		parts = append(parts, condition)
	}
	for _, field := range table.Fields() {
		if column := defined.Column(field); column.Name != "" {
			parts = append(parts, column)
		}
	}
	if parts == nil {
		return Use{Kind: "table", Name: table.Name}
	}
	return Use{"table", table.Name, digest(parts...)}
}

// Uses records every metric, and every table of which something is defined.
func Uses(defined *definitions.Bound) []Use {
	uses := []Use{}
	for _, m := range defined.Measures() {
		uses = append(uses, UseOf(defined, m))
	}
	for _, table := range defined.Schema.Readable() {
		if use := UseOfTable(defined, table); use.Digest != "" {
			uses = append(uses, use)
		}
	}
	return uses
}
