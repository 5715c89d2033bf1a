package sqltree

// IsBound reports whether every table and column that the statement names was found in the catalogue. A word in
// double quotes that is no column counts as not found, though SQLite may read it as a string.
func (t *Tree) IsBound() bool {
	for _, s := range t.Selects {
		for _, r := range s.From {
			if r.Table == nil && r.Query == nil && r.Arguments == nil {
				return false
			}
		}
		for e := range s.All() {
			if e.Kind == Column && e.Relation == nil && e.Item == nil || e.Kind == String && e.doubleQuoted {
				return false
			}
		}
	}
	return true
}
