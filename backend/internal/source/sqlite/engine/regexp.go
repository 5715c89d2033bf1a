package engine

import (
	"regexp"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

const (
	maxPatternSize = 10_000
	cachedPatterns = 16
)

var patterns = map[string]*regexp.Regexp{}

// matchRegexp is what SQLite calls for "text REGEXP pattern", with the pattern first.
func matchRegexp(tls *libc.TLS, context uintptr, count int32, argv uintptr) {
	c, arguments := call{tls, context}, view[uintptr](argv, int(count))
	for _, argument := range arguments {
		if lib.Xsqlite3_value_type(tls, argument) == lib.SQLITE_NULL {
			return
		}
	}
	pattern, havePattern := textOf(tls, arguments[0])
	text, haveText := textOf(tls, arguments[1])
	if !havePattern || !haveText {
		c.outOfMemory()
		return
	}
	if len(pattern) > maxPatternSize {
		c.fail("the REGEXP pattern is longer than the %d bytes allowed", maxPatternSize)
		return
	}
	compiled, err := compile(pattern)
	if err != nil {
		c.fail("REGEXP: %v", err)
		return
	}
	lib.Xsqlite3_result_int(tls, context, libc.Bool32(compiled.Match(text)))
}

func compile(pattern []byte) (*regexp.Regexp, error) {
	if compiled, ok := patterns[string(pattern)]; ok {
		return compiled, nil
	}
	compiled, err := regexp.Compile(string(pattern))
	if err != nil {
		return nil, err
	}
	if len(patterns) == cachedPatterns {
		clear(patterns)
	}
	patterns[string(pattern)] = compiled
	return compiled, nil
}
