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

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/server"
)

// DefaultDatabase is what Database returns when nothing names a database.
const DefaultDatabase = "./data/sample.db"

// databaseURL matches SQLAlchemy's engine+driver://rest. The engine needs two letters or more, because one
// letter would be a Windows drive.
var databaseURL = regexp.MustCompile(`(?s)^((?:jdbc:)?[A-Za-z]\w+)(?:\+\w+)?://(.*)$`)

// Database returns the file, or the server's URL, to open. It does not check that either exists.
// It fails with problem.BadSetting.
func (c *Config) Database() (string, error) {
	named := c.env.get("DATABASE_FILE", "SQL_AGENT_DB_PATH")
	if c.named != "" {
		named = value{c.named, "--db"}
	}
	return c.env.locate(named)
}

// locate turns a path, a URL or a name in DB_URLS into what to open. An empty value stands for the default.
func (env environment) locate(named value) (string, error) {
	// Only a bare word can be a name, so a broken DB_URLS does not get in the way of a path.
	urls, err := env.databaseURLs()
	if err != nil && !strings.ContainsAny(named.text, `./\`) {
		return "", err
	}
	name := cmp.Or(named.text, "default")
	if named.text == "" && len(urls) == 1 {
		name = slices.Collect(maps.Keys(urls))[0]
	}
	if entry, found := urls[name]; found {
		return locationOf(value{entry, fmt.Sprintf("The entry %q of DB_URLS", name)})
	}
	if named.text == "" {
		return DefaultDatabase, nil
	}
	return locationOf(named)
}

func (env environment) databaseURLs() (map[string]string, error) {
	var urls map[string]string
	if given := env.get("DB_URLS"); given.text != "" && json.Unmarshal([]byte(given.text), &urls) != nil {
		return nil, problem.New(problem.BadSetting,
			`%s must be a JSON map of names to URLs, such as {"default": "sqlite:///data/shop.db"}.`, given.source)
	}
	return urls, nil
}

// locationOf turns a path or a URL into what to open. Its errors never quote a URL, which may hold a
// password.
func locationOf(location value) (string, error) {
	match := databaseURL.FindStringSubmatch(location.text)
	if match == nil && location.text != "" {
		return expandHome(location.text), nil
	}
	if server.IsURL(location.text) {
		return location.text, nil
	}
	if match != nil && !strings.EqualFold(match[1], "sqlite") && !strings.EqualFold(match[1], "duckdb") {
		return "", problem.New(problem.BadSetting,
			"%s names a %s database, which cannot be opened. Use SQLite, DuckDB, PostgreSQL, MySQL, MariaDB or "+
				"Trino, or export the data as CSV.", location.source, match[1])
	}
	var path string
	if match != nil && strings.HasPrefix(match[2], "/") {
		path, _, _ = strings.Cut(match[2][1:], "?")
	}
	if uri, isURI := strings.CutPrefix(path, "file:"); isURI {
		// A malformed escape leaves the path empty, which is refused below.
		path, _ = url.PathUnescape(uri)
	}
	if path == "" || path == ":memory:" {
		return "", problem.New(problem.BadSetting,
			"%s names no file. Write sqlite:///relative/path.db or sqlite:////absolute/path.db.", location.source)
	}
	return expandHome(path), nil
}
