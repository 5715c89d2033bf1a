package board

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/result"
)

// Digest stands for a query, the dates that it covers and its rows. While it stays the same, the sentence that
// was pinned is still true. It is empty if only some of the rows were kept, since the rest may have changed.
// Digests are stored, so the way in which they are made must not change.
func Digest(sql, covered string, rows result.Copy) string {
	if rows.Notice != "" {
		return ""
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(slices.Concat([]byte(sql+"\x00"+covered+"\x00"), rows.Rows)))
}
