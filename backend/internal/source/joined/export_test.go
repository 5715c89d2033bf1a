package joined

// LimitRows lowers the cap on the rows that are read of one table.
func (s *Source) LimitRows(rows int) { s.limits.rows = rows }
