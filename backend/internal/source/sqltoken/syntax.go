package sqltoken

import (
	"regexp"
	"strings"
)

// Syntax is an engine's rules for quotes and comments.
type Syntax uint8

// The syntaxes of the supported engines.
const (
	SQLite Syntax = iota
	// Postgres is also DuckDB's syntax. It assumes that standard_conforming_strings is on.
	Postgres
	// MySQL assumes NO_BACKSLASH_ESCAPES. A comment that the server would run, such as
	// /*! … */, is not skipped: its opening is a Symbol.
	MySQL
	Trino
)

var (
	dollarTag        = regexp.MustCompile(`^\$(?:[A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*)?\$`)
	furtherOperators = []string{"<=>", "!~*", "#>>", "::", ":=", "!~", "~*", "@>", "<@", "&&", "#>"}
)

// scanOwn is like scan, for the tokens in which this syntax differs from SQLite's.
// It returns a size of zero for any other token.
func (syntax Syntax) scanOwn(s string) (Kind, int) {
	switch c := s[0]; {
	case syntax == SQLite:
		return Symbol, 0
	case strings.HasPrefix(s, byteOrderMark):
		return Word, span(s, isWordByte)
	case c == '[', c == '`' && syntax != MySQL:
		return Symbol, 1
	case syntax == MySQL && c == '#':
		return blank, through(s, 1, "\n")
	case syntax == MySQL && strings.HasPrefix(s, "--"):
		if len(s) > 2 && s[2] > ' ' && s[2] != 0x7f {
			return Symbol, 1
		}
	case syntax == MySQL &&
		(strings.HasPrefix(s, "/*!") || strings.HasPrefix(s, "/*M!") || strings.HasPrefix(s, "/*+")):
		return Symbol, len("/*")
	case strings.HasPrefix(s, "--"):
		return blank, span(s, func(c byte) bool { return c != '\n' && c != '\r' })
	case syntax == Postgres && strings.HasPrefix(s, "/*"):
		return blank, nestedCommentSize(s)
	case syntax == Postgres && c|0x20 == 'e' && strings.HasPrefix(s[1:], "'"):
		return Literal, escapedSize(s)
	case syntax == Postgres && c == '$':
		if tag := dollarTag.FindString(s); tag != "" {
			return Literal, through(s, len(tag), tag)
		}
		return Symbol, 1
	}
	for _, operator := range furtherOperators {
		if strings.HasPrefix(s, operator) {
			return Symbol, len(operator)
		}
	}
	return Symbol, 0
}

func nestedCommentSize(s string) int {
	depth := 0
	for at := 0; at+1 < len(s); at++ {
		switch s[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return at + 1
			}
		}
	}
	return len(s)
}

// escapedSize measures E'…', in which a backslash escapes a quote too.
func escapedSize(s string) int {
	for at := len("E'"); at < len(s); at++ {
		if s[at] == '\\' || strings.HasPrefix(s[at:], "''") {
			at++
		} else if s[at] == '\'' {
			return at + 1
		}
	}
	return len(s)
}
