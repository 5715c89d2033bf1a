package joined

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/source"
)

// survey reads the members' catalogues, and makes the result the latest layout.
func (s *Source) survey(ctx context.Context) (*layout, error) {
	now := &layout{&source.Catalog{Tables: []source.Table{}}, map[string]Home{}}
	name, err := s.naming(ctx)
	if err != nil {
		return nil, err
	}
	for i, member := range s.members {
		own, err := member.Catalog(ctx)
		if err != nil {
			return nil, err
		}
		names := map[string]string{}
		for _, table := range own.Tables {
			names[table.Name] = name(i, table)
		}
		types := s.typesOf(ctx, i, own)
		for j, table := range own.Tables {
			if names[table.Name] != "" {
				now.homes[names[table.Name]] = Home{i, &own.Tables[j]}
				now.catalog.Tables = append(now.catalog.Tables, present(table, member, names, types[table.Name]))
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// DuckDB takes its zone from the system.
	now.catalog.TimeZone = "UTC" + time.Now().Format("-07:00")
	s.latest.Store(now)
	return now, nil
}

// naming returns the function that names each table in turn. An empty name leaves the table out.
func (s *Source) naming(ctx context.Context) (func(member int, table source.Table) string, error) {
	if s.whole != nil {
		all, err := s.whole.survey(ctx)
		if err != nil {
			return nil, err
		}
		type place struct {
			member int
			table  string
		}
		names := map[place]string{}
		for name, home := range all.homes {
			names[place{home.Member, home.Table.Name}] = name
		}
		return func(member int, table source.Table) string { return names[place{member, table.Name}] }, nil
	}
	taken := map[string]bool{}
	return func(member int, table source.Table) string {
		name, prefixed := table.Name, s.members[member].Prefix+"_"+strings.ReplaceAll(table.Name, ".", "_")
		for n := 1; taken[strings.ToLower(name)]; n++ {
			if name = prefixed; n > 1 {
				name += fmt.Sprint("_", n)
			}
		}
		taken[strings.ToLower(name)] = true
		return name
	}, nil
}

// present returns a member's table as the joined catalogue has it.
func present(table source.Table, member Member, names map[string]string, types []string) source.Table {
	if table.Name != names[table.Name] {
		table.Name, table.Schema = names[table.Name], ""
	}
	table.Source, table.Copied = member.Name, false
	// A view's definition is in its member's dialect, and names tables as that member does. Without the definition,
	// a standing filter refuses a view that may read its table instead of rewriting it.
	table.Basis, table.Definition = namesIn(table.Basis+" "+table.Definition, member.Dialect(), names), ""
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		table.Columns[i].Type, table.Columns[i].Collation = types[i], ""
	}
	keys := []source.ForeignKey{}
	for _, key := range table.ForeignKeys {
		if key.Table = names[key.Table]; key.Table != "" {
			keys = append(keys, key)
		}
	}
	table.ForeignKeys = keys
	return table
}

// namesIn lists, in quotes, the joined names of a member's tables that some SQL in its dialect mentions.
func namesIn(sql string, dialect source.Dialect, names map[string]string) string {
	var found []string
	for token := range dialect.Syntax.All(sql) {
		for own, joined := range names {
			if strings.EqualFold(own[strings.LastIndex(own, ".")+1:], token.Unquoted()) {
				found = append(found, source.Quoted(joined[strings.LastIndex(joined, ".")+1:], `"`))
			}
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}
