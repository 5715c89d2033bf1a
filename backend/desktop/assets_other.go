//go:build !linux

package desktop

import "net/http"

// KeepAssetsFromChildren has nothing to do here, where Wails uses no pipes.
func KeepAssetsFromChildren(next http.Handler) http.Handler { return next }
