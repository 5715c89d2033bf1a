package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/problem"
)

// DefaultDatabase is what DatabasePath returns when nothing names a database.
const DefaultDatabase = "./data/sample.db"

// databaseURL matches SQLAlchemy's engine+driver://rest. One letter would be a Windows drive.
var databaseURL = regexp.MustCompile(`(?s)^((?:jdbc:)?[A-Za-z]\w+)(?:\+\w+)?://(.*)$`)

// DatabasePath returns the SQLite file to open, without checking that it exists.
// It fails with problem.BadSetting.
func (c *Config) DatabasePath() (string, error) {
	named := c.env.get("DATABASE_FILE", "SQL_AGENT_DB_PATH")
	if c.database != "" {
		named = value{c.database, "--db"}
	}
	// Only a bare word can be a name, so a broken DB_URLS does not get in the way of a path.
	urls, err := c.databaseURLs()
	if err != nil && !strings.ContainsAny(named.text, `./\`) {
		return "", err
	}
	name := cmp.Or(named.text, "default")
	if named.text == "" && len(urls) == 1 {
		name = slices.Collect(maps.Keys(urls))[0]
	}
	if entry, found := urls[name]; found {
		return sqlitePath(value{entry, fmt.Sprintf("The entry %q of DB_URLS", name)})
	}
	if named.text == "" {
		return DefaultDatabase, nil
	}
	return sqlitePath(named)
}

func (c *Config) databaseURLs() (map[string]string, error) {
	var urls map[string]string
	if given := c.env.get("DB_URLS"); given.text != "" && json.Unmarshal([]byte(given.text), &urls) != nil {
		return nil, problem.New(problem.BadSetting,
			`%s must be a JSON map of names to URLs, such as {"default": "sqlite:///data/shop.db"}.`, given.source)
	}
	return urls, nil
}

// sqlitePath never quotes a URL in an error, since it may hold a password.
func sqlitePath(location value) (string, error) {
	match := databaseURL.FindStringSubmatch(location.text)
	if match == nil && location.text != "" {
		return expandHome(location.text), nil
	}
	if match != nil && !strings.EqualFold(match[1], "sqlite") {
		return "", problem.New(problem.BadSetting,
			"%s names a %s database, which is not supported yet. Use a SQLite file.", location.source, match[1])
	}
	var path string
	if match != nil && strings.HasPrefix(match[2], "/") {
		path, _, _ = strings.Cut(match[2][1:], "?")
	}
	if uri, isURI := strings.CutPrefix(path, "file:"); isURI {
		path, _ = url.PathUnescape(uri) // empty if malformed
	}
	if path == "" || path == ":memory:" {
		return "", problem.New(problem.BadSetting,
			"%s names no file. Write sqlite:///relative/path.db or sqlite:////absolute/path.db.", location.source)
	}
	return expandHome(path), nil
}
