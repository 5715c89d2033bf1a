package engine

import (
	"strings"
	"sync"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// IsKeyword reports whether name is one of SQLite's keywords. It may be called outside a worker process too.
func IsKeyword(name string) bool { return keywords()[strings.ToUpper(name)] }

var keywords = sync.OnceValue(func() map[string]bool {
	tls := libc.NewTLS()
	defer tls.Close()
	text := tls.Alloc(2 * pointerSize)
	defer tls.Free(2 * pointerSize)
	size := text + uintptr(pointerSize)

	set := map[string]bool{"TRUE": true, "FALSE": true}
	for i := range lib.Xsqlite3_keyword_count(tls) {
		lib.Xsqlite3_keyword_name(tls, i, text, size)
		set[string(view[byte](*at[uintptr](text), int(*at[int32](size))))] = true
	}
	return set
})
