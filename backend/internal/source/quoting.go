package source

import (
	"regexp"
	"strings"
)

// reserved holds the words that PostgreSQL, DuckDB, MySQL, MariaDB or Trino does not take for a
// bare name. One list serves them all, since a needless pair of quotes does no harm.
var reserved = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		accessible add all alter analyse analyze and anti any array as asc asensitive asof asymmetric at authorization
		before between bigint binary blob both by call cascade case cast change char character check collate collation
		column columns concurrently condition constraint continue convert create cross cube cume_dist current_catalog
		current_date current_path current_role current_schema current_time current_timestamp current_user cursor
		database databases deallocate dec decimal declare default deferrable delayed delete dense_rank desc describe
		deterministic distinct distinctrow div do double drop dual each else elseif empty enclosed end escape escaped
		except execute exists exit explain extract false fetch first_value float float4 float8 for force foreign freeze
		from full fulltext function generated get glob grant group grouping groups having if ignore ilike in index
		infile initially inner inout insensitive insert int int1 int2 int3 int4 int8 integer intersect interval into is
		isnull iterate join json_array json_exists json_object json_query json_table json_value key keys kill lag lambda
		last_value lateral lead leading leave left like limit linear lines listagg load localtime localtimestamp lock
		long longblob longtext loop manual map match maxvalue mediumblob mediumint mediumtext mod modifies natural
		normalize not notnull nth_value ntile null numeric of offset on only optimize option optionally or order out
		outer outfile over overlaps parallel partition percent_rank pivot pivot_longer pivot_wider placing positional
		precision prepare primary procedure purge qualify range rank read reads real recursive references regexp release
		rename repeat replace require resignal restrict return returning revoke right rlike rollup row row_number rows
		schema schemas select semi sensitive separator session_user set show signal similar skip smallint some spatial
		specific sql sqlexception sqlstate sqlwarning ssl starting stored straight_join struct summarize symmetric
		system system_user table tablesample terminated then tinyblob tinyint tinytext to trailing trigger trim true
		try_cast uescape undo union unique unlock unnest unpack unpivot unsigned update usage use user using utc_date
		utc_time utc_timestamp values varbinary varchar variadic varying verbose virtual when where while window with
		write xor year_month zerofill`) {
		set[word] = true
	}
	return set
}()

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// QuoteWith returns a Dialect.QuoteName that quotes with mark. Set foldsCase for an engine that
// folds bare names to lower case, so that names with capitals are quoted too.
func QuoteWith(mark string, foldsCase bool) func(name string) string {
	return func(name string) string {
		lower := strings.ToLower(name)
		if plainName.MatchString(name) && !reserved[lower] && (!foldsCase || lower == name) {
			return name
		}
		return Quoted(name, mark)
	}
}

// Quoted puts a name between quotation marks, and doubles any such mark within it.
func Quoted(name, mark string) string {
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}
