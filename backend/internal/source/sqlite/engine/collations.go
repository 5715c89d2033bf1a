package engine

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// androidCollations are those that Android adds to SQLite. The loose ones follow the phone's language, and ignore
// case and accents.
var androidCollations = []struct {
	name  string
	loose bool
}{{"LOCALIZED", true}, {"PHONEBOOK", true}, {"UNICODE", false}}

// These are global so that C callbacks can reach them. They are built only for a query that needs them.
var (
	looseCollator  func() *collate.Collator
	strictCollator = sync.OnceValue(func() *collate.Collator { return collate.New(language.Und) })
)

// followLocale sets the language of the loose collations to that of the phone that wrote the file.
func (c *conn) followLocale() {
	locale := language.Und
	// Only Android's files have this table.
	_ = c.each("SELECT locale FROM android_metadata LIMIT 1", func(row *statement) error {
		locale = language.Make(row.text(0))
		return nil
	})
	looseCollator = sync.OnceValue(func() *collate.Collator { return collate.New(locale, collate.Loose) })
}

// addCollations lets text be compared and sorted as it is on Android.
func (c *conn) addCollations() error {
	for _, collation := range androidCollations {
		name, pop := pushString(c.tls, collation.name)
		loose := uintptr(libc.Bool32(collation.loose))
		code := lib.Xsqlite3_create_collation_v2(c.tls, c.db, name, lib.SQLITE_UTF8, loose, callback(compareText), 0)
		pop()
		if err := c.check(code); err != nil {
			return err
		}
	}
	return nil
}

func compareText(_ *libc.TLS, loose uintptr, sizeA int32, a uintptr, sizeB int32, b uintptr) int32 {
	collator := strictCollator
	if loose != 0 {
		collator = looseCollator
	}
	return int32(collator().Compare(view[byte](a, int(sizeA)), view[byte](b, int(sizeB))))
}

// unknownOrder names a collation that does not exist.
var unknownOrder = [...]byte{'(', 'k', 'e', 'y', ')', 0}

// ignoreForeignIndexes makes SQLite forget, on this connection, each index that another program's collation put in
// order. Without that collation, such an index fails even count(*). With our likeness of it, a search of the index
// would miss rows wherever the two orders differ. It must be called after each loading of the schema.
//
// SQLite has no call for this, so its lists in memory are edited. That leaks a few hundred bytes for each index.
func (c *conn) ignoreForeignIndexes() {
	schema := at[lib.TSchema](at[lib.TDb](at[lib.Tsqlite3](c.db).FaDb).FpSchema)
	for entry := schema.FtblHash.Ffirst; entry != 0; entry = at[lib.THashElem](entry).Fnext {
		table := at[lib.TTable](at[lib.THashElem](entry).Fdata)
		for link := &table.FpIndex; *link != 0; {
			index := at[lib.TIndex](*link)
			collations := view[uintptr](index.FazColl, int(index.FnColumn))
			switch foreign := slices.IndexFunc(collations, isForeign); {
			case foreign < 0:
			case table.FtabFlags&lib.TF_WithoutRowid == 0 || index.Ftnum != table.Ftnum:
				*link = index.FpNext
				continue
			case foreign < int(index.FnKeyCol):
				// This index is the table itself, which then fails to be read instead of losing rows.
				collations[foreign] = addressOf(&unknownOrder)
			}
			link = &index.FpNext
		}
	}
}

func isForeign(collation uintptr) bool {
	name := libc.GoString(collation)
	return !slices.ContainsFunc([]string{"", "BINARY", "NOCASE", "RTRIM"}, func(own string) bool {
		return strings.EqualFold(name, own)
	})
}

// collationOf returns source.Column.Collation.
func (c *conn) collationOf(table, column string) string {
	tableName, popTable := pushString(c.tls, table)
	defer popTable()
	columnName, popColumn := pushString(c.tls, column)
	defer popColumn()
	out := c.tls.Alloc(pointerSize)
	defer c.tls.Free(pointerSize)
	// This fails for a view.
	if lib.Xsqlite3_table_column_metadata(c.tls, c.db, 0, tableName, columnName, 0, out, 0, 0, 0) != lib.SQLITE_OK {
		return ""
	}
	if name := libc.GoString(*at[uintptr](out)); !strings.EqualFold(name, "BINARY") {
		return name
	}
	return ""
}
