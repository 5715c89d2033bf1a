// Package sqltoken splits SQL into tokens at the same places as an engine would, following that engine's
// rules for quotes and comments. The guards and the parser in sqltree are built on it.
package sqltoken

import (
	"iter"
	"slices"
	"strings"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	Symbol Kind = iota
	// Word is a keyword or a bare name.
	Word
	// Literal is a number or a 'string'.
	Literal
	// DoubleQuoted is a "name". SQLite takes it as a string if no column has that name.
	DoubleQuoted
	// QuotedName is a [name] or a `name`.
	QuotedName
	// blank is space or a comment.
	blank
)

// Token is a piece of SQL, and its offset in bytes.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
}

// Is reports whether the token is one of the given keywords or symbols.
func (t Token) Is(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return len(text) == len(t.Text) && strings.EqualFold(text, t.Text)
	})
}

// Unquoted is the name or string that the token stands for.
func (t Token) Unquoted() string {
	switch quote := t.Text[:min(len(t.Text), 1)]; quote {
	case "'", `"`, "`":
		return strings.ReplaceAll(strings.TrimSuffix(t.Text[1:], quote), quote+quote, quote)
	case "[":
		if t.Kind == Symbol {
			break
		}
		return strings.TrimSuffix(t.Text[1:], "]")
	}
	return t.Text
}

// Quote spells text as a string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// All yields the tokens of sql by SQLite's rules. It is short for SQLite.All.
func All(sql string) iter.Seq[Token] { return SQLite.All(sql) }

// All yields the tokens of sql, without spaces and comments.
func (syntax Syntax) All(sql string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for offset := 0; offset < len(sql); {
			kind, size := syntax.scanOwn(sql[offset:])
			if size == 0 {
				kind, size = scan(sql[offset:])
			}
			if kind != blank && !yield(Token{kind, sql[offset : offset+size], offset}) {
				return
			}
			offset += size
		}
	}
}

const byteOrderMark = "\uFEFF"

// scan returns the kind and size of the token at the start of s, which must not be
// empty. A quote or a comment that is never closed runs to the end.
func scan(s string) (Kind, int) {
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
		return Literal, quotedSize(s)
	case c == '"':
		return DoubleQuoted, quotedSize(s)
	case c == '`':
		return QuotedName, quotedSize(s)
	case c == '[':
		return QuotedName, through(s, 1, "]")
	case isDigit(c), c == '.' && len(s) > 1 && isDigit(s[1]):
		return Literal, numberSize(s)
	case isWordByte(c):
		return Word, span(s, isWordByte)
	}
	for _, operator := range []string{"->>", "->", "<=", ">=", "<>", "!=", "==", "<<", ">>", "||"} {
		if strings.HasPrefix(s, operator) {
			return Symbol, len(operator)
		}
	}
	return Symbol, 1
}

func numberSize(s string) int {
	size := span(s, func(c byte) bool { return isWordByte(c) || c == '.' })
	signedExponent := size+1 < len(s) && s[size-1]|0x20 == 'e' && (s[size] == '+' || s[size] == '-') &&
		isDigit(s[size+1])
	if signedExponent && !strings.ContainsAny(s[:size], "xX") {
		size += 1 + span(s[size+1:], isDigit)
	}
	return size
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
