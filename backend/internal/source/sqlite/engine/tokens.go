package engine

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

type tokenKind uint8

const (
	symbol       tokenKind = iota
	word                   // a keyword or a bare name
	literal                // a number or a 'string'
	doubleQuoted           // a name, or a string if no column has that name
	quotedName             // [name] or `name`
	blank                  // space or a comment
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

// is reports whether the token is one of the given keywords or symbols.
func (t token) is(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return len(text) == len(t.text) && strings.EqualFold(text, t.text)
	})
}

// tokens splits sql where SQLite would, as far as quotes, comments and words go, and leaves out the blanks.
func tokens(sql string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for offset := 0; offset < len(sql); {
			kind, size := scan(sql[offset:])
			if kind != blank && !yield(token{kind, sql[offset : offset+size], offset}) {
				return
			}
			offset += size
		}
	}
}

const byteOrderMark = "\uFEFF"

// scan measures the token that starts s, which is not empty. What is left open runs to the end.
func scan(s string) (tokenKind, int) {
	switch c := s[0]; {
	case c == ' ' || '\t' <= c && c <= '\r':
		return blank, 1
	case strings.HasPrefix(s, byteOrderMark):
		return blank, len(byteOrderMark)
	case strings.HasPrefix(s, "--"):
		return blank, through(s, 2, "\n")
	case strings.HasPrefix(s, "/*"):
		return blank, through(s, 2, "*/")
	case c == '\'':
		return literal, quotedSize(s)
	case c == '"':
		return doubleQuoted, quotedSize(s)
	case c == '`':
		return quotedName, quotedSize(s)
	case c == '[':
		return quotedName, through(s, 1, "]")
	case isDigit(c):
		return literal, span(s, func(c byte) bool { return isWordByte(c) || c == '.' })
	case isWordByte(c):
		return word, span(s, isWordByte)
	}
	for _, operator := range []string{"->>", "->", "<=", ">=", "<>", "!=", "==", "<<", ">>", "||"} {
		if strings.HasPrefix(s, operator) {
			return symbol, len(operator)
		}
	}
	return symbol, 1
}

func through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

// quotedSize measures a quoted token, in which a doubled quote stands for one.
func quotedSize(s string) int {
	size := 0
	for size < len(s) && s[size] == s[0] {
		size = through(s, size+1, s[:1])
	}
	return size
}

func span(s string, belongs func(byte) bool) int {
	size := 0
	for size < len(s) && belongs(s[size]) {
		size++
	}
	return size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= 0x80
}

// IsKeyword reports whether SQLite gives name a meaning of its own. It is safe in any process.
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
