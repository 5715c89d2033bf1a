package engine

import (
	"regexp"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

var (
	leadingZeros = regexp.MustCompile(`(^|[^\d.])0+(\d)`)
	// wholeReal matches a whole number as SQLite writes it when its column is declared REAL.
	wholeReal = regexp.MustCompile(`^(-?\d+)\.0$`)
)

// looseKey implements the SQL function loose_key(x), which gives the same text for
// keys that differ only in leading zeros, letter case or spaces, and for 7 and 7.0.
func looseKey(tls *libc.TLS, context uintptr, _ int32, argv uintptr) {
	text, ok := textOf(tls, *at[uintptr](argv))
	key := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if !ok || key == "" {
		return
	}
	if strings.Contains(key, "0") {
		key = wholeReal.ReplaceAllString(leadingZeros.ReplaceAllString(key, "$1$2"), "$1")
	}
	address, pop := pushString(tls, key)
	defer pop()
	lib.Xsqlite3_result_text(tls, context, address, int32(len(key)), lib.SQLITE_TRANSIENT)
}
