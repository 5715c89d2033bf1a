package engine

import (
	"regexp"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

var leadingZeros = regexp.MustCompile(`(^|[^\d.])0+(\d)`)

// looseKey implements the SQL function loose_key(x), which gives the same text for
// keys that differ only in leading zeros, letter case or spaces.
func looseKey(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	text, ok := textOf(tls, *at[uintptr](argv))
	key := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if !ok || key == "" {
		return
	}
	if strings.Contains(key, "0") {
		key = leadingZeros.ReplaceAllString(key, "$1$2")
	}
	address, pop := pushString(tls, key)
	defer pop()
	lib.Xsqlite3_result_text(tls, context, address, int32(len(key)), lib.SQLITE_TRANSIENT)
}
